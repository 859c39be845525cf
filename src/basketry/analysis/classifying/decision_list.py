"""A short list of rules, of which the first that applies decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Self

import numpy as np

from basketry.analysis.classifying.covering import cover
from basketry.analysis.classifying.description import length_of_labels, length_of_rule
from basketry.analysis.classifying.examples import Cases, ClassRule, Examples, Settings
from basketry.kernels.arrays import Counts, Floats, RowIds
from basketry.measures.contingency import ratio

_DISCOUNT = 0.75
"""Near thresholds and related columns make much the same rule, so its length overstates its luck.

C4.5 and RIPPER allow for that too, with a half.
"""
_RAISE = 4


@dataclass(frozen=True)
class DecisionList:
    rules: list[ClassRule]
    log_shares: Floats
    """Of each class, among the training rows that each rule decides. The default comes last."""

    usual_weights: ClassVar[tuple[float, ...]] = (1.0,)

    @classmethod
    def learn(cls, examples: Examples, settings: Settings) -> Self:
        def tallies_of(rules: list[ClassRule]) -> Counts:
            return _tallies(_first_applying(rules, examples), len(rules) + 1, examples)

        lists = _short_lists(examples, settings._replace(penalty=_DISCOUNT * settings.penalty))
        rules = min(lists, key=lambda rules: length_of_labels(tallies_of(rules)).sum())
        return cls(rules, examples.log_shares(tallies_of(rules)))

    def evidence(self, cases: Cases) -> Floats:
        return self.log_shares[_first_applying(self.rules, cases), :, None]

    def deciding(self, cases: Cases, predicted: RowIds) -> RowIds:
        first = _first_applying(self.rules, cases)
        return np.where(first < len(self.rules), first, -1)


def _short_lists(examples: Examples, settings: Settings) -> Iterator[list[ClassRule]]:
    """Lists within `max_rules`, until covering ends by itself with at most twice as many.

    Small pure rules are found first, so the start of a long list is a poor short one. A higher
    penalty gives broader rules instead.
    """
    most, raised = 2 * min(settings.max_rules, examples.height), settings
    while True:
        rules = list(islice(cover(examples, raised), most + 1))
        yield _pruned(rules, examples, settings)
        if len(rules) <= most:
            return
        raised = raised._replace(penalty=max(_RAISE * raised.penalty, 1))


def _pruned(rules: list[ClassRule], examples: Examples, settings: Settings) -> list[ClassRule]:
    """Drop the rule of least worth, until every rule pays and they are few enough."""
    rules, covers = list(rules), [examples.meeting(rule.conditions) for rule in rules]
    while rules:
        worth = _worth_in_place(rules, covers, examples, settings)
        if worth.min() > 0 and len(rules) <= settings.max_rules:
            break
        del rules[worth.argmin()], covers[worth.argmin()]
    return rules


def _worth_in_place(
    rules: list[ClassRule], covers: list[RowIds], examples: Examples, settings: Settings
) -> Floats:
    """How much longer the description would be without each rule, if later ones took its rows."""
    first, second = _first_two_applying(covers, examples)
    places = len(rules) + 1
    tallies = _tallies(first, places, examples)
    moves, move_of = np.unique(first * places + second, return_inverse=True)
    source, target = np.divmod(moves, places)
    merged = tallies[target] + _tallies(move_of, len(moves), examples)
    lengths = length_of_labels(tallies)
    growth = np.bincount(source, length_of_labels(merged) - lengths[target], places)
    prices = [settings.penalty * length_of_rule(examples.conditions, r.conditions) for r in rules]
    worth = (growth - lengths)[:-1] - prices

    # Rows that a dropped rule passed on may have spoilt a later one.
    right = tallies[np.arange(len(rules)), [rule.label for rule in rules]]
    leads = (tallies[:-1] >= right[:, None]).sum(axis=1) == 1
    is_confident = ratio(right, tallies[:-1].sum(axis=1)) >= settings.min_confidence
    return np.where(leads & is_confident, worth, -np.inf)


def _first_two_applying(covers: list[RowIds], cases: Cases) -> tuple[RowIds, RowIds]:
    """For each member, their positions, given each rule's rows. The default comes last."""
    first, second = np.full((2, cases.height), len(covers))
    for position, rows in reversed(list(enumerate(covers))):
        first[rows], second[rows] = position, first[rows]
    return first[cases.members], second[cases.members]


def _first_applying(rules: list[ClassRule], cases: Cases) -> RowIds:
    return _first_two_applying([cases.meeting(rule.conditions) for rule in rules], cases)[0]


def _tallies(group_of: RowIds, groups: int, examples: Examples) -> Counts:
    """The members of each class in each group."""
    cells = group_of * examples.classes + examples.labels[examples.members]
    return np.bincount(cells, minlength=groups * examples.classes).reshape(groups, -1)
