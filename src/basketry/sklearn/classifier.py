"""Classification by association rules."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from basketry.analysis.decision_list import decision_list
from basketry.common.checks import fraction
from basketry.data import Transactions
from basketry.data.catalogue import Cell
from basketry.data.vocabulary import codes_of, recode
from basketry.kernels.arrays import Floats, RowIds, Rows
from basketry.mining import mine_rules
from basketry.mining.framework.thresholds import least_count
from basketry.patterns.ordering import precedence, stable_order
from basketry.results import Origin, Rules
from basketry.sklearn.encoding import ItemEstimator, as_transactions, distinct_names, holding


class RuleClassifier(ClassifierMixin, ItemEstimator):
    """A short list of readable rules, of which the first that applies decides (CBA).

    Args:
        min_support: The least share of its class's rows that a rule holds in, so that rare
            classes get rules too.
        min_confidence: The least confidence of a rule.
        max_length: The most items in a rule, its class included.
        by: The measure that gives rules precedence. Ties go to the more frequent, then the shorter.
            CBA's is `confidence`; `laplace` is that with less trust in rare rules.
        layout: `basket`, `onehot`, `table`, or `auto` to tell from X.
        bins: The most ranges that a table's numeric column is cut into.

    Attributes:
        rules_: The `Rules`, in order of precedence.
        default_class_: The class of a row to which no rule applies.
    """

    def __init__(
        self,
        min_support: float = 0.01,
        min_confidence: float = 0.5,
        *,
        max_length: int | None = 4,
        by: str = "laplace",
        layout: str = "auto",
        bins: int = 4,
    ) -> None:
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.max_length = max_length
        self.by = by
        self.layout = layout
        self.bins = bins

    def fit(self, X: Any, y: Any) -> Self:
        target = getattr(y, "name", None) or "class"
        y = validate_data(self, y=y)
        check_classification_targets(y)
        check_consistent_length(X, y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        features = self._learn_items(X, labels)
        names = distinct_names(
            [*self.items_, *(Cell(target, str(one)).item for one in self.classes_)]
        )
        targets = sparse.eye_array(len(self.classes_), dtype=bool, format="csr")[labels]
        data = as_transactions(sparse.hstack([features, targets], format="csr"), names)
        class_items, sizes = names[len(self.items_) :], np.bincount(labels)

        rules = self._class_rules(data, dict(zip(class_items, sizes.tolist(), strict=True)))
        rules = rules.take(stable_order(precedence(rules, self.by)))
        kept, tallies = decision_list(rules, data, codes_of(rules.origin.names, class_items))
        self.rules_ = rules.take(kept)
        # Less than one row's worth of the prior keeps every chance above 0, and no leader changes.
        smoothed = tallies + sizes / len(labels)
        self._chances = smoothed / smoothed.sum(axis=1, keepdims=True)
        self.default_class_ = self.classes_[self._chances[-1].argmax()]
        return self

    def apply(self, X: Any) -> RowIds:
        """The position in `rules_` of the rule that decides each row, or -1 for the default."""
        check_is_fitted(self)
        applying = holding(self.rules_, as_transactions(self._encode(X), self.items_))
        first = np.append(applying.indices, -1)[applying.indptr[:-1]]
        return np.where(np.diff(applying.indptr), first, -1)

    def predict_proba(self, X: Any) -> Floats:
        """The share of each class among the training rows that the same rule decided."""
        deciding = self.apply(X)
        return np.asarray(self._chances[deciding])

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _class_rules(self, data: Transactions, sizes: dict[str, int]) -> Rules:
        """The rules for each class, each at its own threshold, under one vocabulary."""
        share = fraction("min_support", self.min_support)
        found = [
            mine_rules(
                data,
                min_count=least_count(share, size),
                min_confidence=self.min_confidence,
                max_length=self.max_length,
                consequent=[item],
                progress=False,
            )
            for item, size in sizes.items()
        ]
        used = [pa.array(sizes, pa.string()), *(rules.origin.names for rules in found)]
        names = pa.concat_arrays(used).unique().sort()
        origin = Origin(names, len(data), len(data.names), self.get_params())
        for at, rules in enumerate(found):
            code_of = recode(rules.origin.names, names)
            left, right = (Rows(side.offsets, code_of[side.items]) for side in rules.sides)
            found[at] = replace(rules, origin=origin, antecedents=left, consequents=right, extra={})
        return Rules.concat(found)
