"""The steps of learning rules, each against a naive twin."""

import math
from collections import Counter

import numpy as np
import pytest

from basketry.analysis.classifying import examples as examples_module
from basketry.analysis.classifying.calibration import Calibrated, fit_weights
from basketry.analysis.classifying.cpar import Cpar
from basketry.analysis.classifying.decision_list import _worth_in_place
from basketry.analysis.classifying.examples import ClassRule, Examples, Settings
from basketry.analysis.classifying.growing import Draft
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Rows
from basketry.kernels.rules.conditions import Conditions

SETTINGS = Settings(0, 0, max_conditions=3, max_rules=1000, penalty=1, by=None)
COLUMNS, VALUES, CLASSES = 5, 4, 3
IN_A_COLUMN = [(0, 1, -1), (0, 2, -1), (0, 3, -1), (1, 4, -1), (3, 4, -1), (0, 4, 2)]

seeded = pytest.mark.parametrize("seed", range(15))


class Table:
    """Random rows with gaps, as sets and as examples. Some rows are no members."""

    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        cells = rng.integers(-1, VALUES, (rng.integers(10, 120), COLUMNS))
        firsts = np.arange(COLUMNS) * VALUES
        self.rows = [set((firsts + row)[row >= 0].tolist()) for row in cells]
        is_random = rng.random(len(cells)) < 0.3
        self.labels = np.where(
            is_random, rng.integers(0, CLASSES, len(cells)), cells[:, 0] // 2 + 1
        )
        self.members = np.flatnonzero(rng.random(len(cells)) < 0.8)
        spans = [(f + a, f + b, -1 if c < 0 else f + c) for f in firsts for a, b, c in IN_A_COLUMN]
        self.accepted = [set(range(start, stop)) - {barred} for start, stop, barred in spans]
        edges = np.arange(COLUMNS + 1) * len(IN_A_COLUMN)
        conditions = Conditions(*np.array(spans).T.copy(), edges)
        items = np.array([item for row in self.rows for item in sorted(row)], np.int32)
        rows = Rows(offsets_of((cells >= 0).sum(axis=1)), items)
        self.examples = Examples(
            rows, conditions, self.members, self.labels, CLASSES, COLUMNS * VALUES
        )

    def meets(self, row, conditions):
        return all(self.rows[row] & self.accepted[one] for one in conditions)

    def meeting(self, conditions):
        return [row for row in self.members if self.meets(row, conditions)]

    def gain(self, before, condition, label, weights, least):
        def weigh(rows):
            own = [row for row in rows if self.labels[row] == label]
            return sum(weights[own]), len(rows) - len(own)

        (p0, n0), (p, n) = weigh(self.meeting(before)), weigh(self.meeting([*before, condition]))
        if p < least or n == n0:
            return -1
        return p * math.log(p / (p + n) / (p0 / (p0 + n0)))


@seeded
def test_the_rows_that_meet_conditions(seed):
    table = Table(seed)
    for size in (0, 1, 1, 1, 2, 2, 3):
        chosen = table.rng.choice(len(table.accepted), size).tolist()
        assert table.examples.meeting(chosen).tolist() == table.meeting(chosen)


@seeded
@pytest.mark.parametrize("before", [[], [8]])
def test_each_columns_best_condition_equals_trying_them_all(seed, before):
    table = Table(seed)
    draft = Draft.empty(table.examples, 1).adding(before)
    draft.weights[draft.positives] = table.rng.choice([1, 0.5, 0.25], len(draft.positives))
    every = range(len(table.accepted))
    gains = np.array([table.gain(before, one, 1, draft.weights, 1.5) for one in every])
    expected = gains.reshape(COLUMNS, -1).max(axis=1)
    found = draft.best_conditions(COLUMNS, 1.5)
    assert [gain for _, gain in found] == pytest.approx(sorted(expected[expected >= 0])[::-1])
    assert [gain for _, gain in found] == pytest.approx([gains[one] for one, _ in found])


@seeded
def test_a_rules_worth_equals_describing_the_labels_without_it(seed):
    table = Table(seed)
    chosen = [frozenset(table.rng.choice(30, size, replace=False).tolist()) for size in (2, 1, 1)]

    def groups(sets):
        found = [Counter() for _ in range(len(sets) + 1)]
        for row in table.members:
            first = next(at for at, one in enumerate([*sets, ()]) if table.meets(row, one))
            found[first][table.labels[row]] += 1
        return found

    def length(sets):
        labels = sum(n * math.log(g.total() / n) for g in groups(sets) for n in g.values())
        return labels + sum(map(len, sets)) * math.log(30)

    leaders = [[*group.most_common(), (0, 0), (0, 0)] for group in groups(chosen)]
    rules = [ClassRule(one, top[0][0]) for one, top in zip(chosen, leaders, strict=False)]
    covers = [table.examples.meeting(one) for one in chosen]
    expected = [
        length(chosen[:at] + chosen[at + 1 :]) - length(chosen)
        if top[0][1] > top[1][1]
        else -np.inf
        for at, top in enumerate(leaders[:-1])
    ]
    assert _worth_in_place(rules, covers, table.examples, SETTINGS) == pytest.approx(expected)


@seeded
def test_cpars_vote_equals_ranking_each_rows_rules(seed):
    table = Table(seed)
    model = Cpar.learn(table.examples, SETTINGS)
    laplace = [
        (sum(table.labels[rows] == rule.label) + 1) / (len(rows) + CLASSES)
        for rule in model.rules
        for rows in [table.meeting(rule.conditions)]
    ]
    assert model.strengths.tolist() == laplace == sorted(laplace, reverse=True)
    assert len(set(model.rules)) == len(model.rules) > 0
    evidence = model.evidence(table.examples)
    for label in range(CLASSES):
        deciding = model.deciding(table.examples, np.full(len(table.members), label))
        for at, row in enumerate(table.members):
            applying = [
                position
                for position, rule in enumerate(model.rules)
                if rule.label == label and table.meets(row, rule.conditions)
            ]
            votes = [laplace[position] for position in applying[:5]]
            assert evidence[at, label, :2] == pytest.approx([max(votes, default=0), sum(votes) / 5])
            assert deciding[at] == [*applying, -1][0]


def test_chances_are_the_same_in_blocks(monkeypatch):
    examples = Table(0).examples
    fitted = Calibrated.learn(Cpar, examples, SETTINGS)
    whole = fitted.chances(examples)
    monkeypatch.setattr(examples_module, "_ROWS_AT_ONCE", 7)
    assert len(np.unique(whole)) > CLASSES
    assert fitted.chances(examples) == pytest.approx(whole)


@pytest.mark.parametrize(
    ("planted", "expected"), [([2, 0.5], [2, 0.5]), ([0, 0], [0, 0]), ([1, -0.2], [1, 0])]
)
def test_planted_weights_are_recovered_but_none_is_negative(planted, expected):
    rng = np.random.default_rng(0)
    evidence = rng.normal(size=(5000, 3, 2))
    labels = (evidence @ planted + rng.gumbel(size=(5000, 3))).argmax(axis=1)
    weights = fit_weights(evidence, labels, np.array([3.0, 3.0]))
    assert weights == pytest.approx(expected, abs=0.1)
    assert weights.min() > 0
