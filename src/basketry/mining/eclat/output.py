"""From a search's entries to itemsets and rules: all at once, or in batches of bounded size.

The transactions must be in memory. `search` offers the same three ways for any.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import TooManyResults
from basketry.common.threads import run_in_steps
from basketry.kernels.arrays import Counts, ItemCodes, Records, Rows, pooled
from basketry.kernels.eclat import families as kernels
from basketry.kernels.eclat.state import NO_ITEM
from basketry.kernels.eclat.targets import RULES
from basketry.kernels.jit.vectors import LANES
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.worker import EclatWorker
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scheduler import Result, Scheduler

BATCH_ROWS = 1 << 17
MAX_STREAMED = 10**11
_BACKLOG = 8
_BYTES_PER_SET = 24
_BYTES_PER_RULE = 72


class Found(NamedTuple):
    """Sets with their counts, or the antecedents of rules with the rules' counts."""

    sets: Rows
    counts: Counts
    consequents: ItemCodes
    antecedent_counts: Counts


class Chunk:
    """What a worker wrote between two pauses: entries, measured but not yet listed."""

    def __init__(self, plan: Plan, entries: Records) -> None:
        self.entries, self.is_rules = entries, plan.target == RULES
        self._limits = kernels.Limits(
            plan.min_length, plan.max_length, plan.quota, plan.cutoff.count
        )
        shapes = np.zeros(min(len(entries) + 1, 2**16), kernels.SHAPE)
        self.size = kernels.Size(*kernels.size_of(entries, self._limits, shapes))

    @property
    def nbytes(self) -> float:
        per_row = _BYTES_PER_RULE if self.is_rules else _BYTES_PER_SET
        return self.size.rows * per_row + 4 * self.size.items

    def batches(self) -> Iterator[Found]:
        if self.size.rows > MAX_STREAMED:
            raise TooManyResults(f"The result would have more than {MAX_STREAMED:,} rows.")
        stack, rows_left, items_left = self._stack(), int(self.size.rows), int(self.size.items)
        while rows_left:
            items = min(items_left, 16 * BATCH_ROWS + self.size.longest)
            found = _allocate(min(rows_left, BATCH_ROWS), items, self.is_rules)
            rows = self._list(stack, found, slice(0, len(found.counts)), slice(0, items))
            offsets = found.sets.offsets[: rows + 1]
            sets = Rows(offsets, found.sets.items[: offsets[-1]])
            rows_left, items_left = rows_left - rows, items_left - len(sets.items)
            columns: list[Any] = [column[:rows] for column in found[1:]]
            yield Found(sets, *columns)

    def write(self, found: Found, row: int, item: int) -> Iterator[None]:
        """Fill `found` from the given row and item on, pausing after every million rows."""
        stack = self._stack()
        last_row, last_item = row + int(self.size.rows), item + int(self.size.items)
        while row < last_row:
            rows = slice(row, min(row + (1 << 20), last_row))
            row += self._list(stack, found, rows, slice(item, last_item))
            item = int(found.sets.offsets[row])
            yield

    def _list(self, stack: kernels.Stack, found: Found, rows: slice, items: slice) -> int:
        output = kernels.Output(
            found.sets.offsets[1:][rows],
            found.sets.items[items],
            items.start,
            found.counts[rows],
            found.consequents[rows],
            found.antecedent_counts[rows],
        )
        return kernels.list_families(self.entries, self._limits, stack, output)

    def _stack(self) -> kernels.Stack:
        size, place = self.size, np.zeros(1, kernels.PLACE)
        place[0].picks = -1
        width = (size.longest // LANES + 2) * LANES
        sets = np.empty((size.deepest + 2) * width, np.int32)
        sets[:width] = NO_ITEM
        return kernels.Stack(
            place=place,
            shapes=np.zeros(size.deepest + 1, kernels.SHAPE),
            sets=sets,
            width=width,
            optional=np.empty(size.optional, np.int32),
            choices=np.empty(size.optional + 1, np.int32),
            picked=np.zeros(size.deepest + 1, np.int64),
        )


def _search(
    plan: Plan, resources: Resources, process: Callable[[Chunk], Result], backlog: int = 0
) -> Scheduler[EclatWorker, Result]:
    root = EclatWorker.at_root(plan, resources.threads)
    return Scheduler(root, resources, lambda entries: process(Chunk(plan, entries)), backlog)


def find_all(plans: Iterable[Plan], resources: Resources) -> Found:
    """Every result, in arrays of the final size. Refuses as soon as it would pass the budget."""

    def charge(chunk: Chunk) -> Chunk:
        resources.budget.spend(chunk.nbytes)
        return chunk

    chunks = [chunk for plan in plans for chunk in _search(plan, resources, charge)]
    rows = np.cumsum([0, *(int(chunk.size.rows) for chunk in chunks)]).tolist()
    items = np.cumsum([0, *(int(chunk.size.items) for chunk in chunks)]).tolist()
    found = _allocate(rows.pop(), items.pop(), any(chunk.is_rules for chunk in chunks))
    tasks = sorted(zip(chunks, rows, items, strict=True), key=lambda task: -task[0].size.items)
    writers = [chunk.write(found, *place) for chunk, *place in tasks]
    run_in_steps(writers, resources.threads if len(found.counts) > 10_000 else 1)
    return found


def find_in_batches(plan: Plan, resources: Resources) -> Iterator[Found]:
    """Every result, in one or more batches. The search waits for a slow reader."""
    is_empty = True
    for chunk in _search(plan, resources, lambda chunk: chunk, _BACKLOG):
        for found in chunk.batches():
            is_empty = False
            yield found
    if is_empty:
        yield find_all([], resources)


def feed(plan: Plan, resources: Resources, consider: Callable[[Found], None]) -> None:
    """Pass results to `consider` in any order and thread, so that it can raise the cutoff."""
    is_over = threading.Event()

    def consider_all(chunk: Chunk) -> None:
        for found in chunk.batches():
            consider(found)
            if is_over.is_set():
                return

    try:
        _search(plan, resources, consider_all).run()
    finally:
        is_over.set()


def _allocate(rows: int, items: int, is_rules: bool) -> Found:
    offsets = pooled(rows + 1, np.int64)
    offsets[0] = 0
    return Found(
        Rows(offsets, pooled(items, np.int32)),
        pooled(rows, np.int64),
        pooled(rows * is_rules, np.int32),
        pooled(rows * is_rules, np.int64),
    )
