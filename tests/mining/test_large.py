"""Inputs large enough for every form of rows, for growing arrays and for splitting work."""

import _thread
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pyarrow as pa
import pytest

import basketry as bk
from basketry.data import equal_rows as merging
from basketry.kernels.eclat import state as s
from basketry.kernels.eclat import targets
from basketry.kernels.eclat.state import ROOT
from basketry.mining.eclat import output as listing
from basketry.mining.eclat import root as rooting
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.worker import EclatWorker
from basketry.mining.framework.scope import Scope
from basketry.mining.itemsets.query import KINDS
from tests.mining.oracle import Oracle, make, rows_of
from tests.mining.streams import stream_itemsets


def cluster(first):
    """A few rows with many frequent sets."""
    held = np.random.default_rng(0).random((30, 13)) < 0.88
    return [(first + np.flatnonzero(row)).tolist() for row in held]


@cache
def shape(name):
    """An oracle, a threshold, and the form that the root takes."""
    if name.startswith("sparse"):
        baskets = bk.datasets.quest(3000, 500, 4, patterns=300).to_arrow().to_pylist()
        weights = [1 + row % 3 for row in range(len(baskets))] if "weighted" in name else None
        return Oracle(baskets, weights), 12 if weights else 6, s.LISTS
    if name == "wide":
        return make(1, 150, 90, 0.2), 6, s.BITMAPS
    if name == "wide, with a cluster":
        # The rare item 199 meets too many others for masks, until its rows narrow to the cluster.
        held = np.random.default_rng(0).random((500, 70)) < 0.2
        rows = [np.flatnonzero(row).tolist() for row in held] + 3 * cluster(200)
        return Oracle(rows + [[*row, 199] for row in rows[:45] + cluster(200)]), 9, s.BITMAPS
    if name == "long":
        return make(7, 6000, 14, 0.55), 150, s.MASKS
    if name == "dense":
        return make(7, 100, 17, 0.6), 5, s.MASKS
    if name == "crowd, weighted":
        random = np.random.default_rng(0)
        rows = random.integers(160, size=(3000, 4)).tolist() + cluster(200)
        return Oracle(rows, [1 + row % 2 for row in range(len(rows))]), 2, s.LISTS
    if name.startswith("tall"):
        weights = [1 + row % 2 for row in range(2500)] if "weighted" in name else None
        return Oracle(make(3, 2500, 66, 0.3).baskets, weights), 135 if weights else 90, s.BITMAPS
    # Many common items that seldom meet, around a dense core: bitmaps first, then masks.
    core, fringe = make(4, 1200, 14, 0.8), make(8, 1200, 70, 0.13)
    rows = [
        [*a, *(100 + item for item in b)] for a, b in zip(core.baskets, fringe.baskets, strict=True)
    ]
    weights = [1 + row % 2 for row in range(len(rows))] if "weighted" in name else None
    return Oracle(rows, weights), 160 if weights else 110, s.BITMAPS


SHAPES = ["sparse", "sparse, weighted", "wide", "long", "dense", "mixed", "mixed, weighted"]
SHAPES += ["crowd, weighted", "wide, with a cluster", "tall", "tall, weighted"]


def root_of(oracle, count, kind=targets.FREQUENT):
    data = oracle.data
    floors = np.full(np.sum(data.counts >= count), count) if kind == targets.RULES else None
    return EclatWorker.at_root(
        Plan(Scope.of(data, data.counts >= count), kind, count, consequent_floors=floors)
    )


@pytest.mark.parametrize("name", SHAPES)
def test_every_miner_equals_brute_force(name):
    oracle, count, form = shape(name)
    assert root_of(oracle, count).search.nodes[ROOT].form == form
    for kind in KINDS:
        expected = oracle.itemsets(count, kind)
        for algorithm in ("auto", "apriori"):
            found = bk.mine_itemsets(oracle.data, min_count=count, kind=kind, algorithm=algorithm)
            assert sorted(rows_of(found)) == expected
        best = sorted(expected, key=lambda row: (-row[1], len(row[0]), row[0]))[:2000]
        assert rows_of(bk.mine_itemsets(oracle.data, min_count=count, kind=kind, top=2000)) == best
    for longest in (3, 6):
        found = bk.mine_itemsets(oracle.data, min_count=count, max_length=longest)
        assert sorted(rows_of(found)) == oracle.itemsets(count, max_length=longest)
    surveyed = bk.survey(oracle.data, min_counts=[count, 2 * count])
    assert sum(row.itemsets for row in surveyed) == sum(
        len(oracle.frequent(n)) for n in (count, 2 * count)
    )
    rules = bk.mine_rules(oracle.data, min_count=count, min_confidence=0.7, max_length=4)
    assert sorted(rows_of(rules)) == oracle.rules(count, 0.7, max_length=4)


@pytest.mark.parametrize("kind", KINDS)
def test_lists_below_lists_equal_apriori(kind):
    """Without weights, that takes more rows than brute force can count."""
    data = bk.read(np.random.default_rng(0).integers(400, size=(40_000, 4)).tolist())
    found, expected = (
        bk.mine_itemsets(data, min_count=2, kind=kind, algorithm=algorithm).sort("items").to_arrow()
        for algorithm in ("auto", "apriori")
    )
    assert len(found) > 50_000 and found == expected


def changes_of_form(name, kind):
    """The forms of parent and child, and whether the child has rows of its own, at each step."""
    root = root_of(*shape(name)[:2], kind)
    worker, children, is_done = root.fork(), root.search.nodes[ROOT], False
    worker.take(root, (children.next, children.stop))
    while not is_done:
        worker.search.signal[0] = 1
        is_done = worker.advance()
        if worker.state.depth > ROOT:
            parent, child = worker.search.nodes[worker.state.depth - 1 : worker.state.depth + 1]
            is_copy = (child.shared, child.rows_at) != (parent.shared, parent.rows_at)
            yield int(parent.form), int(child.form), is_copy


def test_the_shapes_reach_every_change_of_form():
    kinds = (targets.FREQUENT, targets.CLOSED, targets.MAXIMAL)
    seen = {one for name in SHAPES for kind in kinds for one in changes_of_form(name, kind)}
    later = {
        s.LISTS: (s.LISTS, s.BITMAPS, s.TILES, s.MASKS),
        s.BITMAPS: (s.BITMAPS, s.TILES, s.MASKS),
        s.TILES: (s.TILES, s.MASKS),
        s.MASKS: (s.MASKS,),
    }
    copies = {(form, next_form, True) for form in later for next_form in later[form]}
    assert copies | {(s.BITMAPS, s.BITMAPS, False)} <= seen


@pytest.mark.parametrize("kind", [targets.FREQUENT, targets.CLOSED, targets.MAXIMAL, targets.RULES])
@pytest.mark.parametrize("name", SHAPES)
def test_a_search_split_at_any_step_gives_the_same_rows_in_order(name, kind):
    oracle, count, _ = shape(name)
    root = root_of(oracle, count, kind)
    node, random = root.search.nodes[ROOT], np.random.default_rng(0)

    def rows(splits):
        chunks, waiting = [], [root.fork()]
        waiting[0].take(root, (node.next, node.stop))
        while waiting:
            worker, is_done = waiting.pop(), False
            while not is_done:
                worker.search.signal[0] = splits > 0
                is_done = worker.advance()
                if splits and random.random() < 0.2 and worker.share_with(idle := root.fork()):
                    waiting.append(idle)
                    splits -= 1
            chunks.append(listing.Chunk(root.plan, worker.drain()))
        batches = [found for chunk in chunks for found in chunk.batches()]
        return [
            np.concatenate(part).tolist()
            for part in zip(*((f.sets.items, *f[1:]) for f in batches), strict=True)
        ]

    whole = rows(0)
    assert len(whole[1]) > 20
    assert rows(150) == whole


@pytest.mark.parametrize("miner", [bk.mine_itemsets, bk.mine_rules])
def test_order_does_not_depend_on_threads_or_on_the_order_within_baskets(miner):
    baskets = bk.datasets.quest(20_000, 200, 8, patterns=200).to_arrow().to_pylist()
    expected = miner(baskets, min_count=15, threads=1).to_arrow()
    assert len(expected) > 20_000
    for threads in (2, 7):
        assert miner(baskets, min_count=15, threads=threads).to_arrow() == expected
    assert miner([row[::-1] for row in baskets], min_count=15).to_arrow() == expected


def test_one_family_spans_batches(monkeypatch):
    monkeypatch.setattr(listing, "BATCH_ROWS", 100)
    data, options = [range(12)] * 2, {"min_count": 1, "min_length": 3, "max_length": 9}
    batches = list(stream_itemsets(data, **options))
    assert max(map(len, batches)) == 100
    assert [row for batch in batches for row in rows_of(batch)] == rows_of(
        bk.mine_itemsets(data, **options)
    )


def test_sets_longer_than_a_vector_stay_sorted():
    order = np.random.default_rng(0).permutation(70).tolist()
    found = bk.mine_itemsets([order[:n] for n in range(1, 71)], min_count=1, kind="closed")
    assert sorted(rows_of(found)) == sorted(
        (tuple(sorted(order[:n])), 71 - n) for n in range(1, 71)
    )


def test_calls_from_several_threads_at_once():
    oracle, count, _ = shape("wide")
    data = oracle.data
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(lambda _: bk.mine_rules(data, min_count=count).to_arrow(), range(8))
        )
    assert len(results[0]) and all(result == results[0] for result in results)


def endless_data():
    return bk.read(
        [np.flatnonzero(row) for row in np.random.default_rng(0).random((400, 120)) < 0.8]
    )


def test_ctrl_c_stops_a_search_and_its_threads():
    data, before = endless_data(), set(threading.enumerate())
    bk.survey(data, min_counts=[400])
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        bk.survey(data, min_counts=[2])
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_stream_that_is_dropped_stops_its_threads():
    before = set(threading.enumerate())
    batches = stream_itemsets(endless_data(), min_count=100, kind="closed")
    assert len(next(batches)) > 0
    workers = set(threading.enumerate()) - before
    batches.close()
    for thread in workers:
        thread.join(60)
    assert workers and not any(thread.is_alive() for thread in workers)


@pytest.mark.parametrize("name", SHAPES)
def test_a_root_built_in_many_spans_gives_the_same_rows(name, monkeypatch):
    oracle, count, _ = shape(name)
    monkeypatch.setattr(rooting, "_SPAN_CELLS", 1)
    monkeypatch.setattr(rooting, "_CELLS_PER_THREAD", 1)
    for kind in ("frequent", "closed"):
        found = bk.mine_itemsets(oracle.data, min_count=count, kind=kind, threads=3)
        assert sorted(rows_of(found)) == oracle.itemsets(count, kind)


@pytest.mark.parametrize("name", ["sparse", "sparse, weighted", "dense"])
def test_equal_rows_merge_into_weights(name, monkeypatch):
    oracle, count, _ = shape(name)
    monkeypatch.setattr(merging, "_ONE_IN", 2)
    monkeypatch.setattr(rooting, "_WORTH_MERGING", 0)
    once = oracle.data
    repeated = once.take(np.tile(np.arange(len(once)), 40))
    assert merging.with_equal_rows_merged(once) is once
    assert len(merging.with_equal_rows_merged(repeated)) <= len(once)
    found = bk.mine_itemsets(repeated, min_count=40 * count)
    assert sorted(rows_of(found)) == [(items, 40 * n) for items, n in oracle.itemsets(count)]


def test_rows_that_list_one_set_in_many_orders_are_not_merged():
    """If their hashes were equal, entering these rows would take 10**11 comparisons."""
    rows = 430_000
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(10), (rows, 1)), axis=1)
    data = bk.read(pa.ListArray.from_arrays(np.arange(rows + 1) * 10, orders.ravel()))
    assert merging.with_equal_rows_merged(data) is data
    assert merging.estimate_merged_size(data) > 0.8 * orders.size


def test_a_survey_threshold_beyond_32_bits_does_not_wrap():
    rows = [set(range(12)) - {item} for item in range(12)]
    survey = bk.survey(rows, min_counts=[1, 2**32 + 1])
    assert [row.itemsets for row in survey if row.min_count > 1] == [0]


def test_a_request_to_pause_outlasts_the_growing_of_memory():
    oracle, count, _ = shape("dense")
    root = root_of(oracle, count)
    worker, children = root.fork(), root.search.nodes[ROOT]
    worker.take(root, (children.next, children.stop))
    worker.search = worker.search._replace(entries=worker.search.entries[:0])
    worker.state.pause_at, worker.search.signal[0] = 1 << 20, 1
    assert not worker.advance()
