"""Frequent, closed and maximal sequential patterns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from basketry.common.notes import Call, Note
from basketry.data.sequences.searcher import Found
from basketry.kernels.arrays import Flags
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.sequences.plan import Plan
from basketry.mining.sequences.prefixspan import Cutoff, PrefixSpan
from basketry.mining.sequences.query import BACKLOG, SequenceQuery
from basketry.results.sequences.patterns import SequencePatterns


@dataclass(frozen=True, eq=False, kw_only=True)
class PatternQuery(SequenceQuery[SequencePatterns]):
    kind: str = "frequent"

    def plan(self) -> Plan:
        scope = self.scope(min_count := self.min_count or self.sure_count(self.kind))
        data, rows = self.data, np.flatnonzero(self.may_hold_results())
        if self.kind != "frequent":  # Short sequences soonest show that nothing can be inserted.
            sizes = np.diff(data.events.rows.offsets[data.offsets])
            rows = rows[np.argsort(sizes[rows], kind="stable")]
        if self.kind != "frequent" or len(rows) < len(data):
            data = data.rows_at(rows)
        limits = min_count, self.min_length, self.max_length
        return Plan(scope, data, self.gaps, self.kind, *limits, np.ones(2 * len(scope.names), bool))

    def starting_with(self, items: Flags, resources: Resources) -> Iterator[SequencePatterns]:
        """The rows whose first item is flagged. The data may lack sequences that hold none."""
        plan = self.plan()
        is_first = items[plan.scope.codes]
        if self._is_direct(plan):
            search = PrefixSpan(plan, resources, np.flatnonzero(is_first).astype(np.int32))
            yield from search.batches(lambda found: self._rows(plan, found), BACKLOG)
            return
        for found in self._from_frequent(plan, resources):
            rows = self._rows(plan, found)
            offsets, tokens = rows.sets
            yield rows.where(is_first[tokens[offsets[:-1]] >> 1])

    def results_of(self, plan: Plan, found: Found) -> SequencePatterns:
        return SequencePatterns(plan.scope.origin, found.rows, found.counts)

    def cutoff_at(self, last: SequencePatterns) -> Cutoff:
        return Cutoff(int(last.counts[0]), last.sets.items)

    def ways_out(self) -> dict[str, object]:
        is_reducible = self.kind == "frequent" and self.gaps.are_free
        return super().ways_out() | ({"kind": "closed"} if is_reducible else {})

    def why_empty(self, resources: Resources) -> str:
        if not self.data.counts[self.usable].any():
            return "There are no items to mine."
        if (best := self.best(resources, min_count=None, kind="frequent")) is None:
            fact = "A quick look at lower thresholds found none either."
            return Note(fact, "Ask for less in $min_length, $include or the gaps.")
        if (count := int(best.counts[0])) < (self.min_count or 1):
            hint = advice.best_support(count, self.data.total)
            return Note("No pattern is frequent enough: $hint.", hint=hint)
        fact = f"Every {self.kind} pattern has more than {self.max_length} items."
        return Note(fact, "Raise $max_length, or use $frequent.", frequent=Call(kind="frequent"))
