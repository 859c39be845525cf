"""Counting candidates on one side."""

import numpy as np

from basketry.analysis.comparing.candidates import Candidates
from basketry.data import Transactions
from basketry.data.index.set_index import distinct
from basketry.data.index.support_counter import SupportCounter
from basketry.data.rows import lengths_of, take_rows
from basketry.kernels.arrays import Counts, Rows


class SideCounter:
    def __init__(self, side: Transactions, threads: int | None) -> None:
        self._side, self._counter, self._threads = side, SupportCounter(side), threads

    def tallies(self, found: Candidates) -> list[Counts]:
        """The counts, and those of the antecedents."""
        antecedents, inverse = distinct(found.antecedents)
        return [self._count(found.wholes), self._count(antecedents)[inverse]]

    def _count(self, sets: Rows) -> Counts:
        """Many are single items, which need no counting."""
        is_item = lengths_of(sets) == 1
        counts, others = np.empty(len(is_item), np.int64), np.flatnonzero(~is_item)
        counts[is_item] = self._side.counts[sets.items[sets.offsets[:-1][is_item]]]
        counts[others] = self._counter.count(take_rows(sets, others), self._threads)
        return counts
