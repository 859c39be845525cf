"""Frequent itemsets as features."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from basketry.common.errors import InputError
from basketry.mining import mine_itemsets
from basketry.sklearn.encoding import ItemEstimator, as_transactions, distinct_names, holding


class ItemsetFeatures(TransformerMixin, ItemEstimator):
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

    def fit(self, X: Any, y: object = None) -> Self:
        found = mine_itemsets(
            as_transactions(self._learn_items(X), self.items_),
            min_support=self.min_support,
            top=self.top,
            kind=self.kind,
            min_length=self.min_length,
            max_length=self.max_length,
            progress=False,
        )
        # A model is pickled and passed around, so it must not carry its training rows.
        self.itemsets_ = replace(found, origin=replace(found.origin, source=None))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        data = as_transactions(self._encode(X), self.items_)
        features = holding(self.itemsets_, data).astype(np.float64)
        return features if self.sparse_output else features.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each column's items, joined by `&`."""
        check_is_fitted(self)
        if input_features is not None:
            expected = getattr(self, "feature_names_in_", input_features)
            if len(input_features) != getattr(self, "n_features_in_", len(input_features)):
                raise InputError("input_features should have length equal to that of X's rows.")
            if list(input_features) != list(expected):
                raise InputError("input_features is not equal to feature_names_in_.")
        return np.array(distinct_names(" & ".join(row.items) for row in self.itemsets_), object)
