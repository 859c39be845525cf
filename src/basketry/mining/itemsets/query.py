"""Frequent, closed, maximal and generator sets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.errors import option, spell
from basketry.common.memory import Budget
from basketry.data import Transactions
from basketry.kernels.eclat import targets
from basketry.mining.apriori.levels import levels
from basketry.mining.eclat.output import Found
from basketry.mining.eclat.plan import Plan, Scope
from basketry.mining.eclat.search import search_all, search_for_best, search_in_batches
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query, collect
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.top_k import TopK
from basketry.mining.itemsets import kinds
from basketry.results import Itemsets

KINDS = {
    "frequent": targets.FREQUENT,
    "closed": targets.CLOSED,
    "maximal": targets.MAXIMAL,
    "generators": targets.GENERATORS,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ItemsetQuery(Query[Itemsets]):
    kind: str = "frequent"
    within_length: bool = False
    """Judge closed and maximal sets only against sets of at most `max_length` items."""
    trace: Callable[[str], None] | None = None

    def ways_out(self) -> dict[str, object]:
        is_reducible = self.kind in ("frequent", "generators")
        return super().ways_out() | ({"kind": "closed"} if is_reducible else {})

    def whole(self, resources: Resources) -> Itemsets:
        plan = self.plan()
        if self.algorithm == "apriori":
            return self._cut(collect(self._by_level(plan, resources), resources))
        if self._wants_rows(plan.min_count):
            return self._cut(self._constrained(kinds.maximal_rows(plan.scope, resources), plan))
        if self.top is not None:
            return self._best(plan, self.top, resources)
        if self.kind == "generators":
            found = itemsets_of(plan.scope, search_all([replace(plan, min_length=1)], resources))
            return self._constrained(kinds.generators_among(found, plan, resources), plan)
        return itemsets_of(plan.scope, search_all([plan], resources))

    def batches(self, resources: Resources) -> Iterator[Itemsets]:
        is_special = self.kind == "generators" or self._wants_rows(self.min_count)
        if self.top is None and self.algorithm == "apriori":
            yield from self._by_level(self.plan(), resources)
        elif self.within_length and self.kind in ("closed", "maximal"):
            # Only the longest sets are judged differently: nothing can beat them.
            usual = replace(self, within_length=False, max_length=self.max_length - 1)
            if usual.min_length <= usual.max_length:
                yield from usual.batches(resources)
            yield from replace(self, kind="frequent", min_length=self.max_length).batches(resources)
        elif self.top is not None or is_special:
            yield self.whole(resources)
        else:
            plan = self.plan()
            yield from (
                itemsets_of(plan.scope, found) for found in search_in_batches(plan, resources)
            )

    def why_empty(self, resources: Resources) -> str:
        if self.data.total == 0 or not self.usable.any():
            return "There are no items to mine."
        count: int | None = int(self.data.counts[self.usable].max())
        if self.min_length > 1 or self.included.any() or self.kind == "generators":
            kind = "generators" if self.kind == "generators" else "frequent"
            best = advice.best_of(self, resources, min_count=None, kind=kind)
            count = None if best is None else int(best.counts[0])
        if count is None:
            limits = f"{option('min_length')} or {option('include')}"
            return f"A quick look at lower thresholds found none either. Ask for less in {limits}."
        if count < (self.min_count or 1):
            return f"No itemset is frequent enough: {advice.best_support(count, self)}."
        return (
            f"Every {self.kind} set has more than {self.max_length} items. "
            f"Raise {option('max_length')}, or use {spell(kind='frequent')}."
        )

    def plan(self) -> Plan:
        min_count = self.min_count or self._sure_count()
        scope = Scope.of(self.data, (self.usable & (self.data.counts >= min_count)) | self.included)
        return Plan(
            scope,
            KINDS[self.kind],
            min_count,
            self.min_length,
            self.max_length,
            required=scope.positions(self.included),
            generators_only=self.kind == "generators",
        )

    def _wants_rows(self, min_count: int | None) -> bool:
        """Whether the result is just some of the transactions, which needs no search."""
        return self.kind == "maximal" and min_count == 1 and isinstance(self.data, Transactions)

    def _sure_count(self) -> int:
        """A count that single items alone show the best sets to reach."""
        counts = self.data.counts[self.usable]
        if self.kind != "frequent" or self.min_length > 1 or self.included.any():
            return 1
        return int(np.sort(counts)[-self.top]) if self.top and self.top <= len(counts) else 1

    def _by_level(self, plan: Plan, resources: Resources) -> Iterator[Itemsets]:
        # Whether a set is closed or maximal shows on the level above it.
        longest = self.max_length + (self.kind in ("closed", "maximal") and not self.within_length)
        found = levels(plan.scope, plan.min_count, longest, resources, trace=self.trace)
        return (
            self._constrained(sets, plan) for sets in kinds.by_level(found, self.kind, resources)
        )

    def _constrained(self, sets: Itemsets, plan: Plan) -> Itemsets:
        """For the ways of mining that cannot push the constraints into their search."""
        return kinds.constrained(sets, plan.required, self.min_length, self.max_length)

    def _cut(self, sets: Itemsets) -> Itemsets:
        return sets if self.top is None else TopK(self.top, "count", sets, Budget()).result()

    def _best(self, plan: Plan, top: int, resources: Resources) -> Itemsets:
        plan = replace(plan, is_for_best=True, quota=top)
        best = TopK(
            top, "count", itemsets_of(plan.scope, search_all([], resources)), resources.budget
        )
        judge = kinds.GeneratorJudge(plan.scope) if self.kind == "generators" else None

        def consider(found: Found) -> None:
            sets = best.contenders(itemsets_of(plan.scope, found))
            best.offer(judge.keep(sets) if judge else sets)
            if last := best.last:
                plan.cutoff.count_and_length = int(last.counts[0]), len(last.sets.items)

        search_for_best(plan, resources, consider)
        return best.result()


def itemsets_of(scope: Scope, found: Found) -> Itemsets:
    return Itemsets(scope.origin, found.sets, found.counts)
