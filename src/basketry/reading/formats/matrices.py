"""NumPy arrays and SciPy's sparse matrices. Their columns are named by position."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, spell
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.rows import offsets_of
from basketry.data.validation import check_offsets
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.items import encode
from basketry.reading.job import COLUMN_OPTIONS, Job
from basketry.reading.tables import Batch, Cells, Table, select

_CELLS_PER_BATCH = 1 << 22


def sparse_transactions(matrix: Any, job: Job) -> Transactions:
    job.forbid(*COLUMN_OPTIONS, because="a sparse matrix has no columns to name. Slice it instead")
    job.forbid("split", because="a sparse matrix is one-hot")
    if job.layout not in (None, "onehot"):
        raise InputError(
            f"{spell(layout=job.layout)} does not apply, as a sparse matrix is one-hot."
        )
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("A sparse matrix needs a row of flags or counts for each transaction.")
    rows = _checked(matrix).tocsr()
    offsets, columns, held = rows.indptr, rows.indices, rows.data > 0
    if not held.all():
        job.notes.dropped(int((rows.data < 0).sum()), "cell", "with a negative count")
        offsets, columns = offsets_of(held.view(np.int8))[offsets], columns[held]
    return Transactions.from_lists(offsets, *encode(from_numpy(columns), job.missing))


def _checked(matrix: Any) -> Any:
    """SciPy trusts the indices that it is given, and converting wrong ones would crash."""
    if matrix.format not in ("bsr", "coo", "csc", "csr"):
        return matrix
    try:
        # It shares the arrays, and its checks leave the original alone.
        view = type(matrix)(matrix)
        if matrix.format != "coo":
            view.check_format()
    except ValueError as error:
        raise InputError(f"The sparse matrix is malformed: {error}.") from error
    if matrix.format != "coo":
        check_offsets(view.indptr, len(view.indices))  # SciPy skips this if they end at 0.
    return view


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
