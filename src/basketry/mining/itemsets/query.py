"""Frequent, closed, maximal and generator sets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from basketry.common.limits import NEVER
from basketry.common.memory import Budget
from basketry.common.notes import Call, Note
from basketry.data import Transactions
from basketry.data.levels.hierarchy import ALL, below, level_of, without_ancestors
from basketry.data.rows import lengths_of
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
from basketry.patterns.selection import holds_all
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
            rows = kinds.maximal_rows(plan.scope, resources)
            return self._cut(self._constrained(rows, plan.scope))
        if self.top is not None:
            return self._top_k(plan, self.top, resources)
        if self.kind == "generators":
            found = itemsets_of(plan.scope, search.all([replace(plan, min_length=1)]))
            return self._constrained(kinds.generators_among(found, plan, resources), plan.scope)
        return self.results_of(plan.scope, search.all([plan]))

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
                yield self.results_of(plan.scope, found)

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
        if self._holds_ancestors and (self.min_length > 1 or self.included.any()):
            fact = f"No {self.kind} set is within the limits, once implied categories are left out."
            return Note(fact, "Use $frequent.", frequent=Call(kind="frequent"))
        fact = f"Every {self.kind} set has more than {self.max_length} items."
        return Note(fact, "Raise $max_length, or use $frequent.", frequent=Call(kind="frequent"))

    def plan(self) -> Plan:
        min_count = self.min_count or self.sure_count(self.kind)
        scope = Scope.of(self.data, (self.usable & (self.data.counts >= min_count)) | self.included)
        required = scope.positions(self.included)
        return Plan(
            scope,
            KINDS[self.kind],
            min_count,
            self.min_length,
            self._searched_length(self.max_length),
            required=required,
            # A category is not shown beside an item within it.
            allowed=~below(scope.ancestors, required) if self._holds_ancestors else None,
            generators_only=self.kind == "generators",
        )

    def results_of(self, scope: Scope, found: Found) -> Itemsets:
        sets = itemsets_of(scope, found)
        return self._constrained(sets, scope) if self._holds_ancestors else sets

    @property
    def _holds_ancestors(self) -> bool:
        """Whether sets are judged with the categories that they imply, and only shown without.

        So {milk} is a superset of {dairy}, and the usual tests of closed and maximal sets apply.
        """
        return self.kind in ("closed", "maximal") and level_of(self.data.catalogue) == ALL

    def _searched_length(self, length: int) -> int:
        """The most items that a result of this length can have during the search."""
        levels = len(self.data.catalogue.levels) * self._holds_ancestors
        return min(length * (1 + levels), NEVER)

    def _wants_rows(self, min_count: int | None) -> bool:
        """Whether the result is just some of the transactions, which needs no search."""
        return self.kind == "maximal" and min_count == 1 and isinstance(self.data, Transactions)

    def _constrained(self, sets: Itemsets, scope: Scope) -> Itemsets:
        """For the ways of mining that cannot push the constraints into their search."""
        if self._holds_ancestors:
            sets = replace(sets, sets=without_ancestors(sets.sets, scope.ancestors))
        lengths = lengths_of(sets.sets)
        is_kept = (lengths >= self.min_length) & (lengths <= self.max_length)
        if required := scope.positions(self.included):
            is_kept &= holds_all(sets, sets.sides, required)
        return sets.where(is_kept)

    def _cut(self, sets: Itemsets) -> Itemsets:
        return sets if self.top is None else TopK(self.top, "count", sets, Budget()).result()

    def _top_k(self, plan: Plan, top: int, resources: Resources) -> Itemsets:
        plan, search = replace(plan, is_for_best=True, quota=top), search_in(self.data, resources)
        best = TopK(top, "count", itemsets_of(plan.scope, search.all([])), resources.budget)

        def consider(found: Found) -> None:
            sets = best.contenders(self.results_of(plan.scope, found))
            best.offer(kinds.counted_generators(sets, plan.scope) if plan.generators_only else sets)
            if last := best.last:
                longest = self._searched_length(len(last.sets.items))
                plan.cutoff.count_and_length = int(last.counts[0]), longest

        search.feed(plan, consider)
        return best.result()


@dataclass(frozen=True, eq=False, kw_only=True)
class AprioriItemsetQuery(ItemsetQuery):
    """Answered level by level. It finds all, and only then cuts to the `top`."""

    trace: Callable[[str], None] | None = None
    top_saves_memory = False

    def for_hints(self) -> ItemsetQuery:
        return ItemsetQuery(**{name: one for name, one in vars(self).items() if name != "trace"})

    def whole(self, resources: Resources) -> Itemsets:
        return self._cut(collect(self._levels(resources), resources))

    def batches(self, resources: Resources) -> Iterator[Itemsets]:
        return iter([self.whole(resources)]) if self.top else self._levels(resources)

    def _levels(self, resources: Resources) -> Iterator[Itemsets]:
        # Whether a set is closed or maximal shows on the level above it.
        plan = self.plan()
        longest = plan.max_length + (self.kind in ("closed", "maximal") and not self.within_length)
        of_kind = kinds.by_level(self._frequent(plan, longest, resources), self.kind, resources)
        return (self._constrained(one, plan.scope) for one in of_kind)

    def _frequent(self, plan: Plan, longest: int, resources: Resources) -> Iterator[Itemsets]:
        scope, count = plan.scope, plan.min_count
        return levels(scope, count, longest, resources, ancestors=plan.ancestors, trace=self.trace)


def itemsets_of(scope: Scope, found: Found) -> Itemsets:
    return Itemsets(scope.origin, found.sets, found.counts)
