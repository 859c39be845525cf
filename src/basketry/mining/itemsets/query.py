"""Frequent, closed, maximal and generator sets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.memory import Budget
from basketry.common.notes import Call, Note
from basketry.data import Transactions
from basketry.kernels.eclat import targets
from basketry.mining.apriori.levels import levels
from basketry.mining.eclat.output import Found
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.search import search_in
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query, collect
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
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
    """Answered by Eclat."""

    kind: str = "frequent"
    within_length: bool = False
    """Judge closed and maximal sets only against sets of at most `max_length` items."""

    def ways_out(self) -> dict[str, object]:
        is_reducible = self.kind in ("frequent", "generators")
        return super().ways_out() | ({"kind": "closed"} if is_reducible else {})

    def whole(self, resources: Resources) -> Itemsets:
        plan, search = self.plan(), search_in(self.data, resources)
        if self._wants_rows(plan.min_count):
            return self._cut(self._constrained(kinds.maximal_rows(plan.scope, resources), plan))
        if self.top is not None:
            return self._top_k(plan, self.top, resources)
        if self.kind == "generators":
            found = itemsets_of(plan.scope, search.all([replace(plan, min_length=1)]))
            return self._constrained(kinds.generators_among(found, plan, resources), plan)
        return itemsets_of(plan.scope, search.all([plan]))

    def batches(self, resources: Resources) -> Iterator[Itemsets]:
        if self.within_length and self.kind in ("closed", "maximal"):
            # Only the longest sets are judged differently: nothing can beat them.
            usual = replace(self, within_length=False, max_length=self.max_length - 1)
            if usual.min_length <= usual.max_length:
                yield from usual.batches(resources)
            yield from replace(self, kind="frequent", min_length=self.max_length).batches(resources)
        elif self.top or self.kind == "generators" or self._wants_rows(self.min_count):
            yield self.whole(resources)
        else:
            for found in search_in(self.data, resources).batches(plan := self.plan()):
                yield itemsets_of(plan.scope, found)

    def why_empty(self, resources: Resources) -> str:
        if self.data.total == 0 or not self.usable.any():
            return "There are no items to mine."
        count = int(self.data.counts[self.usable].max())
        if self.min_length > 1 or self.included.any() or self.kind == "generators":
            kind = "generators" if self.kind == "generators" else "frequent"
            if (best := self.best(resources, min_count=None, kind=kind)) is None:
                fact = "A quick look at lower thresholds found none either."
                return Note(fact, "Ask for less in $min_length or $include.")
            count = int(best.counts[0])
        if count < (self.min_count or 1):
            hint = advice.best_support(count, self.data.total)
            return Note("No itemset is frequent enough: $hint.", hint=hint)
        fact = f"Every {self.kind} set has more than {self.max_length} items."
        return Note(fact, "Raise $max_length, or use $frequent.", frequent=Call(kind="frequent"))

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

    def _constrained(self, sets: Itemsets, plan: Plan) -> Itemsets:
        """For the ways of mining that cannot push the constraints into their search."""
        return kinds.constrained(sets, plan.required, self.min_length, self.max_length)

    def _cut(self, sets: Itemsets) -> Itemsets:
        return sets if self.top is None else TopK(self.top, "count", sets, Budget()).result()

    def _top_k(self, plan: Plan, top: int, resources: Resources) -> Itemsets:
        plan, search = replace(plan, is_for_best=True, quota=top), search_in(self.data, resources)
        best = TopK(top, "count", itemsets_of(plan.scope, search.all([])), resources.budget)

        def consider(found: Found) -> None:
            sets = best.contenders(itemsets_of(plan.scope, found))
            best.offer(kinds.counted_generators(sets, plan.scope) if plan.generators_only else sets)
            if last := best.last:
                plan.cutoff.count_and_length = int(last.counts[0]), len(last.sets.items)

        search.feed(plan, consider)
        return best.result()


@dataclass(frozen=True, eq=False, kw_only=True)
class AprioriItemsetQuery(ItemsetQuery):
    """Answered level by level. It finds all, and only then cuts to the `top`."""

    trace: Callable[[str], None] | None = None

    def ways_out(self) -> dict[str, object]:
        return {name: value for name, value in super().ways_out().items() if name != "top"}

    def for_hints(self) -> ItemsetQuery:
        return ItemsetQuery(**{name: one for name, one in vars(self).items() if name != "trace"})

    def whole(self, resources: Resources) -> Itemsets:
        return self._cut(collect(self._levels(resources), resources))

    def batches(self, resources: Resources) -> Iterator[Itemsets]:
        return iter([self.whole(resources)]) if self.top else self._levels(resources)

    def _levels(self, resources: Resources) -> Iterator[Itemsets]:
        # Whether a set is closed or maximal shows on the level above it.
        longest = self.max_length + (self.kind in ("closed", "maximal") and not self.within_length)
        plan = self.plan()
        found = levels(plan.scope, plan.min_count, longest, resources, trace=self.trace)
        return (self._constrained(one, plan) for one in kinds.by_level(found, self.kind, resources))


def itemsets_of(scope: Scope, found: Found) -> Itemsets:
    return Itemsets(scope.origin, found.sets, found.counts)
