"""Sequences, prepared for searching."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from basketry.common.errors import InputError
from basketry.common.limits import MOST_SEQUENCE_ITEMS, NEVER
from basketry.common.threads import next_of, run_in_steps, usable_cores
from basketry.data.index.set_tree import SetTree
from basketry.data.rows import lengths_of, offsets_of, take_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.gaps import Gaps
from basketry.data.sequences.searcher import Found, Searcher
from basketry.kernels.arrays import Counts, ItemCodes, Rows, pooled
from basketry.kernels.jit.vectors import LANES
from basketry.kernels.prefixspan import state
from basketry.kernels.prefixspan.database import Database, Reach, index_items, write_tokens


class SequenceIndex:
    """Counts and locates patterns, whose item code_of[c] is the data's item c.

    Items whose code is -1 are left out, but their events still count as steps.
    """

    def __init__(self, data: Sequences, code_of: ItemCodes, items: int, gaps: Gaps) -> None:
        rows = data.events.rows
        if len(rows.items) > MOST_SEQUENCE_ITEMS:
            raise InputError(
                f"The sequences hold {len(rows.items):,} items together, and at most "
                f"{MOST_SEQUENCE_ITEMS:,} can be searched."
            )
        events = Rows(
            pooled(len(rows.offsets), np.int64), np.zeros(len(rows.items) + LANES, np.int32)
        )
        write_tokens(rows, code_of, events)
        self.data, self.items, self._starts = data, items, events.offsets
        tokens, sizes = events.items[: events.offsets[-1]], lengths_of(events)
        reach = Reach(*np.empty((3, 0), np.int32))
        if not gaps.are_free:
            reached = (events.offsets[one].astype(np.int32) for one in gaps.events_reached(data))
            reach = Reach(*(one.repeat(sizes) for one in reached))
        starts = offsets_of(np.bincount(tokens >> 1, minlength=items))
        self.database = Database(
            events.items[: len(tokens) + LANES],
            events.offsets[data.offsets],
            pooled(len(tokens), np.int32),
            Rows(starts, pooled(len(tokens), np.int32)),
            reach,
            has_sets=bool(sizes.max(initial=0) > 1),
        )
        index_items(self.database, starts.copy())

    def count(self, patterns: Rows, threads: int | None = None) -> Counts:
        """How many sequences hold each pattern, which is a row of one or more tokens."""
        tree, found = self._follow(patterns, state.COUNT, threads)
        counts = np.zeros(tree.size, np.int64)
        counts[found.tree_nodes] = found.counts
        return counts[tree.ends]

    def ends(self, patterns: Rows, threads: int | None = None) -> Rows:
        """For each pattern, all the events at which it can end, in order."""
        tree, found = self._follow(patterns, state.LOCATE, threads)
        row_of = np.full(tree.size, len(found.counts))
        row_of[found.tree_nodes] = np.arange(len(found.counts))
        with_none = Rows(np.append(found.rows.offsets, len(found.rows.items)), found.rows.items)
        offsets, positions = take_rows(with_none, row_of[tree.ends])
        return Rows(offsets, self._event_of[positions])

    @cached_property
    def _event_of(self) -> ItemCodes:
        return np.arange(len(self._starts) - 1, dtype=np.int32).repeat(np.diff(self._starts))

    def _follow(self, patterns: Rows, target: int, threads: int | None) -> tuple[SetTree, Found]:
        tree = SetTree(patterns, 2 * self.items)
        is_wanted = np.zeros(tree.size, bool)
        is_wanted[tree.ends] = True
        longest = int(lengths_of(patterns).max(initial=0))
        goal = state.Goal(target, tree.tree, 1, 1, longest, is_wanted, np.empty(0, np.int32))
        first, parts = Searcher(self.database, lambda: goal), list[Found]()
        tasks = deque(first.tasks(threads := threads or usable_cores()))

        def work(searcher: Searcher) -> Iterator[None]:
            while (task := next_of(tasks)) is not None:
                searcher.take(first, task)
                while not searcher.advance(NEVER):
                    parts.extend([searcher.drain()] if searcher.is_full() else [])
                    yield
            parts.append(searcher.drain())

        run_in_steps([work(first.fork()) for _ in range(min(threads, len(tasks)) or 1)], threads)
        return tree, Found.joined(parts)
