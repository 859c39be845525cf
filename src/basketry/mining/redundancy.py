"""Dropping rules that are no more confident than a simpler rule, by counting in the data."""

from functools import cached_property
from itertools import combinations

import numpy as np

from basketry.kernels.arrays import Counts, ItemCodes, RowIds, Rows
from basketry.mining.plans import Scope
from basketry.results import Rules
from basketry.transactions.counting import SetCounter
from basketry.transactions.rows import lengths_of, rows_of_matrix
from basketry.transactions.set_index import distinct


class RedundancyJudge:
    """Compares a rule with those that keep its consequent and `shortest` or more of its items."""

    def __init__(self, scope: Scope, shortest: int) -> None:
        self._scope, self._shortest = scope, shortest

    @cached_property
    def _counter(self) -> SetCounter:
        return SetCounter(self._scope.transactions)

    def keep(self, rules: Rules) -> Rules:
        left, right = lengths_of(rules.antecedents), lengths_of(rules.consequents)
        shapes = left << 32 | right
        kept = [self._survivors(rules, np.flatnonzero(shapes == one)) for one in np.unique(shapes)]
        return rules.take(np.sort(np.concatenate(kept))) if kept else rules

    def _survivors(self, rules: Rules, rows: RowIds) -> RowIds:
        """Those of `rows`, whose sides are all equally long, that beat every simpler rule."""
        antecedents, consequents = (_matrix(side, rows) for side in rules.sides)
        confidences = rules.counts[rows] / rules.antecedent_counts[rows]
        alive, length = np.arange(len(rows)), antecedents.shape[1]
        for size in range(self._shortest, length):
            for part in combinations(range(length), size):
                simpler = antecedents[alive[:, None], part] if part else antecedents[alive, :0]
                together = self._count(np.hstack([simpler, consequents[alive]]))
                alive = alive[confidences[alive] > together / self._count(simpler)]
                if len(alive) == 0:
                    return alive
        return rows[alive]

    def _count(self, sets: ItemCodes) -> Counts:
        if sets.shape[1] == 1:
            return self._scope.counts[sets[:, 0]]
        rows, copies = distinct(rows_of_matrix(np.sort(self._scope.codes[sets], axis=1)))
        return self._counter.count(rows, threads=1)[copies]


def _matrix(side: Rows, rows: RowIds) -> ItemCodes:
    length = side.offsets[rows[0] + 1] - side.offsets[rows[0]]
    return side.items[side.offsets[rows, None] + np.arange(length)]
