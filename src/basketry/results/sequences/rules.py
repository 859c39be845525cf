"""Rules about what comes next."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from basketry.common.checks import several, whole_number
from basketry.common.errors import InputError, phrase
from basketry.data.vocabulary import as_item
from basketry.judging.sequences.recount import evaluate, mined_sequences
from basketry.judging.sequences.significance import order_matters
from basketry.options.mining import Items
from basketry.patterns.sequences import SequenceRuleTable
from basketry.reading.sequences.reader import read_sequences
from basketry.results.listings import HitRates
from basketry.results.patterns import Patterns
from basketry.results.recommending.next_event.model import Model
from basketry.results.recommending.next_event.ranker import NextRanker, hit_rate
from basketry.results.recommending.ranker import Recommendations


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

    def recommend(
        self,
        histories: Any,
        k: int = 5,
        *,
        fill: bool = True,
        exclude: Items | None = None,
        threads: int | None = None,
    ) -> Recommendations:
        """Up to `k` items for each history's next event, the likeliest first.

        A rule applies if its antecedent ends at the history's last event, and scores by how often
        its consequent then came next. Unless `fill` is false, what followed each item of that event
        competes, and so do best-sellers. An item that the history holds already gains or loses by
        how much such items came again in the data. The items in `exclude` are never offered.
        """
        k, key = whole_number("k", k), (bool(fill), frozenset(map(as_item, several(exclude))))
        if (ranker := self._last_ranker.get(key)) is None:
            self._last_ranker.clear()
            ranker = self._last_ranker[key] = NextRanker.by_rules(self._model, *key)
        return ranker.recommend(read_sequences(histories), k, threads)

    def hit_rate(
        self, held_out: Any, k: int = 5, *, fill: bool = True, exclude: Items | None = None
    ) -> HitRates:
        """How often `k` recommendations foresee each sequence's last event.

        A first-order Markov chain and the best-sellers are given the same trial.
        """
        if self.is_evaluated:
            raise InputError(
                "Evaluated rules recommend from the data that they were recounted on, which could "
                "give the answers away. Take the hit rate of the rules as they were mined."
            )
        barred = frozenset(map(as_item, several(exclude)))
        return hit_rate(self._model, held_out, whole_number("k", k), fill, barred)

    def lasting_values(self) -> dict[str, Any]:
        """What a file keeps as `kept_values`, so that loaded rules can still recommend."""
        return self._model.as_json() if self.origin.source else dict(self.origin.kept_values)

    def __getstate__(self) -> dict[str, object]:
        """As a file does, a pickle leaves the sequences behind and keeps these values."""
        state = {one.name: getattr(self, one.name) for one in fields(self)}
        return state | {"origin": replace(self.origin, kept_values=self.lasting_values())}

    @cached_property
    def _model(self) -> Model:
        return Model.of(self)

    @cached_property
    def _last_ranker(self) -> dict[object, NextRanker]:
        return {}
