"""Association rules.

The search finds rules with one head directly: its sets are the antecedents, and it counts the heads
in their rows. Rules with longer consequents, and Apriori's, are derived from frequent sets.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.errors import option, spell
from basketry.common.limits import NEVER
from basketry.data import Transactions
from basketry.data.rows import lengths_of
from basketry.data.selection import holding
from basketry.kernels.arrays import Flags, Rows, pooled
from basketry.kernels.eclat.targets import FREQUENT, RULES
from basketry.kernels.indexes.rows import describe_consequents
from basketry.mining.apriori.levels import levels
from basketry.mining.eclat.count_by_length import count_by_length
from basketry.mining.eclat.output import Found
from basketry.mining.eclat.plan import Cutoff, Plan, Scope
from basketry.mining.eclat.search import search_all, search_for_best, search_in_batches
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query, collect
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.top_k import TopK
from basketry.mining.itemsets.query import itemsets_of
from basketry.mining.options import least_count
from basketry.mining.redundancy import RedundancyJudge
from basketry.results import Rules
from basketry.results.deriving import derive_rules
from basketry.results.filtering import holds_all

_POSITIVE = 5e-324
"""The least float above 0, since the kernel's thresholds are inclusive."""
_SAFETY = 1 - 1e-9
"""Bounds from floating point are loosened by this, so that rounding never loses a tie."""


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleQuery(Query[Rules]):
    antecedent: Flags
    consequent: Flags
    min_confidence: float = 0.0
    min_lift: float = 0.0
    support_of: str = "rule"
    max_consequent: int = 1
    by: str = "leverage"
    redundant: bool = True

    def ways_out(self) -> dict[str, object]:
        return super().ways_out() | ({"min_confidence": 0.9} if self.min_confidence < 0.9 else {})

    def whole(self, resources: Resources) -> Rules:
        if self.top is not None:
            return self._best(self.top, resources)
        if self._is_direct and self.redundant:
            scope = self.scope()
            return rules_of(scope, search_all(self.plans(scope), resources))
        return collect(self.batches(resources), resources)

    def batches(self, resources: Resources) -> Iterator[Rules]:
        if self.top is not None:
            yield self.whole(resources)
            return
        scope = self.scope()
        judge = self._judge(scope)
        found = (
            self._direct(scope, resources) if self._is_direct else self._derived(scope, resources)
        )
        is_empty = True
        for rules in found:
            is_empty = False
            yield judge.keep(rules) if judge else rules
        if is_empty:
            yield rules_of(scope, search_all([], resources))

    def why_empty(self, resources: Resources) -> str:
        # Where the limits admit every simpler rule, a redundant one cannot be all that there is.
        admits_simpler = self.min_length <= 2 and not self.included.any()
        plain = replace(self, redundant=self.redundant or admits_simpler, max_consequent=1)
        if not plain.redundant and advice.best_of(plain, resources, redundant=True, by="support"):
            return (
                "No rule that meets the thresholds is more confident than every simpler one, "
                f"so {spell(redundant=True)} gives something."
            )
        if hints := list(plain._looser_thresholds(resources)):
            return f"No rule meets the thresholds: {'; or '.join(hints)}."
        loosest = replace(plain, min_confidence=0.0, min_lift=0.0, support_of="rule")
        if best := advice.best_of(loosest, resources, min_count=1, by="support"):
            is_open, is_plain = self.min_count is None, not (self.min_confidence or self.min_lift)
            failure = (
                "has a lift above 1 and meets the limits" if is_open else "meets the thresholds"
            )
            among = "Among all rules" if is_plain else "With no least confidence or lift"
            return f"No rule {failure}. {among}, {advice.best_support(int(best.counts[0]), self)}."
        return (
            "A quick look at lower thresholds found no rule within the limits either. "
            "Check that the baskets hold several items, "
            f"and ask for less in {option('min_length')} or the constraints."
        )

    def _looser_thresholds(self, resources: Resources) -> Iterator[str]:
        """A hint for each threshold that gives something when it alone is lowered."""
        if (self.min_count or 1) > 1 and (
            best := advice.best_of(self, resources, min_count=1, by="support", support_of="rule")
        ):
            yield f"with the other limits, {advice.best_support(int(best.counts[0]), self)}"
        for measure, least in (("confidence", self.min_confidence), ("lift", self.min_lift)):
            name = f"min_{measure}"
            if least and (best := advice.best_of(self, resources, by=measure, **{name: 0.0})):
                value = advice.round_down(best.measure(measure)[0])
                if value < least:
                    yield f"{spell(**{name: value})} gives something"

    @property
    def _is_direct(self) -> bool:
        return self.max_consequent == 1 and self.algorithm != "apriori"

    @property
    def _floor(self) -> int:
        """The least count of a whole rule."""
        min_count = self.min_count or 1
        return (
            min_count if self.support_of == "rule" else least_count(self.min_confidence, min_count)
        )

    def scope(self) -> Scope:
        chosen = (
            self.usable & (self.antecedent | self.consequent) & (self.data.counts >= self._floor)
        )
        return Scope.of(self.data, chosen | self.included)

    def _judge(self, scope: Scope) -> RedundancyJudge | None:
        return None if self.redundant else RedundancyJudge(scope, min(self.min_length - 1, 1))

    def _direct(self, scope: Scope, resources: Resources) -> Iterator[Rules]:
        for plan in self.plans(scope):
            yield from (rules_of(scope, found) for found in search_in_batches(plan, resources))

    def plans(self, scope: Scope) -> Iterator[Plan]:
        """A search with all included items in the antecedent, and one with each as the head."""
        included = scope.positions(self.included)
        antecedent, consequent = self.antecedent[scope.codes], self.consequent[scope.codes]
        for head in (None, *included):
            required = tuple(item for item in included if item != head)
            heads = consequent & ~self.included[scope.codes]
            allowed = antecedent.copy()
            if head is not None:
                heads = consequent & (np.arange(len(heads)) == head)
            if not heads.any() or not antecedent[list(required)].all():
                continue
            if heads.sum() == 1:
                allowed &= ~heads
            if (
                isinstance(scope.data, Transactions)
                and scope.counts[heads].sum() < scope.data.total
            ):
                near_heads = holding(scope.data, scope.codes[heads], every=False)
                allowed &= near_heads.counts[scope.codes] >= self._floor
            yield Plan(
                scope,
                RULES,
                self.min_count or 1,
                self.min_length - 1,
                self.max_length - 1,
                required=required,
                allowed=allowed,
                generators_only=not self.redundant,
                consequent_floors=np.where(heads, self._floor, NEVER),
                min_confidence=self.min_confidence,
                min_lift=self.min_lift,
            )

    def _derived(self, scope: Scope, resources: Resources, floor: int = 1) -> Iterator[Rules]:
        floor, included = max(floor, self._floor), scope.positions(self.included)
        body_count = (self.min_count or 1) if self.support_of == "antecedent" else 0
        search = replace(resources, budget=resources.budget.afresh())
        if self.algorithm == "apriori":
            one_head = body_count if self.max_consequent == 1 else 0
            found = levels(scope, floor, self.max_length, search, min_body_count=one_head)
            sets = collect(found, search)
        else:
            longest = self.max_length
            if body_count > floor:  # The sets may be rare, but only a frequent part is long.
                bodies = count_by_length(scope, [body_count], longest, resources)[0]
                longest = min(longest, int(np.count_nonzero(bodies)) + self.max_consequent)
            plan = Plan(scope, FREQUENT, floor, max_length=longest, required=included)
            sets = itemsets_of(scope, search_all([plan], search))
        for rules in derive_rules(
            sets,
            min_confidence=self.min_confidence,
            min_lift=self.min_lift,
            min_antecedent_count=body_count,
            min_length=self.min_length,
            max_consequent=self.max_consequent,
            antecedent=self.antecedent[scope.codes],
            consequent=self.consequent[scope.codes],
            threads=resources.threads,
        ):
            resources.check_time()
            yield _holding_all(rules, included) if self.algorithm == "apriori" else rules

    def _best(self, top: int, resources: Resources) -> Rules:
        scope = self.scope()
        best = TopK(top, self.by, rules_of(scope, search_all([], resources)), resources.budget)
        judge = self._judge(scope)
        cutoff = Cutoff(leverage=_POSITIVE if self.min_count is None else -np.inf)

        def consider(rules: Rules) -> None:
            rules = best.contenders(rules)
            best.offer(judge.keep(rules) if judge else rules)
            if best.last and self.by in ("support", "leverage"):
                _raise_cutoff(cutoff, best.last, self.by)

        if self.algorithm != "apriori":
            for plan in self.plans(scope):
                # A family's sets tie, unless some are dropped as redundant.
                quota = top if self.redundant else NEVER
                plan = replace(plan, is_for_best=True, cutoff=cutoff, quota=quota)
                for part in _by_length(plan) if self.by in ("support", "leverage") else [plan]:
                    search_for_best(part, resources, lambda found: consider(rules_of(scope, found)))
        if not self._is_direct:
            for rules in self._derived(scope, resources, cutoff.count):
                is_new = (self.algorithm == "apriori") | (lengths_of(rules.consequents) > 1)
                is_new &= (self.min_count is not None) | (rules.measure("leverage") > 0)
                consider(rules.where(is_new))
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


def rules_of(scope: Scope, found: Found) -> Rules:
    heads = Rows(pooled(len(found.consequents) + 1, np.int64), found.consequents)
    head_counts = pooled(len(found.consequents), np.int64)
    describe_consequents(scope.counts, heads, head_counts)
    return Rules(
        scope.origin, found.sets, heads, found.counts, found.antecedent_counts, head_counts
    )


def _holding_all(rules: Rules, items: tuple[int, ...]) -> Rules:
    return rules.where(holds_all(rules, rules.sides, items)) if items else rules
