"""Rules compared like with like: from their data, or from what a saved result carries."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import InputError, phrase, series
from basketry.common.notes import Call, Note, Quote
from basketry.data.index.set_index import SetIndex
from basketry.data.rows import lengths_of
from basketry.judging.expecting import SIZE, Strata, attributes_in, within_strata
from basketry.judging.strata import StratifiedTest, stratified_test
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import SizeCheck
from basketry.patterns.tables import RuleTable

Given = str | Sequence[str] | None

SIZE_UNCHECKED = Note(
    "Basket size was not checked, so large baskets alone may explain these rules.",
    "To check it, give their transactions $as_data.",
)
ALL_EXPLAINED = Note(
    "They meet too often for plain chance, but not clearly more than in other baskets like theirs.",
    "$plain keeps them.",
    plain=Call(given=None),
)
_SIZE_LEFT_OUT = Note(
    "Basket size was not allowed for: with so few items or such even sizes, as in a table, "
    "it cannot be told from the findings themselves."
)


def allowed_for(given: Given, has_size: bool) -> Note:
    """In words that follow "allowing for". It is empty if there is nothing."""
    terms = {f"name{at}": Quote([name]) for at, name in enumerate(attributes_in(given))}
    words = ["basket size"] * has_size + [f"${name}" for name in terms]
    return Note(series(words, "and"), **terms)


def caveats_on(given: Given, has_size: bool) -> list[str]:
    return [_SIZE_LEFT_OUT] * (given is not None and not has_size)


def notes_on(given: Given, has_size: bool) -> list[str]:
    """For a result that shows expected counts."""
    them = allowed_for(given, has_size)
    allowance = Note("Expected counts allow for $them.", them=them)
    return [*caveats_on(given, has_size), *[allowance] * bool(them)]


class Adjustment(NamedTuple):
    test: StratifiedTest
    given: Given
    has_size: bool


def adjustment_of(rules: RuleTable, given: Given) -> Adjustment | None:
    """None if it would take transactions that are gone."""
    source, saved = rules.origin.source, rules.origin.size_check
    if given is not None and source is not None:
        strata = Strata.of(source, given)
        if (has_size := strata.sizes is not None) or attributes_in(given):
            return Adjustment(within_strata(rules, source, strata), given, has_size)
    elif given is not None:
        if attributes_in(given):
            raise needs_data("Allowing for an attribute")
        if saved is None:
            return None
        if saved.moments is not None:
            moments = saved.moments[:, SetIndex(saved.rules).find(keys_of(rules))]
            return Adjustment(StratifiedTest(rules.counts.astype(float), *moments), given, True)
    left, right = rules.antecedent_counts[:, None], rules.consequent_counts[:, None]
    test = stratified_test(left, right, [rules.origin.transactions], rules.counts)
    return Adjustment(test, given, False)


def needed_adjustment(rules: RuleTable, given: Given) -> Adjustment:
    if (found := adjustment_of(rules, given)) is None:
        raise needs_data("Allowing for basket size")
    return found


def needs_data(what: str) -> InputError:
    return InputError(
        f"{what} needs the rules' transactions, which a saved result leaves behind. "
        f"Give them {phrase('as_data')}."
    )


def keys_of(rules: RuleTable) -> Rows:
    """Each rule as one set, in which the consequent's items have higher codes."""
    offsets, items = rules.consequents
    return united(rules.antecedents, Rows(offsets, items + len(rules.origin.names)))


def united(left: Rows, right: Rows) -> Rows:
    """Each row of `left`, followed by the same row of `right`."""
    places = left.offsets[1:].repeat(lengths_of(right))
    return Rows(left.offsets + right.offsets, np.insert(left.items, places, right.items))


def check_as_json(rules: RuleTable) -> dict[str, object] | None:
    if (found := adjustment_of(rules, SIZE)) is None:
        return None
    test, _, has_size = found
    moments = {"expected_count": test.expected.tolist(), "variance": test.variance.tolist()}
    return dict(moments) if has_size else {}


def check_from_json(saved: Mapping[str, Any], rules: RuleTable) -> SizeCheck:
    moments = np.array([saved["expected_count"], saved["variance"]], np.float64) if saved else None
    if moments is not None and (moments.shape != (2, len(rules)) or not (moments >= 0).all()):
        raise ValueError("its allowance for basket size does not fit its rules")
    return SizeCheck(keys_of(rules), moments)
