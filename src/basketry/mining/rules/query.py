"""Association rules.

Eclat finds rules with one item as their consequent directly: its sets are the antecedents, and it
counts the consequents in their rows. Longer ones, and Apriori's, are derived from frequent sets.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.limits import NEVER
from basketry.common.notes import Note, joined
from basketry.data.levels.hierarchy import ALL, above, ancestors_among, level_of
from basketry.data.rows import lengths_of
from basketry.judging.deriving import RuleLimits, above_floors, derive_rules
from basketry.judging.redundancy import SimplerRules
from basketry.kernels.arrays import Rows, pooled
from basketry.kernels.eclat.targets import FREQUENT, RULES
from basketry.kernels.indexes.rows import describe_consequents
from basketry.mining.apriori.levels import levels
from basketry.mining.eclat.count_by_length import count_by_length
from basketry.mining.eclat.output import Found
from basketry.mining.eclat.plan import Cutoff, Plan
from basketry.mining.eclat.search import search_in
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query, collect
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.framework.thresholds import least_count, names_of
from basketry.mining.framework.top_k import TopK
from basketry.mining.itemsets.query import itemsets_of
from basketry.patterns.selection import holds_all
from basketry.results import Itemsets, Rules

_IN_THE_SEARCH = ("confidence", "lift")
"""The floors that Eclat checks itself. Any other is applied to what it finds."""
_POSITIVE = 5e-324
"""The least float above 0, since the kernel's thresholds are inclusive."""
_SAFETY = 1 - 1e-9
"""Bounds from floating point are loosened by this, so that rounding never loses a tie."""


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleQuery(Query[Rules]):
    limits: RuleLimits
    """In the data's codes."""
    support_of: str = "rule"
    by: str = "leverage"
    redundant: bool = True

    def settings(self) -> dict[str, object]:
        sides = {"antecedent": self.limits.antecedent, "consequent": self.limits.consequent}
        listed = {side: None if on.all() else names_of(self.data, on) for side, on in sides.items()}
        own = {"by": self.by if self.top else None, "redundant": self.redundant}
        return super().settings() | own | listed | {"min_confidence": self.limits.min_confidence}

    def ways_out(self) -> dict[str, object]:
        is_lax = self.limits.min_confidence < 0.9
        return super().ways_out() | ({"min_confidence": 0.9} if is_lax else {})

    def whole(self, resources: Resources) -> Rules:
        scope = self.scope()
        if self.top is not None:
            return self._top_k(scope, self.top, resources)
        if self._is_direct and self.redundant:
            found = search_in(self.data, resources).all(self.plans(scope))
            return rules_of(scope, found, self.limits.floors)
        return collect(self._batches(scope, resources), resources)

    def batches(self, resources: Resources) -> Iterator[Rules]:
        return super().batches(resources) if self.top else self._batches(self.scope(), resources)

    def why_empty(self, resources: Resources) -> str:
        # Where the limits admit every simpler rule, a redundant one cannot be all that there is.
        hides_ancestors = self._has_ancestors and not self.limits.antecedent.all()
        admits_simpler = self.min_length <= 2 and not (self.included.any() or hides_ancestors)
        limits = replace(self.limits, max_consequent=1)
        plain = replace(self, redundant=self.redundant or admits_simpler, limits=limits)
        if not plain.redundant and plain.best(resources, redundant=True, by="support"):
            return Note(
                "No rule that meets the thresholds is more confident than every simpler one, "
                "so $hint.",
                hint=advice.gives_something(redundant=True),
            )
        if hints := list(plain._looser_thresholds(resources)):
            return Note("No rule meets the thresholds: $hints.", hints=joined(hints, "; or "))
        loosest = replace(plain, limits=replace(limits, floors={}), support_of="rule")
        if best := loosest.best(resources, min_count=1, by="support"):
            failure = (
                "meets the thresholds"
                if self.min_count
                else "has a lift above 1 and meets the limits"
            )
            among = (
                f"With no least {' or '.join(limits.floors)}"
                if limits.floors
                else "Among all rules"
            )
            hint = advice.best_support(int(best.counts[0]), self.data.total)
            return Note(f"No rule {failure}.", f"{among}, $hint.", hint=hint)
        within = replace(loosest.limits, categories=None)
        if limits.categories is not None and loosest.best(
            resources, min_count=1, by="support", limits=within
        ):
            return Note("A quick look found only rules within one category.", "Leave out $across.")
        return Note(
            "A quick look at lower thresholds found no rule within the limits either.",
            "Check that the baskets hold several items, and ask for less in $min_length or the "
            "constraints.",
        )

    def _looser_thresholds(self, resources: Resources) -> Iterator[Note]:
        """A hint for each threshold that gives something when it alone is lowered."""
        if (self.min_count or 1) > 1 and (
            best := self.best(resources, min_count=1, by="support", support_of="rule")
        ):
            hint = advice.best_support(int(best.counts[0]), self.data.total)
            yield Note("with the other limits, $hint", hint=hint)
        for measure, least in sorted(self.limits.floors.items()):
            best = self.best(resources, by=measure, limits=self.limits.with_floors(**{measure: 0}))
            if best and (value := advice.round_down(best.measure(measure)[0])) < least:
                yield advice.gives_something(**{f"min_{measure}": value})

    @property
    def _is_direct(self) -> bool:
        return self.limits.max_consequent == 1

    @property
    def _has_ancestors(self) -> bool:
        return level_of(self.data.catalogue) == ALL

    @property
    def _floor(self) -> int:
        """The least count of a whole rule."""
        count = self.min_count or 1
        return (
            count if self.support_of == "rule" else least_count(self.limits.min_confidence, count)
        )

    @property
    def _antecedent_floor(self) -> int:
        return (self.min_count or 1) if self.support_of == "antecedent" else 0

    def scope(self) -> Scope:
        is_allowed = self.usable & (self.limits.antecedent | self.limits.consequent)
        chosen = (is_allowed & (self.data.counts >= self._floor)) | self.included
        if self._has_ancestors:  # They make simpler rules, even where neither side allows them.
            chosen |= self.usable & above(
                ancestors_among(self.data.names, self.data.catalogue), chosen
            )
        return Scope.of(self.data, chosen)

    def plans(self, scope: Scope) -> Iterator[Plan]:
        """One search with all included items in the antecedent, one with each as consequent."""
        included, limits = scope.positions(self.included), self.limits.among(scope.codes)
        for last in (None, *included):
            required = tuple(item for item in included if item != last)
            is_meant = (
                ~self.included[scope.codes] if last is None else np.arange(len(scope.codes)) == last
            )
            consequents = limits.consequent & is_meant
            if consequents.any() and limits.antecedent[list(required)].all():
                yield Plan(
                    scope,
                    RULES,
                    self.min_count or 1,
                    self.min_length - 1,
                    self.max_length - 1,
                    required=required,
                    allowed=limits.antecedent & ~(consequents & (consequents.sum() == 1)),
                    generators_only=not self.redundant,
                    consequent_floors=np.where(consequents, self._floor, NEVER),
                    categories=limits.categories,
                    min_confidence=limits.min_confidence,
                    min_lift=limits.floors.get("lift", 0.0),
                )

    def _batches(self, scope: Scope, resources: Resources) -> Iterator[Rules]:
        search = search_in(self.data, resources)
        yield rules_of(scope, search.all([]))
        direct = (
            rules_of(scope, one, self.limits.floors)
            for plan in self.plans(scope)
            for one in search.batches(plan)
        )
        for rules in direct if self._is_direct else self._derived(scope, resources):
            yield self._pruned(rules, scope)

    def _pruned(self, rules: Rules, scope: Scope) -> Rules:
        if self.redundant:
            return rules
        simpler = SimplerRules(scope.recounter, self.min_length, scope.ancestors)
        return rules.where(~simpler.beat(rules))

    def _derived(self, scope: Scope, resources: Resources, floor: int = 1) -> Iterator[Rules]:
        sets = self._frequent_sets(scope, max(floor, self._floor), resources.afresh())
        limits = self.limits.among(scope.codes).with_floors(antecedent_count=self._antecedent_floor)
        batches = derive_rules(sets, replace(limits, min_length=self.min_length), resources.threads)
        return map(Rules.of, resources.timed(batches))

    def _frequent_sets(self, scope: Scope, floor: int, resources: Resources) -> Itemsets:
        longest = self.max_length
        if (
            self._antecedent_floor > floor
        ):  # The sets may be rare, but only a frequent part is long.
            lengths = count_by_length(scope, [self._antecedent_floor], longest, resources)[0]
            longest = min(longest, int(np.count_nonzero(lengths)) + self.limits.max_consequent)
        plan = Plan(
            scope, FREQUENT, floor, max_length=longest, required=scope.positions(self.included)
        )
        return itemsets_of(scope, search_in(self.data, resources).all([plan]))

    def _top_k(self, scope: Scope, top: int, resources: Resources) -> Rules:
        search, has_bound = search_in(self.data, resources), self.by in ("support", "leverage")
        best = TopK(top, self.by, rules_of(scope, search.all([])), resources.budget)
        cutoff = Cutoff(leverage=_POSITIVE if self.min_count is None else -np.inf)

        def consider(rules: Rules) -> None:
            best.offer(self._pruned(best.contenders(rules), scope))
            if best.last and has_bound:
                _raise_cutoff(cutoff, best.last, self.by)

        # A family's sets tie, unless some are dropped as redundant.
        quota = top if self.redundant else NEVER
        for plan in self.plans(scope):
            plan = replace(plan, is_for_best=True, cutoff=cutoff, quota=quota)
            for part in _by_length(plan) if has_bound else [plan]:
                search.feed(
                    part, lambda found: consider(rules_of(scope, found, self.limits.floors))
                )
        for rules in () if self._is_direct else self._derived(scope, resources, cutoff.count):
            is_above = (self.min_count is not None) | (rules.measure("leverage") > 0)
            consider(rules.where(is_above & (lengths_of(rules.consequents) > 1)))
        return best.result()


@dataclass(frozen=True, eq=False, kw_only=True)
class AprioriRuleQuery(RuleQuery):
    """Derives every rule from the levels, and only then cuts to the `top`."""

    top_saves_memory = False

    @property
    def _is_direct(self) -> bool:
        return False

    def for_hints(self) -> RuleQuery:
        return RuleQuery(**vars(self))

    def _frequent_sets(self, scope: Scope, floor: int, resources: Resources) -> Itemsets:
        body = self._antecedent_floor if self.limits.max_consequent == 1 else 0
        found = levels(
            scope, floor, self.max_length, resources, min_body_count=body, ancestors=scope.ancestors
        )
        return collect(found, resources)

    def _derived(self, scope: Scope, resources: Resources, floor: int = 1) -> Iterator[Rules]:
        included = scope.positions(self.included)
        for rules in super()._derived(scope, resources, floor):
            yield rules.where(holds_all(rules, rules.sides, included)) if included else rules

    def _top_k(self, scope: Scope, top: int, resources: Resources) -> Rules:
        best = TopK(
            top, self.by, next(batches := self._batches(scope, resources)), resources.budget
        )
        for rules in batches:
            best.offer(rules)
        return best.result()


def _by_length(plan: Plan) -> Iterator[Plan]:
    """Short rules first: they are few, and raise the cutoff before the long ones are sought."""
    shortest = plan.min_length
    for longest in (1, 2, NEVER):
        if shortest <= min(longest, plan.max_length):
            yield replace(plan, min_length=shortest, max_length=min(longest, plan.max_length))
            shortest = longest + 1


def _raise_cutoff(cutoff: Cutoff, last: Rules, by: str) -> None:
    if by == "support":
        cutoff.count_and_length = int(last.counts[0]), NEVER
    elif (leverage := float(last.measure("leverage")[0])) > 0:
        cutoff.leverage = leverage * _SAFETY
        cutoff.count_and_length = int(cutoff.leverage * last.origin.transactions), NEVER


def rules_of(scope: Scope, found: Found, floors: Mapping[str, float] | None = None) -> Rules:
    right = Rows(pooled(len(found.consequents) + 1, np.int64), found.consequents)
    right_counts = pooled(len(found.consequents), np.int64)
    describe_consequents(scope.counts, right, right_counts)
    tallies = found.counts, found.antecedent_counts, right_counts
    rules = Rules(scope.origin, found.sets, right, *tallies)
    return above_floors(rules, floors or {}, met=_IN_THE_SEARCH)
