"""Telling baskets, one-hot matrices and tables apart, and taking the last two apart."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from basketry.common.errors import InputError
from basketry.common.matrices import sparse_of
from basketry.data import Transactions
from basketry.data.vocabulary import is_null

LAYOUTS = ("auto", "basket", "onehot", "table")

Table = Any
"""An array, a sparse matrix, or a pandas frame whose columns keep their own types."""

_ROWS = (list, tuple, np.ndarray)
_BASKETS = (*_ROWS, set, frozenset)


def as_pandas(X: Any) -> Any:
    """A Polars frame or an Arrow table as a pandas frame, and anything else as it is."""
    return X.to_pandas() if hasattr(X, "to_pandas") and hasattr(X, "columns") else X


def holds_baskets(X: Any) -> bool:
    if isinstance(X, Transactions | pa.Array | pa.ChunkedArray):
        return True
    if isinstance(X, list | tuple):
        return _are_baskets([row for row in X if isinstance(row, _ROWS) or not is_null(row)])
    if isinstance(X, pd.DataFrame):
        lists = [name for name, column in X.items() if _holds_lists(column)]
        if lists and X.shape[1] > 1:
            raise InputError(
                f"The column {lists[0]!r} holds baskets, and others stand beside it. Pass it "
                "alone, or give it an ItemsetFeatures of its own in a ColumnTransformer."
            )
        return bool(lists)
    if len(getattr(X, "shape", ())) != 1:
        return False
    cells = np.asarray(X)  # Polars gives a matrix for its lists of one fixed length.
    return cells.ndim > 1 or _holds_lists(pd.Series(cells))


def _are_baskets(rows: list[Any]) -> bool:
    """Lists are baskets, unless they are equally long and hold a number or repeat a value."""
    if not all(isinstance(row, _ROWS) for row in rows):
        return any(isinstance(row, set | frozenset) for row in rows)
    return len(set(map(len, rows))) > 1 or all(
        all(isinstance(cell, str) for cell in row) and len(set(row)) == len(row) for row in rows
    )


def _holds_lists(column: pd.Series) -> bool:
    return column.dtype.kind == "O" and isinstance(
        next((cell for cell in column if not is_null(cell)), None), _BASKETS
    )


def is_matrix(frame: pd.DataFrame) -> bool:
    """Whether one array, dense or sparse, can stand for the frame with no loss."""
    kinds = set(frame.dtypes)
    if all(isinstance(kind, pd.SparseDtype) and not kind.fill_value for kind in kinds):
        return True
    return len(kinds) == 1 and isinstance(kind := kinds.pop(), np.dtype) and kind.kind in "biuf"


def is_onehot(table: Table) -> bool:
    if sparse.issparse(table):
        return True
    return all(
        column.dtype == bool or (column.notna().all() and ((column == 0) | (column == 1)).all())
        for column in columns_of(table)
    )


def columns_of(table: Table) -> Iterator[pd.Series]:
    if not isinstance(table, pd.DataFrame):
        dense = table.toarray() if sparse.issparse(table) else table
        table = pd.DataFrame(
            dense, dtype=dense.dtype if dense.dtype.kind == "O" else None, copy=False
        )
    return (column for _, column in table.items())


def flags_of(table: Table) -> sparse.csr_array:
    """The cells that are neither 0 nor a gap."""
    if sparse.issparse(table):
        return sparse.csr_array(abs(table) > 0)
    if isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        return sparse_of(table if table.dtype == bool else (table > 0) | (table < 0))
    flags = [column.to_numpy(np.float64, na_value=0) != 0 for column in columns_of(table)]
    return sparse_of(np.array(flags).T)
