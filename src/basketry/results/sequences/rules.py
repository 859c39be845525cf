"""Rules about what comes next."""

from dataclasses import dataclass
from typing import Any, Self

from basketry.common.errors import InputError, phrase
from basketry.judging.sequences.recount import evaluate, mined_sequences
from basketry.judging.sequences.significance import order_matters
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

    def significant(
        self, alpha: float = 0.05, correction: str | None = None, *, data: Any = None
    ) -> Self:
        """The rules whose last two events come in that order too often for chance.

        Each sequence has one vote. Given times, the order must be more than follows from when each
        item sold, or from what first orders are like. A longer rule must beat its simpler ones.

        Args:
            alpha: The accepted chance of keeping any false rule; for `fdr`, their accepted share.
            correction: As for `Rules.significant`: `search`, `holm`, `bonferroni`, `fdr` or `none`.
                The default is `search`, or `holm` after `evaluate`.
            data: The sequences, if the rules no longer have them.
        """
        if (source := mined_sequences(self, data)) is None:
            raise InputError(
                "A test of order needs the rules' sequences, which a saved result leaves behind. "
                f"Give them {phrase('as_data')}."
            )
        correction = correction or ("holm" if self.is_evaluated else "search")
        kept, notes = order_matters(self, source, alpha, correction)
        return self.where(kept).described(*notes, source=source)

    def evaluate(self, other_data: Any, *, threads: int | None = None) -> Self:
        """The rules recounted on other sequences, under the same gaps. Old figures get `mined_`."""
        return self.of(evaluate(self, other_data, threads))

    def lasting_values(self) -> dict[str, Any]:
        """What a file keeps as `kept_values`, so that loaded rules can still recommend."""
        return dict(self.origin.kept_values)
