"""Steering the search for high-utility sets: its memory, its threads and its rising floor."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from basketry.common.limits import NEVER
from basketry.common.progress import ProgressBar
from basketry.common.threads import run_in_steps, spans
from basketry.data import Transactions
from basketry.data.rows import offsets_of, rows_of_matrix
from basketry.kernels.arrays import Counts, ItemCodes, Records, Rows, grown
from basketry.kernels.efim import search as kernels
from basketry.kernels.efim.root import RATING, Root, TidList, fill_tid_lists, gather, rate_items
from basketry.kernels.efim.search import Goal, Space
from basketry.kernels.efim.subsets import UtilityLists
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.top_k import TopK
from basketry.mining.utility.redundancy import without_redundant
from basketry.patterns.origin import Origin
from basketry.patterns.tables import ItemsetTable

_BYTES_PER_SET, _BYTES_PER_ITEM = 120, 28  # At the peak, while the result is put in order.
ROWS_AT_A_TIME = 1 << 14


class _Task(NamedTuple):
    """The sets that extend one item."""

    item: int
    bound: int
    size: int
    holders: TidList


class UtilitySearch:
    """Sets rank by utility, then by task, then in the order in which their task finds them.

    A task is a set's first item, made negative if it is alone. That order does not depend on
    timing, and lets a task skip sets that could only tie.
    """

    def __init__(
        self,
        goal: Goal,
        top: int | None,
        lists: UtilityLists | None,
        origin: Origin,
        resources: Resources,
    ) -> None:
        """`lists` is for valuing subsets, unless the goal allows redundant sets."""
        self._goal, self._lists, self._origin, self.resources = goal, lists, origin, resources
        self._alone = np.empty(0, np.int64) if lists is None else lists.utilities
        nothing = self._drained(_new_space(0, self._alone), 0)
        self._best = TopK(
            top or NEVER, "utility", nothing, resources.budget, lambda sets: [sets["task"]]
        )
        self._unpaid = top or NEVER
        self._lock = threading.Lock()

    @property
    def floor(self) -> int:
        """No set of less utility is wanted any more."""
        return self._last()[0]

    def result(self) -> ItemsetTable:
        """The best sets first, as ranks, with their `utility` as an integer."""
        return self._best.result()

    def run(self, ranked: Transactions, group: range) -> None:
        """Find the sets whose first item is in the group."""
        root, items = (
            Root(ranked.rows, ranked.amounts["utility"], ranked.row_weights),
            len(ranked.names),
        )
        ratings, largest = np.zeros(items, RATING), np.empty(items, np.int64)
        for span in self._spans(root):
            rate_items(root, span, self._goal.max_length - 1, largest, ratings)
        firsts = np.arange(group.start, group.stop, dtype=np.int32)
        firsts = firsts[ratings["count"][firsts] >= self._goal.min_count]
        is_enough = ratings["utility"][firsts] >= self._goal.floor
        lone = firsts[is_enough & (self._goal.min_length == 1)]
        extra = {"utility": ratings["utility"][lone], "task": lone.astype(np.int64) - items}
        sets = rows_of_matrix(lone[:, None])
        self._collect(ItemsetTable(self._origin, sets, ratings["count"][lone], extra))
        tasks = self._tasks(root, ratings, firsts)
        with ProgressBar("Searching", self.resources.progress) as bar:
            threads = min(self.resources.threads, len(tasks))
            run_in_steps((self._work(root, tasks, items, bar) for _ in range(threads)), threads)

    def _spans(self, root: Root) -> Iterator[tuple[int, int]]:
        return self.resources.timed(spans(len(root.weights), ROWS_AT_A_TIME))

    def _tasks(self, root: Root, ratings: Records, firsts: ItemCodes) -> deque[_Task]:
        """The most promising first, since they raise the floor."""
        firsts = firsts[(ratings["size"][firsts] > 0) & (ratings["bound"][firsts] >= self.floor)]
        firsts = firsts[np.argsort(-ratings["bound"][firsts], kind="stable")]
        chosen = ratings[firsts]
        offsets = offsets_of(chosen["rows"])
        cursors, holders = np.full(len(ratings), -1), np.empty(offsets[-1], np.int32)
        cursors[firsts] = offsets[:-1]
        for span in self._spans(root):
            fill_tid_lists(root.rows, span, cursors, holders)
        figures = (column.tolist() for column in (firsts, chosen["bound"], chosen["size"]))
        return deque(map(_Task, *figures, np.split(holders, offsets[1:-1])))

    def _work(
        self, root: Root, tasks: deque[_Task], items: int, bar: ProgressBar
    ) -> Iterator[None]:
        space, total = _new_space(items, self._alone), len(tasks)
        while True:
            with self._lock:
                if not tasks or tasks[0].bound < self.floor:
                    return
                task = tasks.popleft()
            least = 0 if self._goal.redundant else int(self._alone[task.item]) + 1
            if task.bound < least:
                continue
            space = _started(space, root, task, least)
            while space.state[0]["nodes"]:
                utility, rival = self._last()
                goal = self._goal._replace(floor=utility + (task.item >= rival))
                if kernels.search(space, goal) == kernels.NEEDS_ROOM:
                    space = _with_room(space)
                for sets in self.resources.timed(self._wanted(space, task.item)):
                    with self._lock:
                        self._collect(sets)
                    yield
                with self._lock:
                    bar.update(1 - len(tasks) / total)
                self.resources.check_time()
                yield

    def _wanted(self, space: Space, task: int) -> Iterable[ItemsetTable]:
        """What was found. A redundant set must go before it can raise the floor."""
        if not space.state[0]["found"]:
            return ()
        found = self._drained(space, task)
        return [found] if self._lists is None else without_redundant(found, self._lists)

    def _last(self) -> tuple[int, int]:
        """The utility and task of the set that a new one must beat."""
        if (last := self._best.last) is None:
            return self._goal.floor - 1, -1
        return int(last.extra["utility"][0]), int(last.extra["task"][0])

    def _collect(self, sets: ItemsetTable) -> None:
        self._unpaid -= len(sets)
        if self._unpaid > 0:  # Later sets only replace others.
            self.resources.budget.spend(size_of(len(sets), len(sets.sets.items)))
        self._best.offer(sets)

    def _drained(self, space: Space, task: int) -> ItemsetTable:
        state = space.state[0]
        found, items = space.found[: state["found"]].copy(), space.items[: state["items"]].copy()
        state["found"] = state["items"] = 0
        extra = {"utility": found["utility"], "task": np.full(len(found), task)}
        return ItemsetTable(
            self._origin, Rows(offsets_of(found["length"]), items), found["count"], extra
        )


def size_of(sets: float, items: float) -> float:
    """The bytes that a result takes."""
    return _BYTES_PER_SET * sets + _BYTES_PER_ITEM * items


def _started(space: Space, root: Root, task: _Task, least: int) -> Space:
    """The same space, with the task's item as the only node."""
    used = len(task.holders) + task.size
    if len(space.entries) < used + task.size:  # The node's own database comes next.
        space = space._replace(entries=np.empty(used + task.size, kernels.ENTRY))
    gather(root, task.item, task.holders, space.entries)
    space.nodes[0] = (task.item, 1, 0, task.size, task.bound, used, least)
    space.state["nodes"] = 1
    return space


def _new_space(items: int, alone: Counts) -> Space:
    return Space(
        alone=alone,
        state=np.zeros(1, kernels.STATE),
        entries=np.empty(0, kernels.ENTRY),
        nodes=np.empty(1, kernels.NODE),
        expanding=np.empty(1, kernels.NODE),
        found=np.empty(0, kernels.FOUND),
        items=np.empty(0, np.int32),
        path=np.empty(items, np.int32),
        tallies=np.zeros(items, kernels.TALLY),
        touched=np.empty(items + 1, np.int32),
        largest=np.empty(items, np.int64),
        slots=np.empty(0, np.int64),
    )


def _with_room(space: Space) -> Space:
    """The same space, with room to expand the node on top of the stack."""
    needs = zip(kernels.GROWING, space.state[0]["needs"], strict=True)
    return space._replace(**{name: grown(getattr(space, name), size) for name, size in needs})
