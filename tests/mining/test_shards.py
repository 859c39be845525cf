from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry.kernels.search import state as s
from basketry.mining.listing import find_all
from basketry.mining.plans import Means, Plan, Scope, Shard
from basketry.transactions.selecting import holding
from tests.mining.oracle import counts_in, oracles


def rows_found(plans):
    found = find_all(plans, Means())
    sets = [tuple(one) for one in np.split(found.sets.items, found.sets.offsets[1:])][:-1]
    heads = found.heads if len(found.heads) else [None] * len(sets)
    return sorted(zip(sets, heads, found.counts, strict=True))


@pytest.mark.parametrize("kind", [s.FREQUENT, s.CLOSED, s.MAXIMAL, s.RULES])
@given(st.data(), oracles(12), st.integers(1, 5))
def test_shards_add_up_to_the_whole_search(kind, data, oracle, shards):
    count, transactions = data.draw(counts_in(oracle)), oracle.data
    scope = Scope.of(transactions, transactions.counts >= count)
    floors = np.full(len(scope.codes), count) if kind == s.RULES else None
    plan, parts = Plan(scope, kind, count, head_floors=floors), []
    for group in np.array_split(scope.ranking, shards):
        rows = holding(transactions, scope.codes[group], every=False)
        parts.append(replace(plan, shard=Shard(np.isin(np.arange(len(scope.codes)), group), rows)))
    assert rows_found(parts) == rows_found([plan])
