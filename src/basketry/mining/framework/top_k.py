"""Keeping the best rows of a stream, and what the next must beat."""

import threading
from collections.abc import Callable
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from basketry.common.memory import Budget
from basketry.mining.framework.query import Answer
from basketry.patterns.ordering import sort_key

TieBreakers = Callable[[Any], list[NDArray[Any]]]


def usual_tie_breakers(rows: Any) -> list[NDArray[Any]]:
    """The higher count, then fewer items, then alphabetical order."""
    return [-rows.counts, rows["length"], *(sort_key(rows, side) for side in rows.side_names)]


class TopK(Generic[Answer]):
    """The `top` rows by a measure or column, offered from any thread."""

    def __init__(
        self,
        top: int,
        by: str,
        first: Answer,
        budget: Budget,
        ties: TieBreakers = usual_tie_breakers,
    ) -> None:
        self._top, self._by, self._budget, self._ties = top, by, budget, ties
        self._kept = first
        self._waiting: list[Answer] = []
        self._rows_waiting = self._bytes_waiting = 0
        self._lock = threading.Lock()
        self.last: Answer | None = None
        """The worst row that is kept, once there are enough."""

    def contenders(self, batch: Answer) -> Answer:
        """The rows that score at least as well as the worst that is kept."""
        if self.last is None:
            return batch
        return batch.where(self._rank(batch) <= self._rank(self.last)[0])

    def offer(self, batch: Answer) -> None:
        if len(batch) == 0:  # Most are, late in a long search, and would pile up unmerged.
            return
        with self._lock:
            self._waiting.append(batch)
            self._rows_waiting += len(batch)
            self._bytes_waiting += batch.nbytes
            if self._rows_waiting >= max(self._top - len(self._kept), self._top / 8):
                self._merge()
            elif self.last is None:
                self._budget.check(self._bytes_waiting)

    def result(self) -> Answer:
        self._merge()
        return self._kept

    def _rank(self, rows: Answer) -> NDArray[Any]:
        """Lower is better. Integers stay integers, which may be too large for a float."""
        ranks = sort_key(rows, self._by)
        return np.where(np.isnan(ranks), np.inf, ranks) if ranks.dtype == float else ranks

    def _merge(self) -> None:
        rows = self._kept.concat([self._kept, *self._waiting])
        self._waiting, self._rows_waiting, self._bytes_waiting = [], 0, 0
        if len(rows) > 2 * self._top:
            ranks = self._rank(rows)
            rows = rows.where(ranks <= np.partition(ranks, self._top)[self._top])
        keys = [sort_key(rows, self._by), *self._ties(rows)]
        self._kept = rows.take(np.lexsort(keys[::-1])[: self._top])
        self._budget.check(self._kept.nbytes)
        if len(self._kept) == self._top:
            self.last = self._kept.take(np.array([self._top - 1]))
