"""What both estimators share: X as transactions, by a vocabulary that `fit` fixes."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, unknown
from basketry.common.threads import spans
from basketry.data import Transactions
from basketry.data.rows import for_kernel, offsets_of, slice_rows
from basketry.data.vocabulary import clean, recode
from basketry.kernels.arrays import Offsets, Rows
from basketry.reading import read
from basketry.results.patterns import Patterns
from basketry.sklearn import columns, layouts

_ROWS_AT_ONCE = 1 << 16

Column = TypeVar("Column", bound=columns.Column)


class ItemEstimator(BaseEstimator, Generic[Column]):
    """Reads baskets, one-hot matrices and tables, and sets `layout_` and `items_`."""

    layout: str
    bins: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _learn_items(self, X: Any) -> sparse.csr_array:
        """Fix the vocabulary, and return a matrix with a column for each of `items_`."""
        if self.layout not in layouts.LAYOUTS:
            raise unknown("layout", self.layout, layouts.LAYOUTS)
        for fitted in [name for name in vars(self) if name.endswith("_in_")]:
            delattr(self, fitted)  # Baskets have no columns, whatever an earlier fit saw.
        X = layouts.as_pandas(X)
        if self.layout == "basket" or (self.layout == "auto" and layouts.holds_baskets(X)):
            baskets = _read_baskets(X)
            self.layout_, self._names = "basket", baskets.names
            self.items_ = distinct_names(self._names.to_pylist())
            return self._encode(baskets)
        table = self._checked(X, reset=True)
        if self.layout == "onehot" or (self.layout == "auto" and layouts.is_onehot(table)):
            self.layout_ = "onehot"
        else:
            self.layout_, bins = "table", whole_number("bins", self.bins, least=2)
            self._columns = [self._learn_column(one, bins) for one in layouts.columns_of(table)]
        self.items_ = self._items_under(self._column_names())
        return self._encode_table(table)

    def _learn_column(self, values: pd.Series, bins: int) -> Column:
        raise NotImplementedError

    def _column_names(self) -> list[str]:
        numbered = (f"x{at}" for at in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))

    def _items_under(self, names: Iterable[str]) -> list[str]:
        """The items of a table or a one-hot matrix whose columns have these names."""
        if self.layout_ == "onehot":
            return distinct_names(names)
        named = zip(self._columns, names, strict=True)
        return distinct_names(item for column, name in named for item in column.items(name))

    def _encode(self, X: Any) -> sparse.csr_array:
        """The items that each row holds. Those that `fit` did not see are left out."""
        X = layouts.as_pandas(X)
        if self.layout_ != "basket":
            return self._encode_table(self._checked(X, reset=False))
        baskets = _read_baskets(X)
        offsets, items = baskets.rows
        return self._matrix(offsets, recode(baskets.names, self._names)[items])

    def _encode_table(self, table: layouts.Table) -> sparse.csr_array:
        if self.layout_ == "onehot":
            return layouts.flags_of(table)
        codes, first = np.empty(table.shape, np.int32), 0
        for at, values in enumerate(layouts.columns_of(table)):
            within = self._columns[at].codes(values)
            codes[:, at] = np.where(within < 0, -1, first + within)
            first += len(self._columns[at])
        return self._matrix(np.arange(len(codes) + 1) * codes.shape[1], codes.ravel())

    def _checked(self, X: Any, reset: bool) -> layouts.Table:
        if isinstance(X, pd.DataFrame) and X.size and not layouts.is_matrix(X):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, object)  # Or numbers that stand beside text would become text.
        options = {"accept_sparse": "csr", "dtype": None, "ensure_all_finite": False}
        return validate_data(self, X, reset=reset, **options)

    def _matrix(self, offsets: Offsets, codes: NDArray[np.integer[Any]]) -> sparse.csr_array:
        known = codes >= 0
        entries = known[known], codes[known], offsets_of(known.view(np.int8))[offsets]
        return sparse.csr_array(entries, (len(offsets) - 1, len(self.items_)))


def as_rows(matrix: sparse.csr_array) -> Rows:
    return Rows(for_kernel(matrix.indptr, np.int64), for_kernel(matrix.indices, np.int32))


def as_transactions(matrix: sparse.csr_array, names: list[str]) -> Transactions:
    return Transactions(as_rows(matrix), pa.array(names, pa.string())).vouched_for()


def holding(patterns: Patterns, data: Transactions) -> sparse.csr_array:
    """Whether each transaction holds each itemset, or each rule's antecedent. Indices ascend."""

    def in_span(span: tuple[int, int]) -> sparse.csr_array:
        """A listed match takes five times the room that it does in the matrix."""
        some = Transactions(slice_rows(data.rows, *span), data.names).vouched_for()
        found = patterns.matches(some).to_arrow()
        starts = found["row"].to_numpy().searchsorted(np.arange(len(patterns) + 1))
        # Much of scikit-learn refuses 64-bit indices, which SciPy would keep.
        index = np.int32 if len(found) < 2**31 else np.int64
        holders = found["transaction"].to_numpy().astype(index)
        entries = np.ones(len(found), bool), holders, starts.astype(index)
        return sparse.csc_array(entries, (len(some), len(patterns))).tocsr()

    if not len(patterns):
        return sparse.csr_array((len(data), 0), dtype=bool)
    return sparse.vstack(list(map(in_span, spans(len(data), _ROWS_AT_ONCE))), "csr")


def distinct_names(labels: Iterable[object]) -> list[str]:
    """Labels as items, with a mark on any that would otherwise merge with an earlier one."""
    names: dict[str, None] = {}
    for label in labels:
        name = clean(str(label))
        while not name or name in names:
            name += "'"
        names[name] = None
    return list(names)


def _read_baskets(X: Any) -> Transactions:
    baskets = read(X) if isinstance(X, Transactions) else read(X, layout="basket")
    if baskets.weights is not None:
        raise InputError("Weighted transactions are not supported here. Repeat the rows.")
    return baskets
