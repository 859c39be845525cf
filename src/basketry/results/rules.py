"""Association rules with their counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from basketry.common.checks import several, whole_number
from basketry.common.errors import counted
from basketry.common.notes import Note
from basketry.data.vocabulary import as_item, codes_of, vocabulary_of
from basketry.judging import significance
from basketry.judging.adjusting import (
    ALL_EXPLAINED,
    SIZE_UNCHECKED,
    Given,
    adjustment_of,
    allowed_for,
    caveats_on,
    needed_adjustment,
    needs_data,
    notes_on,
)
from basketry.judging.evaluation import evaluate, with_data
from basketry.judging.fees import holding_fees
from basketry.judging.redundancy import hides_simpler_rules, is_redundant
from basketry.judging.value import OVERLAPPING, value_columns
from basketry.kernels.arrays import Flags
from basketry.measures.contingency import ratio
from basketry.options.mining import Items
from basketry.patterns.tables import RuleTable
from basketry.reading import read
from basketry.results.display.pairs import paired_preview
from basketry.results.display.preview import Preview
from basketry.results.listings import HitRates
from basketry.results.patterns import Patterns
from basketry.results.recommending.by_rules import RuleRanker
from basketry.results.recommending.hit_rate import hit_rate
from basketry.results.recommending.ranker import Recommendations

_INDEXES_KEPT = 4


@dataclass(frozen=True, eq=False, repr=False)
class Rules(RuleTable, Patterns):
    """Association rules, each with three counts and the measures derived from them."""

    tie_breaker, shown_too, coloured_by = "confidence", "leverage", "lift"

    @property
    def usual_order(self) -> str:
        if "extra_revenue" in self.extra:
            return "extra_revenue"
        return str(self.origin.settings.get("by") or "leverage")

    def ties_items(self) -> Flags:
        return super().ties_items() & (self["leverage"] > 0)

    def significant(
        self,
        alpha: float = 0.05,
        correction: str | None = None,
        given: Given = "size",
        *,
        data: Any = None,
    ) -> Self:
        """The rules whose sides meet too often for chance, even among baskets of like size.

        A rule must pass Fisher's one-sided test, and the test that `adjust` makes.

        Args:
            alpha: The accepted chance of keeping any false rule; for `fdr`, their accepted share.
            correction: `search` allows for every rule that mining could have found, and is the
                default. `holm`, `bonferroni` and `fdr` allow only for the rules at hand, which
                is right after `evaluate`, where `holm` is the default. `none` allows for nothing.
            given: Attributes to allow for beside size, such as `month`. None is Fisher's alone.
            data: The transactions, if the rules no longer have them.
        """
        correction = correction or ("holm" if self.is_evaluated else "search")
        rules = with_data(self, data)
        kept = significance.is_significant(rules, alpha, correction)
        test = f"Fisher's test at {alpha}, {significance.CORRECTIONS[correction]},"
        advice = (
            significance.way_out(rules, alpha, correction) if len(self) and not kept.any() else ""
        )
        passed = rules.narrowed(kept, test, advice)
        if given is None:
            return passed
        if (found := adjustment_of(rules, given)) is None:
            return passed.described(*[SIZE_UNCHECKED] * bool(passed))
        if not passed:
            return passed
        passed = passed.described(*caveats_on(given, found.has_size))
        if not (them := allowed_for(given, found.has_size)):
            return passed
        also = significance.is_significant(rules, alpha, correction, found.test.log_upper)[kept]
        step = Note("Allowing for $them", them=them)
        advice = "" if also.any() else ALL_EXPLAINED
        return passed.narrowed(also, step, advice)

    def adjust(self, data: Any = None, given: Given = "size") -> Self:
        """The rules with `expected_count`, `adjusted_lift` and `adjusted_p`.

        These compare like with like: large baskets hold everything, and so do stores and seasons
        of their own ranges.

        Args:
            data: The transactions, if the rules no longer have them.
            given: Attributes to allow for beside size, such as `month` or a kept column.
        """
        rules = with_data(self, data)
        test = (found := needed_adjustment(rules, given)).test
        columns = {
            "expected_count": test.expected,
            "adjusted_lift": ratio(self.counts, test.expected),
            "adjusted_p": np.exp(test.log_upper),
        }
        return replace(rules, extra={**self.extra, **columns}).described(
            *notes_on(given, found.has_size)
        )

    def with_value(self, data: Any = None, given: Given = "size") -> Self:
        """The rules with what they are worth, for data that was read with prices or amounts.

        `revenue` is what the consequent brought in where both sides were bought, and
        `extra_revenue` the part of it beyond what baskets of like size would give. `audience`
        counts the transactions with only the antecedent, and `opportunity` is what those would
        bring at the rule's confidence: a guide to a campaign's size, not a forecast.
        """
        rules = with_data(self, data)
        if (source := rules.origin.source) is None:
            raise needs_data("Their value")
        found = needed_adjustment(rules, given)
        columns = value_columns(rules, source, found.test.expected)
        return replace(rules, extra={**self.extra, **columns}).described(
            *notes_on(given, found.has_size), OVERLAPPING
        )

    def non_redundant(self) -> Self:
        """The rules that are more confident than every simpler one for their consequent."""
        is_partial = self.origin.source is None and hides_simpler_rules(self.origin)
        caveat = "Without their transactions, they were compared only with each other."
        return self.narrowed(~is_redundant(self), "Dropping redundant rules", caveat * is_partial)

    def evaluate(self, other_data: Any, *, threads: int | None = None) -> "Rules":
        """The rules recounted on held-out or later data. Old figures get the prefix `mined_`."""
        return Rules.of(evaluate(self, other_data, threads))

    def recommend(
        self,
        baskets: Any,
        k: int = 5,
        by: str = "confidence",
        *,
        fill: bool = True,
        exclude: Items | None = None,
        threads: int | None = None,
    ) -> Recommendations:
        """Up to `k` items that each basket lacks, each scored by the best rule that offers it.

        An item's own popularity competes, as a rule with an empty antecedent, unless `fill` is
        false. The items in `exclude` are never offered. Ties go to the rule with the higher count,
        then the shorter antecedent, then by item name. Calls with the same options share an index.
        """
        return self._ranker(by, fill, exclude).recommend(
            read(baskets), whole_number("k", k), threads
        )

    def hit_rate(
        self,
        held_out: Any,
        k: int = 5,
        by: str = "confidence",
        *,
        fill: bool = True,
        exclude: Items | None = None,
        seed: int = 0,
    ) -> HitRates:
        """How often an item hidden from each basket is among `k` recommended, or `k` popular."""
        # Evaluated rules have the held-out data as their source, which would give the answers away.
        training = None if self.is_evaluated else self.origin.source
        return hit_rate(self._ranker(by, fill, exclude), training, held_out, k, seed)

    def to_sql(
        self,
        dialect: str,
        k: int = 5,
        by: str = "confidence",
        *,
        fill: bool = True,
        exclude: Items | None = None,
    ) -> str:
        """A script for postgres, duckdb or sqlite that ranks items as `recommend` does.

        It makes a view `recommendations` over your table `baskets(basket, item)`.
        """
        return self._ranker(by, fill, exclude).to_sql(dialect, k)

    def _ranker(self, by: str, fill: bool, exclude: Items | None) -> RuleRanker:
        key = by, bool(fill), frozenset(map(as_item, several(exclude)))
        if (model := self._rankers.get(key)) is None:
            if len(self._rankers) >= _INDEXES_KEPT:
                self._rankers.clear()
            if key[2]:
                known = [*self.origin.names.to_pylist(), *self.origin.best_sellers]
                known += self.origin.source.names.to_pylist() if self.origin.source else []
                codes_of(vocabulary_of(known)[0], key[2])  # Refuses a misspelt item.
            model = self._rankers[key] = RuleRanker(self, *key)
        return model

    @cached_property
    def _rankers(self) -> dict[object, RuleRanker]:
        return {}

    def preview(self, rows: int) -> Preview:
        """Postage goes with every order, so it would fill a screen of what is worth most."""
        if "revenue" in self.extra and 0 < (fees := holding_fees(self)).sum() < len(self):
            shown = paired_preview(self.where(~fees), rows)
            legend = f"{counted(int(fees.sum()), 'rule')} with a fee not shown. {shown.legend}"
            return shown._replace(legend=legend)
        return paired_preview(self, rows)
