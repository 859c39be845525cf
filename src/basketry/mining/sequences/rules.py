"""Sequence rules: each is a pattern that ends in an event of one item."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.notes import Note
from basketry.data.rows import flagged_in, lengths_of, offsets_of, rows_of_matrix
from basketry.data.sequences.searcher import Found
from basketry.data.sequences.tokens import last_items, last_preceded_by, without_last
from basketry.kernels.arrays import Flags
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.thresholds import names_of
from basketry.mining.sequences.plan import Plan
from basketry.mining.sequences.prefixspan import Cutoff
from basketry.mining.sequences.query import SequenceQuery
from basketry.results.sequences.rules import SequenceRules


@dataclass(frozen=True, eq=False, kw_only=True)
class SequenceRuleQuery(SequenceQuery[SequenceRules]):
    consequent: Flags
    floors: Mapping[str, float]
    """By measure."""
    repeats: bool

    def settings(self) -> dict[str, object]:
        listed = None if self.consequent.all() else names_of(self.data, self.consequent)
        own = {"by": self.by if self.top else None, "repeats": self.repeats, "consequent": listed}
        return super().settings() | own

    def plan(self) -> Plan:
        scope, data = self.scope(self.min_count or 1), self.data
        is_useful = self.may_hold_results() & (flagged_in(data.held[0], self.consequent) > 0)
        if 2 * is_useful.sum() < len(data):  # Worth counting the antecedents apart.
            data = data.rows_at(np.flatnonzero(is_useful))
        is_wanted = np.zeros(2 * len(scope.names), bool)
        is_wanted[STARTS_EVENT::2] = self.consequent[scope.codes]
        limits = self.min_count or 1, self.min_length, self.max_length
        return Plan(scope, data, self.gaps, "frequent", *limits, is_wanted)

    def results_of(self, plan: Plan, found: Found) -> SequenceRules:
        items = last_items(found.rows)
        sides = without_last(found.rows), rows_of_matrix(items[:, None])
        tallies = found.counts, found.parent_counts, plan.scope.counts[items]
        rules = SequenceRules(plan.scope.origin, *sides, *tallies)
        if not self.repeats:
            offsets, tokens = rules.antecedents
            is_repeat = tokens >> 1 == items.repeat(lengths_of(rules.antecedents))
            rules = rules.where(np.diff(offsets_of(is_repeat)[offsets]) == 0)
        if plan.data is not self.data:
            counts = plan.whole_index.count(rules.antecedents, threads=1)
            rules = replace(rules, antecedent_counts=counts)
        for name, floor in self.floors.items():
            rules = rules.where(rules[name] >= floor)
        return rules

    def finished(self, plan: Plan, result: SequenceRules, resources: Resources) -> SequenceRules:
        swapped = last_preceded_by(result.antecedents, result.consequents.items)
        return replace(
            result, extra={"reverse_count": plan.index.count(swapped, resources.threads)}
        )

    def cutoff_at(self, last: SequenceRules) -> Cutoff | None:
        count, total = int(last.counts[0]), self.data.total
        if self.by == "support":
            return Cutoff(count, last.wholes.items)
        if self.by != "leverage" or (excess := int(last.contingency.excess[0])) <= 0:
            return None
        # A rule with the count c has an excess of at most c (n - c), as both sides have c or more.
        least = bisect_left(range(total // 2 + 1), excess, key=lambda c: c * (total - c))
        is_tight = count == least and count * (total - count) == excess
        return Cutoff(least, last.wholes.items) if is_tight else Cutoff(least)

    def why_empty(self, resources: Resources) -> str:
        if np.diff(self.data.offsets).max() < 2:
            return "No sequence has two events, so nothing follows anything."
        for measure, least in self.floors.items():
            best = self.best(resources, by=measure, floors={**self.floors, measure: 0})
            if best and (value := advice.round_down(best[measure][0])) < least:
                hint = advice.gives_something(**{f"min_{measure}": value})
                return Note("No rule meets the thresholds: $hint.", hint=hint)
        if best := self.best(resources, min_count=None, by="support", floors={}):
            hint = advice.best_support(int(best.counts[0]), self.data.total)
            return Note("No rule meets the thresholds.", "Among all rules, $hint.", hint=hint)
        if not self.repeats and self.best(resources, min_count=None, by="support", repeats=True):
            hint = advice.gives_something(repeats=True)
            return Note("Items only follow themselves, so $hint.", hint=hint)
        return Note(
            "A quick look at lower thresholds found no rule within the limits either.",
            "Ask for less in $min_length, the gaps or the other constraints.",
        )
