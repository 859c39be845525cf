"""What the queries for sequential patterns and for their rules share."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from basketry.common.limits import NEVER
from basketry.data.rows import flagged_in
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.gaps import Gaps
from basketry.data.sequences.searcher import Found
from basketry.kernels.arrays import Flags
from basketry.mining.framework.query import Answer, Query
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.framework.top_k import TopK
from basketry.mining.sequences import gsp, kinds
from basketry.mining.sequences.plan import Plan
from basketry.mining.sequences.prefixspan import Cutoff, PrefixSpan
from basketry.patterns.selection import holds_all

BACKLOG = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class SequenceQuery(Query[Answer]):
    data: Sequences
    gaps: Gaps
    by: str = "count"
    is_levelwise: bool = False
    trace: Callable[[str], None] | None = None

    @abstractmethod
    def plan(self) -> Plan: ...

    @abstractmethod
    def results_of(self, plan: Plan, found: Found) -> Answer:
        """The rows that these patterns make."""

    @abstractmethod
    def cutoff_at(self, last: Answer) -> Cutoff | None:
        """What it takes to beat this row, if anything is known."""

    def finished(self, plan: Plan, result: Answer, resources: Resources) -> Answer:
        """With any columns that are worked out only for the rows that stay."""
        return result

    def scope(self, least: int) -> Scope:
        return Scope.of(self.data, (self.usable & (self.data.counts >= least)) | self.included)

    def may_hold_results(self) -> Flags:
        return np.equal(flagged_in(self.data.held[0], self.included), int(self.included.sum()))

    def whole(self, resources: Resources) -> Answer:
        plan = self.plan()
        if self.top is not None:
            return self.finished(plan, self._top_k(plan, self.top, resources), resources)

        def paid_for(found: Found) -> Answer:
            rows = self._rows(plan, found)
            resources.budget.spend(rows.nbytes)
            return rows

        parts = [self._rows(plan, Found.nothing()), *self._search(plan, paid_for, resources)]
        result = parts[0].concat(parts)
        del parts
        return self.finished(plan, result, resources)

    def batches(self, resources: Resources) -> Iterator[Answer]:
        if self.top is not None:
            yield self.whole(resources)
            return
        yield self.finished(plan := self.plan(), self._rows(plan, Found.nothing()), resources)
        for rows in self._search(plan, lambda one: self._rows(plan, one), resources, BACKLOG):
            yield self.finished(plan, rows, resources)

    def for_hints(self) -> Self:
        return replace(self, is_levelwise=False, trace=None)

    def _rows(self, plan: Plan, found: Found) -> Answer:
        rows, required = self.results_of(plan, found), plan.scope.positions(self.included)
        return rows.where(holds_all(rows, rows.sides, required)) if required else rows

    def _is_direct(self, plan: Plan) -> bool:
        """Whether the depth-first search itself gives the kind of pattern that is wanted."""
        return not self.is_levelwise and (plan.kind == "frequent" or plan.gaps.are_free)

    def _search(
        self, plan: Plan, process: Callable[[Found], Answer], resources: Resources, backlog: int = 0
    ) -> Iterator[Answer]:
        if not self._is_direct(plan):
            return map(process, self._from_frequent(plan, resources))
        may_list = plan.kind != "frequent" and plan.max_length == NEVER
        if may_list and (found := kinds.if_few(plan, resources)) is not None:
            return iter([process(found)])
        return PrefixSpan(plan, resources).batches(process, backlog)

    def _from_frequent(self, plan: Plan, resources: Resources) -> Iterator[Found]:
        every = kinds.all_frequent(plan)
        if not self.is_levelwise:
            yield kinds.of_kind(kinds.listed(every, resources.afresh()), plan, resources.threads)
            return
        found = (one.found for one in gsp.levels(plan, every.max_length, resources, self.trace))
        for part in found if plan.kind == "frequent" else [Found.joined([Found.nothing(), *found])]:
            yield kinds.of_kind(part, plan, resources.threads)

    def _top_k(self, plan: Plan, top: int, resources: Resources) -> Answer:
        best = TopK(top, self.by, self._rows(plan, Found.nothing()), resources.budget)

        def consider(found: Found) -> Cutoff | None:
            best.offer(best.contenders(self._rows(plan, found)))
            return None if (last := best.last) is None else self.cutoff_at(last)

        if self._is_direct(plan):
            PrefixSpan(plan, resources).feed(consider, top)
        else:
            for found in self._from_frequent(plan, resources):
                consider(found)
        return best.result()
