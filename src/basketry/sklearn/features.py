"""Frequent itemsets as features."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from basketry.common.errors import InputError
from basketry.data import Transactions
from basketry.mining import mine_itemsets
from basketry.sklearn import columns
from basketry.sklearn.encoding import ItemEstimator, as_transactions, distinct_names, holding


class ItemsetFeatures(TransformerMixin, ItemEstimator[columns.Column]):
    """A column for each mined itemset, which is 1 in the rows that hold it.

    Args:
        min_support: The least share of rows that hold a set.
        top: The most columns; the most frequent sets win. None sets no limit.
        kind: `frequent`, `closed`, `maximal` or `generators`.
        min_length: The fewest items in a set.
        max_length: The most items in a set.
        layout: `basket`, `onehot`, `table`, or `auto` to tell from X.
        bins: The most ranges that a table's numeric column is cut into.
        sparse_output: Whether `transform` returns a sparse matrix.

    Attributes:
        itemsets_: The `Itemsets`, in the order of the columns.
    """

    def __init__(
        self,
        min_support: float | None = 0.01,
        *,
        top: int | None = 1000,
        kind: str = "frequent",
        min_length: int = 1,
        max_length: int | None = 3,
        layout: str = "auto",
        bins: int = 4,
        sparse_output: bool = False,
    ) -> None:
        self.min_support = min_support
        self.top = top
        self.kind = kind
        self.min_length = min_length
        self.max_length = max_length
        self.layout = layout
        self.bins = bins
        self.sparse_output = sparse_output

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def fit(self, X: Any, y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Any:
        return self._features_of(self._fit(X))

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._features_of(as_transactions(self._encode(X), self.items_))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each column's items, joined by `&`. `input_features` names the columns of an array."""
        check_is_fitted(self)
        items = self.items_
        if input_features is not None and self.layout_ != "basket":
            if len(input_features) != self.n_features_in_:
                raise InputError("input_features should have length equal to that of X's rows.")
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                raise InputError("input_features is not equal to feature_names_in_.")
            items = self._items_under(input_features)
        renamed = dict(zip(self.items_, items, strict=True))
        names = (" & ".join(renamed[item] for item in row.items) for row in self.itemsets_)
        return np.array(distinct_names(names), object)

    def _learn_column(self, values: pd.Series, bins: int) -> columns.Column:
        return columns.learn(values, bins)

    def _fit(self, X: Any) -> Transactions:
        data = as_transactions(self._learn_items(X), self.items_)
        found = mine_itemsets(
            data,
            min_support=self.min_support,
            top=self.top,
            kind=self.kind,
            min_length=self.min_length,
            max_length=self.max_length,
            progress=False,
        )
        self.itemsets_ = replace(found, origin=found.origin.without_source())
        return data

    def _features_of(self, data: Transactions) -> Any:
        features = holding(self.itemsets_, data).astype(np.float32)
        return features if self.sparse_output else features.toarray()
