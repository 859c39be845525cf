"""Driving the depth-first search in `kernels/prefixspan`."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from basketry.common.limits import NEVER
from basketry.data.sequences.searcher import BATCH_ROWS, Found, Searcher
from basketry.kernels.arrays import ItemCodes
from basketry.kernels.indexes.set_tree import Tree
from basketry.kernels.prefixspan import STARTS_EVENT, state
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scheduler import Scheduler
from basketry.mining.sequences.plan import Plan

Result = TypeVar("Result")

_TARGETS = {"frequent": state.FREQUENT, "closed": state.CLOSED, "maximal": state.MAXIMAL}
_FEWEST_ROWS = 256


class Cutoff(NamedTuple):
    """What a pattern needs if it, or any that grows from it, is to be among the best."""

    count: int  # type: ignore[assignment]
    rival: ItemCodes = np.empty(0, np.int32)
    """At just that count, it must also be shorter than this pattern, or sort before it."""


class PrefixSpan:
    """Finds the patterns of a plan that start with one of `first_items`, or with any."""

    def __init__(self, plan: Plan, resources: Resources, first_items: ItemCodes | None = None):
        self._plan, self._resources = plan, resources
        firsts = np.arange(len(plan.scope.names)) if first_items is None else first_items
        labels = np.append(0, 2 * firsts + STARTS_EVENT).astype(np.int32)
        self._goal = state.Goal(
            _TARGETS[plan.kind],
            Tree(np.array([1, len(labels)]), labels),
            plan.min_count,
            plan.min_length,
            plan.max_length,
            plan.is_wanted,
            Cutoff(0).rival,
        )

    def batches(
        self, process: Callable[[Found], Result], backlog: int = 0, rows: int = BATCH_ROWS
    ) -> Iterator[Result]:
        """What `process` makes of each batch, in the thread that found it."""
        first = Searcher(self._plan.index.database, lambda: self._goal, rows)
        return iter(Scheduler(first, self._resources, process, backlog))

    def feed(self, consider: Callable[[Found], Cutoff | None], top: int) -> None:
        """Short patterns come first: they are few, and raise the cutoff for the long ones."""
        can_rise = self._plan.kind != "maximal"  # Those are judged by the threshold itself.

        def raise_cutoff(found: Found) -> None:
            cutoff = consider(found)
            if cutoff and can_rise and cutoff.count >= self._goal.min_count:
                self._goal = self._goal._replace(min_count=cutoff.count, rival=cutoff.rival)

        shortest = self._plan.min_length
        for longest in (shortest, shortest + 1, shortest + 3, NEVER) if can_rise else (NEVER,):
            if shortest <= (longest := min(longest, self._plan.max_length)):
                self._goal = self._goal._replace(min_length=shortest, max_length=longest)
                deque(self.batches(raise_cutoff, rows=min(max(top, _FEWEST_ROWS), BATCH_ROWS)), 0)
                shortest = longest + 1
