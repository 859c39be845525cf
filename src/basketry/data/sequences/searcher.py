"""One thread's part in a search of sequences. It gives the kernel its room."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from basketry.data.rows import join_rows, offsets_of, take_rows
from basketry.kernels.arrays import Counts, RowIds, Rows, grown, pooled
from basketry.kernels.prefixspan import search as kernels
from basketry.kernels.prefixspan import state
from basketry.kernels.prefixspan.database import Database
from basketry.kernels.prefixspan.state import Goal, Space

BATCH_ROWS = 1 << 16
_BATCH_ITEMS = 1 << 22
_TASKS_PER_THREAD = 16
_WORK_PER_STEP, _MOST_WORK = 256, 1 << 21


class Found(NamedTuple):
    rows: Rows
    counts: Counts
    parent_counts: Counts
    """Those of the patterns without their last token."""
    tree_nodes: RowIds

    @classmethod
    def nothing(cls) -> "Found":
        return cls(Rows(np.zeros(1, np.int64), np.empty(0, np.int32)), *np.empty((3, 0), np.int64))

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in (*self.rows, *self[1:]))

    def take(self, positions: RowIds) -> "Found":
        return Found(take_rows(self.rows, positions), *(column[positions] for column in self[1:]))

    @classmethod
    def joined(cls, parts: Sequence["Found"]) -> "Found":
        rows, *columns = zip(*parts, strict=True)
        return cls(join_rows(rows), *map(np.concatenate, columns))


class Searcher:
    """A `Worker` for the scheduler. It asks for the goal at each turn, as that may be raised."""

    def __init__(self, database: Database, goal: Callable[[], Goal], batch: int = BATCH_ROWS):
        self._database, self._goal, self._batch = database, goal, batch
        items, starts = len(database.positions.offsets) - 1, database.positions.offsets
        is_judged = goal().target in (state.CLOSED, state.MAXIMAL)
        tallies = np.zeros(2 * items, state.TALLY)
        tallies["sequence"] = -1
        # Pages that are never touched take no memory.
        matches = np.empty(
            (2, is_judged * (len(database.tokens) + len(database.offsets))), np.int32
        )
        self._space = Space(
            state=np.zeros(1, state.STATE),
            needs=np.zeros(len(state.GROWING), np.int64),
            stack=pooled(1 << 10, state.NODE),
            occurrences=pooled(max(np.diff(starts).max(initial=0) + 1, 1 << 16), state.OCCURRENCE),
            copies=pooled(1 << 16, np.int32),
            table=pooled(1 << 16, np.uint8),
            table_tokens=np.zeros(state.TABLE_LANES, np.int32),
            lane_counts=pooled(state.TABLE_LANES, np.uint16),
            path=pooled(64, np.int32),
            output=pooled(8 * batch, np.int32),
            found=pooled(batch, state.FOUND),
            tallies=tallies,
            extensions=pooled(2 * items + 1, np.int32),
            hits=np.zeros(is_judged * items, state.HITS),
            earliest=matches[0],
            latest=matches[1],
        )
        self._state = self._space.state[0]

    def tasks(self, threads: int) -> list[tuple[int, int]]:
        """Runs of first items that occur about equally often."""
        (children, labels), starts = self._goal().tree, self._database.positions.offsets
        ends = np.cumsum(np.diff(starts)[labels[1 : children[1]] >> 1] + 1)
        if not len(ends):
            return []
        blocks = ends * (_TASKS_PER_THREAD * threads if threads > 1 else 0) // ends[-1]
        return list(pairwise([1, *(np.flatnonzero(np.diff(blocks)) + 2).tolist(), len(ends) + 1]))

    def fork(self) -> Self:
        return type(self)(self._database, self._goal, self._batch)

    def take(self, first: Self, task: tuple[int, int]) -> None:
        self._state.next_root, self._state.last_root = task

    def advance(self, steps: int) -> bool:
        work = min(steps * _WORK_PER_STEP, _MOST_WORK)
        outcome = kernels.search(self._database, self._goal(), self._space, work)
        if outcome == kernels.NEEDS_ROOM:
            self._make_room(self._space.needs.tolist())
        return outcome == kernels.DONE

    def pause(self) -> None:
        """`advance` returns within milliseconds anyway."""

    def share_with(self, idle: Self) -> bool:
        """Hand over the later first items or, if none is left, the later half of the stack."""
        own, other = self._state, idle._state
        if own.last_root - own.next_root > (not own.waiting):
            middle = (own.next_root + own.last_root) // 2
            other.next_root, other.last_root, own.last_root = middle, own.last_root, middle
            return True
        stack = self._space.stack[: own.waiting]
        if len(stack) < 2:
            return False
        # Siblings only, since they share a path. The lowest in the stack come last.
        given = (np.count_nonzero(stack["length"] == stack["length"][0]) + 1) // 2
        node = stack[given - 1]
        sizes = [int(given), node.last + 1, node.copied, node.tabled, node.length, 0]
        idle._make_room(sizes)
        for name, size in zip(state.GROWING, sizes, strict=True):
            getattr(idle._space, name)[:size] = getattr(self._space, name)[:size]
        idle._space.table_tokens[:] = self._space.table_tokens
        stack[: len(stack) - given] = stack[given:].copy()
        other.waiting, own.waiting = given, len(stack) - given
        return True

    def has_output(self) -> bool:
        return bool(self._state.found)

    def is_full(self) -> bool:
        return bool(self._state.found == self._batch or self._state.written > _BATCH_ITEMS)

    def drain(self) -> Found:
        found, output = self._space.found[: self._state.found], self._space.output
        rows = Rows(offsets_of(found["size"]), pooled(self._state.written, np.int32))
        rows.items[:] = output[: self._state.written]
        self._state.found = self._state.written = 0
        columns = (found[name].astype(np.int64) for name in ("count", "parent_count", "tree_node"))
        return Found(rows, *columns)

    def _make_room(self, sizes: Sequence[int]) -> None:
        needs = zip(state.GROWING, sizes, strict=True)
        larger = {name: grown(getattr(self._space, name), size) for name, size in needs}
        self._space = self._space._replace(**larger)
