"""NumPy arrays and SciPy's sparse matrices. Their columns are named by position."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.reading.objects import to_column
from basketry.reading.tables import Batch, CellBatch, Cells, Table, select
from basketry.transactions.arrow import from_numpy

_CELLS_PER_BATCH = 1 << 22


def open_sparse(matrix: Any) -> Table:
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("A sparse matrix needs a row of flags or counts for each transaction.")
    stored = matrix.tocoo(copy=True)
    if not getattr(matrix, "has_canonical_format", True):
        stored.sum_duplicates()
    cells = Cells(stored.row, stored.col.astype(np.int64), from_numpy(stored.data))
    height, width = matrix.shape
    return Table(iter([CellBatch(range(width), height, cells)]), headed=False, layout="onehot")


def open_matrix(matrix: np.ndarray[Any, Any]) -> Table:
    def batches() -> Iterator[Batch]:
        size = max(1, _CELLS_PER_BATCH // max(1, matrix.shape[1]))
        for start in range(0, len(matrix), size):
            yield _Matrix(matrix[start : start + size])

    return Table(batches(), headed=False, decimal=".")


class _Matrix(Batch):
    def __init__(self, matrix: np.ndarray[Any, Any]) -> None:
        super().__init__(range(matrix.shape[1]), len(matrix))
        self._matrix = matrix

    def column(self, position: int) -> pa.Array:
        column = self._matrix[:, position]
        if column.dtype.kind in "biuf" and not np.ma.is_masked(column):
            return from_numpy(np.asarray(column).ravel())
        return to_column(column.tolist(), position)

    def flags(self, positions: Sequence[int]) -> Iterator[Cells]:
        if self._matrix.dtype.kind not in "biuf":
            yield from self.cells(positions)
            return
        rows, columns = self._matrix.nonzero()
        values = from_numpy(np.asarray(self._matrix[rows, columns]))
        yield select(Cells(rows, columns, values), positions)
