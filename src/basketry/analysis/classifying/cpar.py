"""CPAR (Yin and Han, 2003): many overlapping rules, of which the best few of each class vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import ClassVar, Self

import numpy as np

from basketry.analysis.classifying.examples import Cases, ClassRule, Examples, Settings
from basketry.analysis.classifying.growing import Draft
from basketry.kernels.arrays import Floats, RowIds

# The paper's values.
_DECAY = 2 / 3
_WEIGHT_LEFT = 0.05
_MIN_GAIN = 0.7
_NEAR_BEST = 0.99
_VOTERS = 5

_MOST_FORKS = 2
"""In one round. Columns that repeat each other would otherwise multiply the rules."""
_LEAST_WEIGHT = 1e-6
"""Anything less may be an error of rounding."""


@dataclass(frozen=True)
class Cpar:
    rules: list[ClassRule]
    """The strongest first."""
    strengths: Floats
    """Each rule's expected accuracy, by Laplace's estimate."""
    log_prior: Floats
    log_uncovered: Floats
    """Each class's share of the training rows to which no rule applies."""

    usual_weights: ClassVar[tuple[float, ...]] = (3.0, 3.0, 0.5)

    @classmethod
    def learn(cls, examples: Examples, settings: Settings) -> Self:
        # The classes take turns, so that each has its part of `max_rules`.
        turns = zip_longest(*(_rules_for(c, examples, settings) for c in range(examples.classes)))
        found = list(islice(filter(None, chain.from_iterable(turns)), settings.max_rules))
        found.sort(key=lambda one: -one[1])
        rules = [rule for rule, _ in found]
        is_covered = np.zeros(examples.height, bool)
        for rule in rules:
            is_covered[examples.meeting(rule.conditions)] = True
        uncovered = examples.by_class(examples.members[~is_covered[examples.members]])
        strengths = np.array([strength for _, strength in found])
        return cls(rules, strengths, *map(examples.log_shares, (examples.sizes, uncovered)))

    def evidence(self, cases: Cases) -> Floats:
        """For each class: its best rule's strength, the mean of its best few, and its log share.

        A missing voter counts as 0, so that five good rules outweigh one.
        """
        best, total, voters = np.zeros((3, len(self.log_prior), cases.height))
        for (conditions, label), strength in zip(self.rules, self.strengths, strict=True):
            rows = cases.meeting(conditions)
            rows = rows[voters[label, rows] < _VOTERS]
            best[label, rows[voters[label, rows] == 0]] = strength
            total[label, rows] += strength
            voters[label, rows] += 1
        shares = np.where(voters.any(axis=0), self.log_prior[:, None], self.log_uncovered[:, None])
        return np.stack([best, total / _VOTERS, shares]).T[cases.members]

    def deciding(self, cases: Cases, predicted: RowIds) -> RowIds:
        """The strongest rule that applies, of those for the predicted class."""
        deciding = np.full(cases.height, -1)
        for position, (conditions, label) in reversed(list(enumerate(self.rules))):
            deciding[cases.meeting(conditions, cases.members[predicted == label])] = position
        return deciding[cases.members]


def _rules_for(
    label: int, examples: Examples, settings: Settings
) -> Iterator[tuple[ClassRule, float]]:
    """Rows that a rule covers stay, but weigh less, so that later rules look elsewhere."""
    whole, seen = Draft.empty(examples, label), set()
    least = examples.least_counts(settings.min_support)[label]
    while (left := whole.weights[whole.positives].sum()) > _WEIGHT_LEFT * len(whole.positives):
        weight = max(settings.min_support * left, _LEAST_WEIGHT)
        if not (drafts := list(_grown(whole, weight, settings.max_conditions))):
            return
        for draft in drafts:
            whole.weights[draft.positives] *= _DECAY
            right = len(draft.positives)
            is_allowed = right >= least and right / draft.size >= settings.min_confidence
            if is_allowed and draft.conditions not in seen:
                seen.add(draft.conditions)
                strength = (right + 1) / (draft.size + examples.classes)
                yield ClassRule(draft.conditions, label), strength


def _grown(whole: Draft, least: float, max_conditions: int) -> Iterator[Draft]:
    """A greedy rule, and one more wherever another condition gains nearly as much as the best."""
    drafts, forks = [whole], _MOST_FORKS
    while drafts:
        draft = drafts.pop()
        has_room = len(draft.conditions) < max_conditions
        found = draft.best_conditions(1 + forks, least) if has_room else []
        if found and (most := found[0][1]) >= _MIN_GAIN:
            near = [condition for condition, gain in found if gain >= _NEAR_BEST * most]
            drafts += [draft.adding([condition]) for condition in reversed(near)]
            forks -= len(near) - 1
        elif draft.conditions:
            yield draft
