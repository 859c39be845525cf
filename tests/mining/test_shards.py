from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry.data.selection import holding
from basketry.kernels.eclat import targets
from basketry.mining.eclat.output import find_all
from basketry.mining.eclat.plan import Plan, Shard
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from tests.mining.oracle import counts_in, oracles


def rows_found(plans):
    found = find_all(plans, Resources())
    sets = [tuple(one) for one in np.split(found.sets.items, found.sets.offsets[1:])][:-1]
    heads = found.consequents if len(found.consequents) else [None] * len(sets)
    return sorted(zip(sets, heads, found.counts, strict=True))


@pytest.mark.parametrize("kind", [targets.FREQUENT, targets.CLOSED, targets.MAXIMAL, targets.RULES])
@given(st.data(), oracles(12), st.integers(1, 5))
def test_shards_add_up_to_the_whole_search(kind, data, oracle, shards):
    count, transactions = data.draw(counts_in(oracle)), oracle.data
    scope = Scope.of(transactions, transactions.counts >= count)
    floors = np.full(len(scope.codes), count) if kind == targets.RULES else None
    plan, parts = Plan(scope, kind, count, consequent_floors=floors), []
    for group in np.array_split(scope.ranking, shards):
        rows = holding(transactions, scope.codes[group], every=False)
        parts.append(replace(plan, shard=Shard(np.isin(np.arange(len(scope.codes)), group), rows)))
    assert rows_found(parts) == rows_found([plan])
