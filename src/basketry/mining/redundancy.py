"""Dropping rules that are no more confident than a simpler rule, by counting in the data."""

from itertools import combinations, islice

import numpy as np

from basketry.data import Transactions
from basketry.data.index.set_index import distinct
from basketry.data.rows import lengths_of, rows_of_matrix
from basketry.kernels.arrays import Counts, ItemCodes, RowIds, Rows
from basketry.mining.eclat.plan import Scope
from basketry.results import Rules

_SETS_PER_PASS = 1 << 20
"""On disk, fewer passes save more than dropping each rule as soon as it is beaten."""


class RedundancyJudge:
    """Compares a rule with those that keep its consequent and `shortest` or more of its items."""

    def __init__(self, scope: Scope, shortest: int) -> None:
        self._scope, self._shortest = scope, shortest
        self._lot = 0 if isinstance(scope.data, Transactions) else _SETS_PER_PASS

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
            parts = combinations(range(length), size)
            while some := list(islice(parts, self._lot // len(alive) + 1)):
                simpler = np.vstack([antecedents[alive][:, part] for part in map(list, some)])
                together = self._count(
                    np.hstack([simpler, np.tile(consequents[alive], (len(some), 1))])
                )
                rivals = (together / self._count(simpler)).reshape(len(some), -1)
                alive = alive[confidences[alive] > rivals.max(axis=0)]
                if len(alive) == 0:
                    return rows[:0]
        return rows[alive]

    def _count(self, sets: ItemCodes) -> Counts:
        if sets.shape[1] == 1:
            return self._scope.counts[sets[:, 0]]
        rows, copies = distinct(rows_of_matrix(np.sort(self._scope.codes[sets], axis=1)))
        return self._scope.counter.count(rows, threads=1)[copies]


def _matrix(side: Rows, rows: RowIds) -> ItemCodes:
    length = side.offsets[rows[0] + 1] - side.offsets[rows[0]]
    return side.items[side.offsets[rows, None] + np.arange(length)]
