"""Association rules with their counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from basketry.common.checks import whole_number
from basketry.judging import significance
from basketry.judging.evaluation import evaluate
from basketry.judging.redundancy import hides_simpler_rules, is_redundant
from basketry.kernels.arrays import Flags
from basketry.patterns.tables import RuleTable
from basketry.reading import read
from basketry.results.display.pairs import paired_preview
from basketry.results.display.preview import Preview
from basketry.results.hit_rate import hit_rate
from basketry.results.listings import HitRates, Recommendations
from basketry.results.patterns import Patterns
from basketry.results.recommender import Recommender


@dataclass(frozen=True, eq=False, repr=False)
class Rules(RuleTable, Patterns):
    """Association rules, each with three counts and the measures derived from them."""

    tie_breaker, shown_too, coloured_by = "confidence", "leverage", "lift"

    @property
    def usual_order(self) -> str:
        return str(self.origin.settings.get("by") or "leverage")

    def ties_items(self) -> Flags:
        return super().ties_items() & (self["leverage"] > 0)

    def significant(self, alpha: float = 0.05, correction: str | None = None) -> Self:
        """The rules whose sides meet too often for chance, by Fisher's one-sided test.

        Args:
            alpha: The accepted chance of keeping any false rule; for `fdr`, their accepted share.
            correction: `search` allows for every rule that mining could have found, and is the
                default. `holm`, `bonferroni` and `fdr` allow only for the rules at hand, which
                is right after `evaluate`, where `holm` is the default. `none` allows for nothing.
        """
        correction = correction or ("holm" if self.is_evaluated else "search")
        kept = significance.is_significant(self, alpha, correction)
        test = f"Fisher's test at {alpha}, {significance.CORRECTIONS[correction]},"
        advice = (
            significance.way_out(self, alpha, correction) if len(self) and not kept.any() else ""
        )
        return self.narrowed(kept, test, advice)

    def non_redundant(self) -> Self:
        """The rules that are more confident than every simpler one for their consequent."""
        is_partial = self.origin.source is None and hides_simpler_rules(self.origin)
        caveat = "Without their transactions, they were compared only with each other."
        return self.narrowed(~is_redundant(self), "Dropping redundant rules", caveat * is_partial)

    def evaluate(self, other_data: Any, *, threads: int | None = None) -> "Rules":
        """The rules recounted on held-out or later data. Old figures get the prefix `mined_`."""
        return Rules.of(evaluate(self, other_data, threads))

    def recommend(
        self, baskets: Any, k: int = 5, by: str = "confidence", *, threads: int | None = None
    ) -> Recommendations:
        """Up to `k` items that each basket lacks, each scored by the best rule that offers it.

        Ties go to the rule with the higher count, then the shorter antecedent, then by item name.
        The first call for each `by` builds an index, which later calls reuse.
        """
        return self._recommender(by).recommend(read(baskets), whole_number("k", k), threads)

    def hit_rate(
        self, held_out: Any, k: int = 5, by: str = "confidence", *, seed: int = 0
    ) -> HitRates:
        """How often an item hidden from each basket is among `k` recommended, or `k` popular."""
        return hit_rate(self, self._recommender(by), held_out, whole_number("k", k), seed)

    def _recommender(self, by: str) -> Recommender:
        if by not in self._recommenders:
            self._recommenders[by] = Recommender(self, by)
        return self._recommenders[by]

    @cached_property
    def _recommenders(self) -> dict[str, Recommender]:
        return {}

    def preview(self, rows: int) -> Preview:
        return paired_preview(self, rows)
