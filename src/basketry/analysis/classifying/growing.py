"""Growing a rule for one class, a condition at a time (FOIL: Quinlan, 1990)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from basketry.analysis.classifying.description import length_of_rule, saving
from basketry.analysis.classifying.examples import Examples
from basketry.kernels.arrays import Floats, RowIds
from basketry.kernels.rules.conditions import Best, Tallies, best_by_foil_gain, tally


@dataclass(frozen=True)
class Draft:
    """Some conditions, with the rows that meet them: those of the class, and the others."""

    examples: Examples
    weights: Floats
    """Of every row. Those of the negatives stay 1."""
    conditions: frozenset[int]
    positives: RowIds
    negatives: RowIds

    @classmethod
    def empty(cls, examples: Examples, label: int) -> Self:
        rows = examples.members
        is_positive = examples.labels[rows] == label
        weights = np.ones(examples.height)
        return cls(examples, weights, frozenset(), rows[is_positive], rows[~is_positive])

    @property
    def size(self) -> int:
        return len(self.positives) + len(self.negatives)

    def adding(self, conditions: Iterable[int]) -> "Draft":
        added = frozenset(conditions)
        rows = (self.examples.meeting(added, among) for among in (self.positives, self.negatives))
        return Draft(self.examples, self.weights, self.conditions | added, *rows)

    def best_conditions(self, most: int, least: float) -> list[tuple[int, float]]:
        """Conditions with their gains, best first and one a column, that keep a `least` weight."""
        if not len(self.positives) or not len(self.negatives):
            return []
        conditions = self.examples.conditions
        totals = float(self.weights[self.positives].sum()), float(len(self.negatives))
        tallies = Tallies(self._tally(self.positives), self._negative_tally, *totals)
        columns = len(conditions.columns) - 1
        best = Best(np.empty(columns, np.int64), np.empty(columns))
        best_by_foil_gain(conditions, tallies, float(least), best)
        usable = np.flatnonzero(best.gains >= 0)
        order = usable[np.argsort(-best.gains[usable], kind="stable")[:most]]
        return list(zip(best.conditions[order].tolist(), best.gains[order].tolist(), strict=True))

    def worth(self, whole: "Draft", penalty: float) -> float:
        """What the conditions added to `whole` save on its labels, less their price."""
        length = length_of_rule(self.examples.conditions, self.conditions - whole.conditions)
        sizes = map(len, (self.positives, self.negatives, whole.positives, whole.negatives))
        return saving(*sizes) - penalty * length

    @cached_property
    def _negative_tally(self) -> Floats:
        return self._tally(self.negatives)

    def _tally(self, among: RowIds) -> Floats:
        below = np.zeros(self.examples.items + 1)
        tally(self.examples.rows, among, self.weights, below)
        return below
