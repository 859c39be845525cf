"""Kernels check no bounds, so each step must ask for all the room that it will use."""

import numpy as np
import pytest

import basketry as bk
from basketry.common.limits import NEVER
from basketry.kernels.eclat.state import ROOT
from basketry.mining.eclat import worker as workers
from basketry.mining.eclat.worker import EclatWorker
from basketry.mining.itemsets.query import KINDS
from tests.mining.test_large import SHAPES, shape

GUARD, DIRT = 1024, 0xA5


def cramp(monkeypatch, one_in):
    """Pause every few steps to take all spare room away, and give back only what a step wants.

    New room is dirty, and has a guard behind it that shows an overrun without bounds checks.
    """
    advance, random, guards = EclatWorker.advance, np.random.default_rng(0), []

    def grow(worker, name, wanted, in_use):
        old = getattr(worker.search, name)
        size = worker.state.wanted if name == "entries" else wanted
        room = np.full(size * old.itemsize + GUARD, DIRT, np.uint8)
        new = room[:-GUARD].view(old.dtype)
        new[:in_use] = old[:in_use]
        worker.search = worker.search._replace(**{name: new})
        guards.append(room[-GUARD:])

    def advance_a_little(worker, steps=NEVER):
        search = worker.search
        if worker.state.depth >= ROOT:
            node = search.nodes[worker.state.depth]
            worker.search = search._replace(
                memory=search.memory[: node.end],
                columns=search.columns[: node.first + node.columns],
                entries=search.entries[: worker.state.filled],
            )
        is_done = advance(worker, min(steps, random.geometric(1 / one_in)))
        while guards:
            assert (guards.pop() == DIRT).all()
        assert not (search.tally[:-1].any() or search.wide_tally.any() or search.renumber.any())
        return is_done

    monkeypatch.setattr(EclatWorker, "_grow", grow)
    monkeypatch.setattr(EclatWorker, "advance", advance_a_little)


@pytest.mark.parametrize("name", SHAPES)
def test_steps_that_get_just_the_room_they_want_give_the_same_rows_in_order(name, monkeypatch):
    oracle, count, _ = shape(name)
    data, options = oracle.data, {"min_count": count, "threads": 1}

    def results():
        found = [bk.mine_itemsets(data, kind=kind, **options) for kind in KINDS]
        found.append(bk.mine_itemsets(data, max_length=3, **options))
        found.append(bk.mine_itemsets(data, kind="closed", top=300, **options))
        found.append(bk.mine_rules(data, min_confidence=0.7, max_length=4, **options))
        found.append(bk.survey(data, min_counts=[count, 2 * count], threads=1))
        return [one.to_arrow() for one in found]

    expected = results()
    cramp(monkeypatch, one_in=30)
    assert results() == expected


def test_a_search_that_would_nest_too_deep_is_refused(monkeypatch):
    """Each row lacks one item, so no item is perfect and the search goes a level down for each."""
    rows = [set(range(9)) - {item} for item in range(9)]
    monkeypatch.setattr(workers, "_MAX_DEPTH", 6)
    assert len(bk.mine_itemsets(rows, min_count=1, max_length=4)) == 9 + 36 + 84 + 126
    with pytest.raises(bk.InputError, match="max_length"):
        bk.mine_itemsets(rows, min_count=1)
