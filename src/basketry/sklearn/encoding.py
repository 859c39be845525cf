"""What both estimators share: X as transactions, by a vocabulary that `fit` fixes."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, unknown
from basketry.kernels.arrays import Offsets, RowIds, Rows
from basketry.reading import read
from basketry.results.patterns import Patterns
from basketry.sklearn import columns
from basketry.transactions import Transactions
from basketry.transactions.rows import for_kernel, offsets_of
from basketry.transactions.vocabulary import clean, recode

LAYOUTS = ("auto", "basket", "onehot", "table")


class ItemEstimator(BaseEstimator):
    """Reads baskets, one-hot matrices and tables, and sets `layout_` and `items_`."""

    layout: str
    bins: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _learn_items(self, X: Any, y: RowIds | None = None) -> sparse.csr_array:
        """Fix the vocabulary, and return a matrix with a column for each of `items_`."""
        if self.layout not in LAYOUTS:
            raise unknown("layout", self.layout, LAYOUTS)
        if self.layout == "basket" or (self.layout == "auto" and _holds_baskets(X)):
            baskets = read(X)
            self.layout_, self._names = "basket", baskets.names
            self.items_ = distinct_names(self._names.to_pylist())
            return self._encode(baskets)
        table = self._checked(X, reset=True)
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(table.shape[1])])
        if self.layout == "onehot" or (self.layout == "auto" and _is_onehot(table)):
            self.layout_, self.items_ = "onehot", distinct_names(names)
        else:
            bins = whole_number("bins", self.bins, least=2)
            named = zip(names, _dense(table).T, strict=True)
            self._columns = [columns.learn(name, values, bins, y) for name, values in named]
            items = (item for column in self._columns for item in column.items)
            self.layout_, self.items_ = "table", distinct_names(items)
        return self._encode(X)

    def _encode(self, X: Any) -> sparse.csr_array:
        """The items that each row holds. Those that `fit` did not see are left out."""
        if self.layout_ == "basket":
            baskets = read(X)
            if baskets.weights is not None:
                raise InputError("Weighted transactions are not supported here. Repeat the rows.")
            offsets, items = baskets.rows
            return self._matrix(offsets, recode(baskets.names, self._names)[items])
        table = self._checked(X, reset=False)
        if self.layout_ == "onehot":
            filled = table if sparse.issparse(table) else np.where(pd.isna(table), 0, table)
            matrix = sparse.csr_array(filled, dtype=np.float32, copy=True)
            matrix.sum_duplicates()
            return self._matrix(matrix.indptr, np.where(abs(matrix.data) > 0, matrix.indices, -1))
        codes, first = np.empty(table.shape, np.int64), 0
        for at, (column, values) in enumerate(zip(self._columns, _dense(table).T, strict=True)):
            within = column.codes(values)
            codes[:, at] = np.where(within < 0, -1, first + within)
            first += len(column.items)
        return self._matrix(np.arange(len(codes) + 1) * codes.shape[1], codes.ravel())

    def _checked(self, X: Any, reset: bool) -> Any:
        if isinstance(X, pd.DataFrame) and len(set(X.dtypes)) > 1:
            X = X.astype(object)  # Each column keeps its own kind of value.
        options = {"accept_sparse": "csr", "dtype": None, "ensure_all_finite": False}
        return validate_data(self, X, reset=reset, **options)

    def _matrix(self, offsets: Offsets, codes: NDArray[np.integer[Any]]) -> sparse.csr_array:
        known = codes >= 0
        entries = known[known], codes[known], offsets_of(known.view(np.int8))[offsets]
        return sparse.csr_array(entries, (len(offsets) - 1, len(self.items_)))


def as_transactions(matrix: sparse.csr_array, names: list[str]) -> Transactions:
    rows = Rows(for_kernel(matrix.indptr, np.int64), for_kernel(matrix.indices, np.int32))
    return Transactions(rows, pa.array(names, pa.string()))


def holding(patterns: Patterns, data: Transactions) -> sparse.csr_array:
    """Whether each transaction holds each itemset, or each rule's antecedent."""
    shape = len(data), len(patterns)
    if not len(patterns):
        return sparse.csr_array(shape, dtype=bool)
    found = patterns.matches(data).to_arrow()
    places = [found[name].to_numpy().astype(np.int32) for name in ("transaction", "row")]
    return sparse.csr_array((np.ones(len(found), bool), places), shape)


def distinct_names(labels: Iterable[object]) -> list[str]:
    """Labels as items, with a mark on any that would otherwise merge with an earlier one."""
    names: dict[str, None] = {}
    for label in labels:
        name = clean(str(label))
        while not name or name in names:
            name += "'"
        names[name] = None
    return list(names)


def _holds_baskets(X: Any) -> bool:
    """Lists are baskets, unless they are equally long and numeric, as a matrix's rows are."""
    if isinstance(X, Transactions | pa.Array | pa.ChunkedArray):
        return True
    if not isinstance(X, list | tuple):
        is_column = len(getattr(X, "shape", ())) == 1 and len(X) > 0
        return (
            is_column
            and isinstance(first := next(iter(X)), Collection)
            and not isinstance(first, str)
        )
    if not all(isinstance(row, list | tuple | np.ndarray) for row in X):
        return any(isinstance(row, set | frozenset) for row in X)
    return len(set(map(len, X))) > 1 or all(isinstance(cell, str) for row in X for cell in row)


def _is_onehot(table: Any) -> bool:
    if sparse.issparse(table) or table.dtype == bool:
        return True
    return not pd.isna(table).any() and bool(((table == 0) | (table == 1)).all())


def _dense(table: Any) -> Any:
    return table.toarray() if sparse.issparse(table) else table
