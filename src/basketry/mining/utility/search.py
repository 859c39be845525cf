"""Steering the search for high-utility sets: its memory, its threads and its rising floor."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from basketry.common.progress import ProgressBar
from basketry.common.threads import run_in_steps
from basketry.kernels import utility as kernels
from basketry.kernels.arrays import Counts, Records, RowIds, Rows
from basketry.kernels.utility import Goal, Space
from basketry.mining.plans import Means
from basketry.transactions.rows import join_rows, lengths_of, offsets_of, take_rows

_BYTES_PER_SET, _BYTES_PER_ITEM = 120, 28  # At the peak, while the result is put in order.


class Valued(NamedTuple):
    """Sets with their utilities. `tasks` holds each one's first item, made negative if lone."""

    sets: Rows
    utilities: Counts
    counts: Counts
    tasks: Counts

    def take(self, positions: RowIds) -> "Valued":
        return Valued(take_rows(self.sets, positions), *(each[positions] for each in self[1:]))


class UtilitySearch:
    """Sets rank by utility, then by task, then in the order in which their task finds them.

    That order does not depend on timing, and lets a task skip sets that could only tie.
    """

    def __init__(self, goal: Goal, top: int | None, means: Means) -> None:
        self._goal, self._top, self._means = goal, top, means
        self._lots = [_drained(_new_space(0), 0)]
        self._held = 0
        self._last = (goal.floor - 1, -1)
        """The utility and task of the set that a new one must beat."""
        self._lock = threading.Lock()

    @property
    def floor(self) -> int:
        """No set of less utility is wanted any more."""
        return self._last[0]

    def result(self) -> Valued:
        """The best sets first."""
        return _ranked(self._lots, self._top)

    def run(self, rows: Rows, values: Counts, weights: Counts, items: int, group: range) -> None:
        """Find the sets whose first item is in the group.

        Each row's items ascend, and `values` gives their utilities.
        """
        space = _new_space(items)
        if len(values):
            space.nodes[0], space.state["nodes"] = (0, 0, 0, len(values), values.sum(), 0), 1
        # With next to no work allowed, the search stops after the root. Its children are the tasks.
        goal, entries = self._goal._replace(work=1), _root_entries(rows, values, weights)
        while kernels.search(entries, space, goal) == kernels.CRAMPED:
            space = _grown(space)
        singles = _drained(space, 0)
        singles = singles._replace(tasks=singles.sets.items.astype(np.int64) - items)
        self._collect(singles.take(np.flatnonzero(np.isin(singles.sets.items, group))))
        entries, nodes = space.entries, space.nodes[: space.state[0]["nodes"]]
        nodes = nodes[np.isin(nodes["item"], group)]
        nodes["free"] = 0
        # The most promising first, since they raise the floor.
        tasks = deque(nodes[np.lexsort([nodes["item"], -nodes["bound"]])].tolist())
        with ProgressBar("Searching", self._means.progress) as bar:
            threads = min(self._means.threads, len(tasks))
            run_in_steps((self._work(entries, tasks, items, bar) for _ in range(threads)), threads)

    def _work(
        self, entries: Records, tasks: deque[Any], items: int, bar: ProgressBar
    ) -> Iterator[None]:
        space, total = _new_space(items), len(tasks)
        while True:
            with self._lock:
                if not tasks:
                    return
                node = tasks.popleft()
            space.nodes[0], space.state["nodes"] = node, 1
            while space.state[0]["nodes"]:
                utility, task = self._last
                goal = self._goal._replace(floor=utility + (node[0] >= task))
                if kernels.search(entries, space, goal) == kernels.CRAMPED:
                    space = _grown(space)
                with self._lock:
                    if space.state[0]["found"]:
                        self._collect(_drained(space, node[0]))
                    bar.update(1 - len(tasks) / total)
                self._means.check_time()
                yield

    def _collect(self, lot: Valued) -> None:
        self._lots.append(lot)
        self._held += len(lot.counts)
        if self._top is None or self._held < self._top:
            self._means.budget.spend(size_of(len(lot.counts), len(lot.sets.items)))
        elif self._held >= 1.25 * self._top:
            best = _ranked(self._lots, self._top)
            self._lots, self._held = [best], self._top
            self._last = int(best.utilities[-1]), int(best.tasks[-1])


def size_of(sets: float, items: float) -> float:
    """The bytes that a result takes."""
    return _BYTES_PER_SET * sets + _BYTES_PER_ITEM * items


def _drained(space: Space, task: int) -> Valued:
    state = space.state[0]
    found, items = space.found[: state["found"]].copy(), space.items[: state["items"]].copy()
    state["found"] = state["items"] = 0
    sets = Rows(offsets_of(found["length"]), items)
    return Valued(sets, found["utility"], found["count"], np.full(len(found), task))


def _ranked(lots: Sequence[Valued], top: int | None) -> Valued:
    sets, *columns = zip(*lots, strict=True)
    whole = Valued(join_rows(sets), *map(np.concatenate, columns))
    return whole.take(np.lexsort([whole.tasks, -whole.utilities])[:top])


def _root_entries(rows: Rows, values: Counts, weights: Counts) -> Records:
    """The transactions, each behind an entry that stands for the empty set."""
    entries = np.zeros(len(values) + len(weights), kernels.ENTRY)
    heads = rows.offsets[:-1] + np.arange(len(weights))
    entries["rest"][heads], entries["count"][heads] = lengths_of(rows), weights
    entries["link"][heads] = np.append(heads[1:], -1)
    is_item = np.ones(len(entries), bool)
    is_item[heads] = False
    entries["item"][is_item], entries["own"][is_item] = rows.items, values
    return entries


def _new_space(items: int) -> Space:
    return Space(
        state=np.zeros(1, kernels.STATE),
        entries=np.empty(0, kernels.ENTRY),
        nodes=np.empty(1, kernels.NODE),
        found=np.empty(0, kernels.FOUND),
        items=np.empty(0, np.int32),
        path=np.empty(items, np.int32),
        tallies=np.zeros(items, kernels.TALLY),
        touched=np.empty(items + 1, np.int32),
        largest=np.empty(items, np.int64),
        slots=np.empty(0, np.int64),
    )


def _grown(space: Space) -> Space:
    """The same space, with room to expand the node on top of the stack."""
    grown = {}
    needs = space.state[0]["needs"]
    for name, size in zip(kernels.GROWING, needs, strict=True):
        old = getattr(space, name)
        if size > len(old):
            grown[name] = np.empty(max(size, 2 * len(old)), old.dtype)
            grown[name][: len(old)] = old
    return space._replace(**grown)
