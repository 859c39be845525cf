"""Which rules `Rules.significant()` would drop, and why, in plain words."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from basketry.data.index.set_index import SetIndex
from basketry.judging.adjusting import adjustment_of, keys_of
from basketry.judging.expecting import SIZE
from basketry.judging.significance import is_significant
from basketry.results import Rules
from basketry.results.patterns import Patterns

_ALPHA = 0.05


class Doubt(Enum):
    """Why a rule is not to be relied on."""

    LUCK = (
        "Could be chance",
        "too little evidence",
        "With so many rules tried, unrelated items could look this strong.",
    )
    SIZE = (
        "Could be chance",
        "large {unit} may explain it",
        "Large {unit} hold more of everything. Among {unit} of like size, unrelated items could "
        "look this strong.",
    )
    NO_LIFT = (
        "No sign of a link",
        "no likelier than overall",
        "The “then” items are at least as common without the “if” items.",
    )

    def __init__(self, label: str, reason: str, meaning: str) -> None:
        self.label, self._reason, self._meaning = label, reason, meaning

    def mark(self, unit: str) -> str:
        """A few words to stand beside a rule. `unit` is what to call transactions."""
        return f"{self.label}: {self._reason.format(unit=unit)}"

    def meaning(self, unit: str) -> str:
        return self._meaning.format(unit=unit)


class Verdicts(NamedTuple):
    doubts: list[Doubt | None]
    """One for each rule: None if `significant()` keeps it."""
    size_unchecked: bool
    """Whether the rules have neither their transactions nor a saved check of basket size."""


def verdicts_on(rules: Rules, whole: Patterns | None = None) -> Verdicts:
    """What `whole.significant()` makes of these of its rules, which by default are all of them."""
    if not len(rules):
        return Verdicts([], False)
    if rules.is_evaluated and isinstance(whole, Rules):
        # Holm's correction, unlike that for the search, depends on the other rules.
        doubts, unchecked = verdicts_on(whole)
        places = SetIndex(keys_of(whole)).find(keys_of(rules))
        return Verdicts([doubts[place] for place in places], unchecked)
    correction = "holm" if rules.is_evaluated else "search"
    kinds = np.full(len(rules), None, object)
    found = adjustment_of(rules, SIZE)
    if found and found.has_size:
        kinds[~is_significant(rules, _ALPHA, correction, found.test.log_upper)] = Doubt.SIZE
    fails = ~is_significant(rules, _ALPHA, correction)
    kinds[fails] = Doubt.LUCK
    kinds[fails & (rules["lift"] <= 1)] = Doubt.NO_LIFT
    return Verdicts(kinds.tolist(), found is None)
