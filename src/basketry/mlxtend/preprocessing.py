"""The encoder of `mlxtend.preprocessing`."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, lil_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from basketry.common.errors import InputError, quoted
from basketry.data.rows import offsets_of
from basketry.data.vocabulary import is_null


class TransactionEncoder(TransformerMixin, BaseEstimator):
    """Turns lists of items into a one-hot array, whose columns are the items in `columns_`."""

    def fit(self, X: Iterable[Iterable[Any]]) -> Self:
        found = set(chain.from_iterable(_baskets_of(X)))
        items = _without_padding(found)
        if len(items) < len(found):  # Integers turn into floats when they are padded with NaN.
            items = [int(one) if isinstance(one, float) and one % 1 == 0 else one for one in items]
        self.columns_ = sorted(items)
        self.columns_mapping_ = {item: column for column, item in enumerate(self.columns_)}
        return self

    def transform(self, X: Iterable[Any], sparse: bool = False) -> Any:
        baskets = _baskets_of(X)
        try:
            matrix = self._matrix(baskets)
        except KeyError:  # Looking for padding first would slow down the baskets that have none.
            matrix = self._matrix(list(map(_without_padding, baskets)))
        matrix.sum_duplicates()
        return matrix if sparse else matrix.toarray()

    def fit_transform(self, X: Iterable[Any], sparse: bool = False) -> Any:
        baskets = _baskets_of(X)
        return self.fit(baskets).transform(baskets, sparse=sparse)

    def inverse_transform(self, array: Any) -> list[list[Any]]:
        rows = lil_matrix(array, dtype=bool).rows if np.shape(array)[0] else []
        return [[self.columns_[column] for column in row] for row in rows]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.fromiter(self.columns_, object)

    def _matrix(self, baskets: list[Any]) -> csr_matrix:
        offsets = offsets_of(np.fromiter(map(len, baskets), np.int64))
        items = chain.from_iterable(baskets)
        columns = np.fromiter(map(self.columns_mapping_.__getitem__, items), np.int64)
        shape = len(baskets), len(self.columns_)
        return csr_matrix((np.ones(len(columns), bool), columns, offsets), shape)


def _without_padding(items: Iterable[Any]) -> list[Any]:
    return [item for item in items if not is_null(item)]


def _baskets_of(X: Any) -> list[Any]:
    # Iterating over a frame of any library would give its columns or their names.
    baskets = _rows_of(X) if hasattr(X, "columns") else list(X)
    if all(issubclass(kind, list | tuple | set) for kind in set(map(type, baskets))):
        return baskets
    for basket in baskets:
        if isinstance(basket, str | bytes):
            raise InputError(
                f"A basket is a list of items, but one is the text {quoted([basket])}, which "
                "would be cut into letters. Split it first, as in df['items'].str.split(',')."
            )
    return [[] if is_null(basket) else basket for basket in baskets]


def _rows_of(frame: Any) -> list[Any]:
    """The baskets of a frame with one column, or with columns that are only positions."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"The encoder takes lists of items or a pandas frame, not a {type(frame).__module__}."
            f"{type(frame).__name__}. Convert it, or give it to basketry.mine_itemsets."
        )
    if frame.shape[1] == 1:
        return list(frame.iloc[:, 0])
    if frame.size and frame.isin([0, 1]).all(axis=None):
        raise InputError("The frame is one-hot already. Give it to the miner as it is.")
    if list(frame.columns) != list(range(frame.shape[1])):
        raise InputError(
            f"The frame has named columns ({quoted(frame.columns)}), so its rows may not be "
            "baskets. If every cell is an item, pass df.to_numpy(). If the rows are order lines, "
            "pass df.groupby(order_column)[item_column].agg(list). If the columns are attributes, "
            "use pd.get_dummies(df) in place of the encoder."
        )
    return list(frame.to_numpy(object).tolist())
