"""Exact lookup of sets, each given as a row of ascending codes."""

from collections.abc import Callable

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.rows import take_rows
from basketry.kernels.arrays import RowIds, Rows
from basketry.kernels.indexes import set_index as kernels

_ROWS_PER_TASK = 1 << 15


class SetIndex:
    """Finds the position of a set among `rows`: the first, if it occurs several times.

    Attributes:
        firsts: For each row, the first row that equals it.
    """

    def __init__(self, rows: Rows) -> None:
        self.table, self.firsts = entered(rows, as_lists=False)

    def find(self, queries: Rows, threads: int | None = None) -> RowIds:
        """The row that equals each query, or -1."""
        return self._search(kernels.find_sets, queries, len(queries.offsets) - 1, threads)

    def find_subsets(self, queries: Rows, threads: int | None = None) -> RowIds:
        """For each of `queries.items`, the row that equals its query without it, or -1."""
        return self._search(kernels.find_subsets, queries, len(queries.items), threads)

    def _search(
        self, search: Callable[..., None], queries: Rows, answers: int, threads: int | None
    ) -> RowIds:
        found = np.empty(answers, np.int64)
        tasks = spans(len(queries.offsets) - 1, _ROWS_PER_TASK)
        run_all(lambda span: search(self.table, queries, *span, found), tasks, threads)
        return found


def distinct(rows: Rows) -> tuple[Rows, RowIds]:
    """The different rows in order of first appearance, and each row's position among them.

    Rows that list the same items in another order are different.
    """
    firsts = entered(rows, as_lists=True)[1]
    is_first = firsts == np.arange(len(firsts))
    return take_rows(rows, np.flatnonzero(is_first)), (np.cumsum(is_first) - 1)[firsts]


def entered(rows: Rows, *, as_lists: bool) -> tuple[kernels.HashTable, RowIds]:
    size = len(rows.offsets) - 1
    slots = np.full(1 << (2 * size).bit_length(), kernels.EMPTY, np.int64)
    table, firsts = kernels.HashTable(rows, slots), np.empty(size, np.int64)
    for start, stop in spans(size, _ROWS_PER_TASK):
        kernels.insert_rows(table, start, stop, as_lists, firsts)
    return table, firsts
