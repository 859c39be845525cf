"""Sequential covering: find the best rule, set its rows aside, and go on with the rest."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from basketry.analysis.classifying.examples import ClassRule, Examples, Settings
from basketry.analysis.classifying.growing import Draft
from basketry.measures import Contingency

_STARTS = 5
"""How many first conditions are tried, as the best one alone may lead nowhere."""


def cover(examples: Examples, settings: Settings) -> Iterator[ClassRule]:
    """Rules in order of precedence, for as long as one pays for its description."""
    least = examples.least_counts(settings.min_support)
    # A class's best rule changes little when another's rows go. So its last merit stands in for
    # its next, and it is sought anew only when that leads.
    merits = np.full(examples.classes, math.inf)
    while True:
        found: dict[int, Draft] = {}
        merits[merits == -math.inf] = np.finfo(float).min  # Those that had none are tried last.
        while (label := int(merits.argmax())) not in found:
            search = _Search(examples, label, least[label], settings)
            merits[label], found[label] = search.best()
        if merits[label] == -math.inf:
            return
        yield ClassRule(found[label].conditions, label)
        decided = np.r_[found[label].positives, found[label].negatives]
        examples = examples.only(examples.members[~np.isin(examples.members, decided)])


class _Search:
    """For the best rule of one class."""

    def __init__(self, examples: Examples, label: int, least: int, settings: Settings) -> None:
        self.examples, self.label, self.least, self.settings = examples, label, least, settings
        self.whole = Draft.empty(examples, label)
        self._drafts = {self.whole.conditions: self.whole}

    def best(self) -> tuple[float, Draft]:
        starts = self.whole.best_conditions(_STARTS, self.least)
        drafts = [draft for first, _ in starts for draft in self._grown(self._draft({first}))]
        best = max([self.whole, *drafts], key=self._merit)
        while (revised := max([best, *self._revisions(best)], key=self._merit)) is not best:
            best = revised
        best = self._centred(self._trimmed(best))
        return self._merit(best), best

    def _draft(self, wanted: Iterable[int]) -> Draft:
        """Paths often meet, so each draft is made once, from the narrowest that it extends."""
        if (conditions := frozenset(wanted)) not in self._drafts:
            parts = (draft for part, draft in self._drafts.items() if part < conditions)
            base = min(parts, key=lambda draft: draft.size)
            self._drafts[conditions] = base.adding(conditions - base.conditions)
        return self._drafts[conditions]

    def _grown(self, draft: Draft) -> Iterator[Draft]:
        """The draft, and each longer one on the greedy path."""
        yield draft
        while len(draft.conditions) < self.settings.max_conditions:
            if not (found := draft.best_conditions(1, self.least)):
                return
            yield (draft := self._draft(draft.conditions | {found[0][0]}))

    def _revisions(self, draft: Draft) -> Iterator[Draft]:
        """An early condition was chosen without the later ones, which may call for another."""
        if len(draft.conditions) > 1:
            for condition in sorted(draft.conditions):
                yield from self._grown(self._draft(draft.conditions - {condition}))

    def _trimmed(self, draft: Draft) -> Draft:
        """Without the conditions that only shed a few rows by luck."""
        while len(draft.conditions) > 1:
            shorter = [self._draft(draft.conditions - {c}) for c in sorted(draft.conditions)]
            worths = [draft.worth(one, self.settings.penalty) for one in shorter]
            weakest = shorter[np.argmin(worths)]
            if min(worths) > 0 or self._merit(weakest) == -math.inf:
                break
            draft = weakest
        return draft

    def _centred(self, draft: Draft) -> Draft:
        """With each condition chosen anew given the others, which widens a threshold's margin."""
        for condition in sorted(draft.conditions):
            others = self._draft(draft.conditions - {condition})
            for chosen, _ in others.best_conditions(1, self.least):
                draft = max(self._draft(others.conditions | {chosen}), draft, key=self._merit)
        return draft

    def _merit(self, draft: Draft) -> float:
        """The worth for each row that it decides (Proença and van Leeuwen, 2020), or else `by`."""
        whole, right = self.whole, len(draft.positives)
        is_allowed = (
            right * whole.size > len(whole.positives) * draft.size
            and right / draft.size >= self.settings.min_confidence
            and right > self.examples.by_class(draft.negatives).max()
        )
        if not is_allowed or (worth := draft.worth(whole, self.settings.penalty)) <= 0:
            return -math.inf
        if (by := self.settings.by) is None:
            return worth / draft.size
        value = float(by(Contingency(right, draft.size, len(whole.positives), whole.size)))
        return -math.inf if math.isnan(value) else value if by.higher_is_better else -value
