"""Rules about what comes next."""

from dataclasses import dataclass

from basketry.patterns.sequences import SequenceRuleTable
from basketry.results.patterns import Patterns


@dataclass(frozen=True, eq=False, repr=False)
class SequenceRules(SequenceRuleTable, Patterns):
    """Rules whose antecedent is a pattern, and whose consequent is one item in a later event.

    To the columns of `Rules` they add `reverse_count`: the count with the last two events swapped.
    """

    tie_breaker, shown_too, coloured_by = "confidence", "leverage", "lift"

    @property
    def usual_order(self) -> str:
        return str(self.origin.settings.get("by") or "leverage")
