"""Sequential patterns with their counts."""

from dataclasses import dataclass

from basketry.patterns.sequences import SequenceTable
from basketry.results.patterns import Patterns


@dataclass(frozen=True, eq=False, repr=False)
class SequencePatterns(SequenceTable, Patterns):
    """Patterns, with the columns `sequence` (a list of events), `count` and `support`."""

    tie_breaker, shown_too, coloured_by = "count", "length", "length"

    @property
    def usual_order(self) -> str:
        return "support"
