"""From a model's evidence to chances that hold on new rows.

Rules are chosen for fitting their rows, so those rows flatter them. The weight of each kind of
evidence is therefore learnt on rows that were held out from the rules. If they show no gain, and
no rule pays for itself, the rules are taken for noise and dropped.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from basketry.analysis.classifying.cpar import Cpar
from basketry.analysis.classifying.decision_list import DecisionList
from basketry.analysis.classifying.examples import Cases, Examples, Settings
from basketry.analysis.classifying.growing import Draft
from basketry.kernels.arrays import Flags, Floats, RowIds, Rows

Model = DecisionList | Cpar

_FOLDS = 5
_ENOUGH_HELD_OUT = 2000
_BEYOND_LUCK = 7.0
"""The nats that rules must save on held-out labels: odds of about 1,000 to 1."""
_LEAST_WEIGHT = 0.01
"""Evidence for a class never counts against it, so a list predicts the class of its rule."""
_MOST_STEPS = 50


@dataclass(frozen=True)
class Calibrated:
    model: Model
    weights: Floats

    @classmethod
    def learn(cls, kind: type[Model], examples: Examples, settings: Settings) -> Self:
        model = kind.learn(examples, settings)
        if model.rules:
            evidence, labels = _held_out_evidence(kind, examples, settings)
            weights = fit_weights(evidence, labels, np.array(kind.usual_weights))
            plain = -examples.log_shares(examples.sizes)[labels].sum()
            saved = plain - _log_loss(evidence @ weights, labels)
            if saved > _BEYOND_LUCK * settings.penalty or _any_pays(model, examples, settings):
                return cls(model, weights)
        # With no rules, these weights give the classes' plain shares.
        no_rules = kind.learn(examples, settings._replace(max_rules=0)) if model.rules else model
        return cls(no_rules, np.ones(len(kind.usual_weights)))

    def chances(self, cases: Cases) -> Floats:
        scores = (self.model.evidence(block) @ self.weights for block in cases.blocks())
        return np.concatenate([np.exp(_log_softmax(some)) for some in scores])

    def default_label(self, cases: Cases) -> int:
        """The class of a row that meets no condition."""
        blank = Rows(np.zeros(2, np.int64), np.empty(0, np.int32))
        return int(self.chances(Cases(blank, cases.conditions, np.arange(1))).argmax())

    def decide(self, cases: Cases) -> tuple[RowIds, RowIds]:
        """Each row's class, and the position of the rule that decides it, or -1."""
        predicted = self.chances(cases).argmax(axis=1)
        return predicted, self.model.deciding(cases, predicted)


def _any_pays(model: Model, examples: Examples, settings: Settings) -> bool:
    """Whether a rule is worth its full length, which shows on fewer rows than holding out needs."""
    for conditions, label in model.rules:
        whole = Draft.empty(examples, label)
        if whole.adding(conditions).worth(whole, settings.penalty) > 0:
            return True
    return False


def _held_out_evidence(
    kind: type[Model], examples: Examples, settings: Settings
) -> tuple[Floats, RowIds]:
    """What models of the same kind say of rows that they did not see, and those rows' labels."""
    evidence: list[Floats] = []
    labels = []
    for is_held in _folds(examples):
        rest, held = examples.members[~is_held], examples.members[is_held]
        model = kind.learn(examples.only(rest), settings)
        evidence += map(model.evidence, examples.only(held).blocks())
        labels.append(examples.labels[held])
    return np.concatenate(evidence), np.concatenate(labels)


def _folds(examples: Examples) -> Iterator[Flags]:
    """Stratified folds, until they hold enough rows. They are the same on every run."""
    size = len(examples.members)
    shuffled = np.random.default_rng(0).permutation(size)
    dealt = shuffled[np.argsort(examples.labels[examples.members[shuffled]], kind="stable")]
    fold_of = np.empty(size, np.int64)
    fold_of[dealt] = np.arange(size) % _FOLDS
    for fold in range(min(_FOLDS, size)):
        if (fold_of < fold).sum() < _ENOUGH_HELD_OUT:
            yield fold_of == fold


def fit_weights(evidence: Floats, labels: RowIds, usual: Floats) -> Floats:
    """Softmax regression on evidence[row, class, kind], by Newton's method.

    A normal prior about the usual weights, as wide as they are large, steadies it on few rows.
    """
    true = evidence[np.arange(len(labels)), labels]

    def loss(weights: Floats) -> float:
        return _log_loss(evidence @ weights, labels) + float(((weights / usual - 1) ** 2).sum()) / 2

    weights = usual
    for _ in range(_MOST_STEPS):
        chances = np.exp(_log_softmax(evidence @ weights))[:, :, None]
        expected = (chances * evidence).sum(axis=1)
        slope = (expected - true).sum(axis=0) + (weights - usual) / usual**2
        spread = (np.sqrt(chances) * (evidence - expected[:, None])).reshape(-1, len(usual))
        curvature = spread.T @ spread + np.diag(usual**-2)
        free = (weights > _LEAST_WEIGHT) | (slope < 0)
        step = np.zeros(len(usual))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        before = loss(weights)
        while loss(trial := np.maximum(weights - step, _LEAST_WEIGHT)) > before:
            step /= 2
        if np.allclose(trial, weights, atol=1e-4):
            break
        weights = trial
    return weights


def _log_loss(scores: Floats, labels: RowIds) -> float:
    return -float(_log_softmax(scores)[np.arange(len(labels)), labels].sum())


def _log_softmax(scores: Floats) -> Floats:
    scores = scores - scores.max(axis=1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))
