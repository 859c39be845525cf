"""Keeping the best rows of a stream, and what the next must beat."""

import threading
from typing import Generic

import numpy as np

from basketry.common.memory import Budget
from basketry.kernels.arrays import Floats
from basketry.mining.framework.query import Answer
from basketry.results.sorting import sort_key


class TopK(Generic[Answer]):
    """The `top` rows by a measure, offered from any thread.

    Ties go to the higher count, then to fewer items, then to alphabetical order.
    """

    def __init__(self, top: int, by: str, first: Answer, budget: Budget) -> None:
        self._top, self._by, self._budget = top, by, budget
        self._kept = first
        self._waiting: list[Answer] = []
        self._lock = threading.Lock()
        self.last: Answer | None = None
        """The worst row that is kept, once there are enough."""

    def contenders(self, batch: Answer) -> Answer:
        """The rows that score at least as well as the worst that is kept."""
        if self.last is None:
            return batch
        is_worse = self._rank(batch) > self._rank(self.last)[0]
        return batch.where(~is_worse)

    def offer(self, batch: Answer) -> None:
        if len(batch) == 0:  # Most are, late in a long search, and would store up unmerged.
            return
        with self._lock:
            self._waiting.append(batch)
            waiting = sum(map(len, self._waiting))
            if waiting + len(self._kept) >= self._top and waiting * 8 >= self._top:
                self._merge()
            elif self.last is None:
                self._budget.check(sum(part.nbytes for part in self._waiting))

    def result(self) -> Answer:
        self._merge()
        return self._kept

    def _rank(self, rows: Answer) -> Floats:
        """Lower is better."""
        ranks = sort_key(rows, self._by)
        return np.where(np.isnan(ranks), np.inf, ranks)

    def _merge(self) -> None:
        rows = self._kept.concat([self._kept, *self._waiting])
        if len(rows) > 2 * self._top:
            ranks = self._rank(rows)
            rows = rows.where(ranks <= np.partition(ranks, self._top)[self._top])
        keys = [sort_key(rows, name) for name in (self._by, "count")]
        keys += [rows["length"], *(sort_key(rows, side) for side in rows.side_names)]
        self._kept, self._waiting = rows.take(np.lexsort(keys[::-1])[: self._top]), []
        self._budget.check(self._kept.nbytes)
        if len(self._kept) == self._top:
            self.last = self._kept.take(np.array([self._top - 1]))
