"""Itemsets with their counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basketry.common.errors import InputError, counted
from basketry.common.memory import Budget
from basketry.judging.categories import at_level_of
from basketry.judging.deriving import RuleLimits, collect, derive_rules
from basketry.judging.recount import Recounter, dataset_of
from basketry.judging.redundancy import min_length_of
from basketry.options.mining import RuleFilters
from basketry.patterns.selection import flags_in
from basketry.patterns.tables import ItemsetTable
from basketry.results.patterns import Patterns
from basketry.results.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets(ItemsetTable, Patterns):
    """Itemsets, with the columns `items`, `count` and `support`."""

    tie_breaker, shown_too, coloured_by = "count", "length", "length"

    @property
    def usual_order(self) -> str:
        return next((name for name in ("utility", "confidence") if name in self.extra), "support")

    def rules(
        self,
        min_confidence: float = 0.0,
        *,
        data: Any = None,
        threads: int | None = None,
        max_memory: int | str | None = None,
        **filters: Any,
    ) -> Rules:
        """The rules whose two sides make up one of these sets.

        `filters` are those of `mine_rules`: `min_lift`, `min_length`, `max_consequent`,
        `antecedent` and `consequent`. Subsets that are not among the sets are counted in the
        transactions. A loaded result no longer has those, so give them as `data`.
        """
        asked, budget = RuleFilters(min_confidence=min_confidence, **filters), Budget(max_memory)
        sets = self if data is None else self._with_source(data)
        limits = RuleLimits.of(asked, lambda items: flags_in(sets.origin, items))
        parts_pass = limits.floors.keys() <= {"confidence"} and asked.antecedent is None
        rules = Rules.of(collect(derive_rules(sets, limits, threads), budget, parts_pass))
        notes = [f"Derived from {counted(len(self), *self.noun)}."]
        if not len(rules):
            notes.append(sets._why_no_rules(limits))
        hidden = min_length_of(self.origin)  # Rules are no shorter than their itemsets.
        shortest = max(hidden, limits.min_length) if hidden > 2 else limits.min_length
        settings = {**self.origin.settings, **vars(asked), "min_length": shortest}
        return rules.described(*notes, settings=settings)

    def _with_source(self, data: Any) -> "Itemsets":
        source, origin = at_level_of(self.origin, dataset_of(data)), self.origin
        counts = Recounter.by_name(source, origin.names).count(self.sets)
        if source.total != origin.transactions or not np.array_equal(counts, self.counts):
            raise InputError(
                "The itemsets were not mined from this data, as their counts in it differ. "
                "Pass the same transactions, read with the same options."
            )
        return self.described(source=source)

    def _why_no_rules(self, limits: RuleLimits) -> str:
        found = derive_rules(self, replace(limits, floors={}, max_consequent=1))
        bests = [(batch["confidence"].max(), batch["lift"].max()) for batch in filter(len, found)]
        if not bests:
            return "No itemset is long enough, or has the items, to make such a rule."
        confidence, lift = np.max(bests, axis=0)
        return f"No rule passes. The best confidence is {confidence}, and the best lift {lift}."
