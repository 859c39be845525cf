"""On disk, with room for only a few rows at a time, every miner gives what it does in memory."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import basketry as bk
from basketry.data.disk.chunk_store import cells_of
from basketry.data.disk.partition import Partitioner
from basketry.data.selection import sorted_rows
from basketry.kernels.eclat.targets import FREQUENT
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.search import search_in
from basketry.mining.eclat.shards import _rows_with
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.itemsets.query import KINDS
from tests.mining.oracle import counts_in, make, oracles, rows_of
from tests.mining.streams import stream_itemsets, stream_rules
from tests.mining.test_itemsets import draw_constraints
from tests.mining.test_rules import draw_options

SHARES = st.sampled_from([2, 5, 20])
TOPS = st.sampled_from([1, 3, 10, 60])


def scanned(oracle, share):
    """The oracle's baskets on disk, with room for about one part in `share`."""
    columns = {"items": pa.array(map(sorted, oracle.baskets), pa.list_(pa.int64()))}
    weight = oracle.weights and {"weight": oracle.weights}
    table, room = pa.table(columns | (weight or {})), max(cells_of(oracle.data) // share, 8)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("basketry.reading.scanner.room_in", return_value=room),
    ):
        for number, part in enumerate(table.to_batches(len(table) // 5 + 1)):
            pq.write_table(pa.table(part), Path(folder, f"{number}.parquet"))
        return bk.scan(folder, item="items", weight="weight" if weight else None)


@contextmanager
def leaving_no_files():
    def nameless():
        return sum(one.is_file() and one.stat().st_nlink == 0 for one in Path("/dev/fd").iterdir())

    before = nameless()
    yield
    assert nameless() <= before


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(st.data(), oracles(9, (None, None, 5, 2**33)), SHARES)
def test_itemsets(kind, data, oracle, share):
    count, on_disk = data.draw(counts_in(oracle)), scanned(oracle, share)
    limits = draw_constraints(data.draw, oracle) if data.draw(st.booleans()) else {}
    algorithm = data.draw(st.sampled_from(["auto"] * 5 + ["apriori"]))
    options = {"min_count": count, "kind": kind, "algorithm": algorithm, **limits}
    found = rows_of(bk.mine_itemsets(on_disk, threads=2, **options))
    assert sorted(found) == oracle.itemsets(count, kind, **limits)
    batches = stream_itemsets(on_disk, threads=1, **options)
    assert [row for batch in batches for row in rows_of(batch)] == found


@settings(max_examples=90)
@given(st.data(), oracles(9), SHARES, st.sampled_from(list(KINDS)), TOPS)
def test_best_itemsets(data, oracle, share, kind, top):
    limits = draw_constraints(data.draw, oracle) if data.draw(st.booleans()) else {}
    options = {"min_count": data.draw(st.none() | counts_in(oracle)), "kind": kind, **limits}
    found = bk.mine_itemsets(scanned(oracle, share), top=top, **options)
    assert rows_of(found) == rows_of(bk.mine_itemsets(oracle.data, top=top, **options))


@settings(max_examples=140)
@given(st.data(), oracles(7), SHARES, st.sampled_from(["auto"] * 5 + ["apriori"]))
def test_rules(data, oracle, share, algorithm):
    count, options = data.draw(counts_in(oracle)), draw_options(data.draw, oracle)
    on_disk, call = scanned(oracle, share), {"min_count": count, "algorithm": algorithm, **options}
    found = rows_of(bk.mine_rules(on_disk, **call))
    assert sorted(found) == oracle.rules(count, **options)
    assert [row for batch in stream_rules(on_disk, **call) for row in rows_of(batch)] == found


@settings(max_examples=90)
@given(st.data(), oracles(7), SHARES, TOPS, st.sampled_from(["leverage", "support", "lift"]))
def test_best_rules(data, oracle, share, top, by):
    count = data.draw(counts_in(oracle) if by == "lift" else st.none() | counts_in(oracle))
    options = {"min_count": count, "top": top, "by": by, **draw_options(data.draw, oracle)}
    found = bk.mine_rules(scanned(oracle, share), **options)
    assert rows_of(found) == rows_of(bk.mine_rules(oracle.data, **options))


@settings(max_examples=40)
@given(st.data(), oracles(9), SHARES, st.none() | st.integers(2, 5))
def test_survey_and_hyperedges(data, oracle, share, longest):
    counts = data.draw(st.lists(counts_in(oracle), min_size=1, max_size=3, unique=True))

    def answers(source):
        edges = bk.mine_hyperedges(
            source, min_count=counts[0], min_confidence=0.6, max_length=longest
        )
        return list(bk.survey(source, min_counts=counts, max_length=longest)), sorted(edges)

    assert answers(scanned(oracle, share)) == answers(oracle.data)


@settings(max_examples=25)
@given(oracles(6), SHARES)
def test_results_take_scanned_data(oracle, share):
    on_disk, count = scanned(oracle, share), max(oracle.total // 10, 1)
    closed = (
        bk.mine_itemsets(one, min_count=count, kind="closed") for one in (on_disk, oracle.data)
    )
    rules, expected = (sets.rules(0.3, max_consequent=None) for sets in closed)
    assert sorted(rows_of(rules)) == sorted(rows_of(expected))
    assert rows_of(expected.evaluate(on_disk)) == rows_of(expected)
    assert list(expected.matches(on_disk)) == list(expected.matches(oracle.data))


@settings(max_examples=60)
@given(st.data(), oracles(9), st.sampled_from([None, 1, 10, 60]), st.none() | st.integers(1, 3))
def test_utility(data, oracle, top, longest):
    values = {item: data.draw(st.sampled_from([1, 1, 0, 0.1, 30])) for item in oracle.items}
    options = {"item_weights": values, "top": top, "max_length": longest}
    options["min_count"] = data.draw(st.none() | counts_in(oracle))
    options["min_utility"] = data.draw(st.sampled_from([None, 0, oracle.total / 4]))
    options["redundant"] = data.draw(st.booleans())
    options["min_length"] = data.draw(st.sampled_from([None, 1, longest]))
    named = data.draw(st.lists(st.sampled_from(sorted(oracle.items)), max_size=3, unique=True))
    options["include"], options["exclude"] = named[1:][:longest], named[:1]
    on_disk = scanned(oracle, 2)
    # An item's shard cannot be cut, so let the largest fit, but not all rows where that is more.
    largest = max(
        sum(3 * len(basket) + 3 for basket in oracle.baskets if item in basket)
        for item in oracle.items
    )
    with patch(
        "basketry.data.disk.scanned.Scanned.room_within", side_effect=[0] + [2 * largest] * 99
    ):
        found = bk.mine_utility_itemsets(on_disk, **options)
    assert list(found) == list(bk.mine_utility_itemsets(oracle.data, **options))


def test_utility_refuses_a_shard_that_it_cannot_cut():
    oracle = make(7, 500, 9, 0.5)
    with leaving_no_files(), pytest.raises(bk.InputError, match="max_memory"):
        bk.mine_utility_itemsets(scanned(oracle, 20), item_weights=dict.fromkeys(oracle.items, 1))


def test_data_that_fits_keeps_the_order_of_read():
    oracle = make(1, 200, 9, 0.5)
    on_disk = scanned(oracle, 0.5)
    for mine in (bk.mine_itemsets, bk.mine_rules):
        assert rows_of(mine(on_disk, min_count=5)) == rows_of(mine(oracle.data, min_count=5))


def test_no_shard_passes_the_room_even_for_an_item_in_most_rows():
    on_disk = scanned(make(7, 1100, 12, 0.6), 20)
    plan = Plan(Scope.of(on_disk, on_disk.counts > 0), FREQUENT, 20)
    with leaving_no_files():
        shards = [part for part in search_in(on_disk, Resources()).parts(plan) if part.shard]
    assert max(cells_of(part.shard.rows) for part in shards) <= on_disk.room
    assert any(part.required for part in shards)


def test_equal_rows_are_merged_rather_than_split():
    oracle = type(make(1, 1, 1, 1))([range(40)] * 1000)
    found = bk.mine_itemsets(scanned(oracle, 20), min_count=1, kind="closed")
    assert rows_of(found) == [(tuple(range(40)), 1000)]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, bk.InputError])
def test_shards_are_removed_when_a_search_fails(failure):
    on_disk = scanned(make(7, 500, 9, 0.5), 10)
    with (
        leaving_no_files(),
        patch("basketry.mining.eclat.output.Scheduler", side_effect=failure),
        pytest.raises(failure) as caught,
    ):
        bk.mine_itemsets(on_disk, min_count=5)
    assert caught.traceback  # As in a notebook, which keeps the last one.


@given(st.lists(st.integers(0, 20), min_size=1, max_size=8), st.integers(0, 3), st.integers(0, 3))
def test_made_up_rows_have_the_counts_asked_for(counts, spare, others):
    holders = max(*counts, 1) + spare
    rows = _rows_with(np.array(counts), holders, holders + others)
    assert (rows.counts.tolist(), rows.total) == (counts, holders + others)
    assert all(len(set(row)) == len(row) for row in np.split(rows.rows.items, rows.rows.offsets))


@given(oracles(9), st.sets(st.integers(0, 9), min_size=2), st.booleans())
def test_dealing_equals_its_definition(oracle, cuts, is_whole):
    data, bounds = oracle.data, sorted(cuts)
    data = bk.Transactions(sorted_rows(data.rows, np.arange(len(data.names))), data.names)

    def lists(rows):
        return [row.tolist() for row in np.split(rows.items, rows.offsets[1:])[:-1]]

    deal = Partitioner(is_whole).partition(data, bounds)
    for group in range(len(bounds) - 1):
        low, high = bounds[group : group + 2]
        holders = [row for row in lists(data.rows) if any(low <= item < high for item in row)]
        expected = [[item for item in row if is_whole or item < high] for row in holders]
        assert lists(deal(group).rows) == expected
