"""Classification by rules."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from basketry.analysis.classifying.calibration import Calibrated, Model
from basketry.analysis.classifying.class_rules import class_rules
from basketry.analysis.classifying.cpar import Cpar
from basketry.analysis.classifying.decision_list import DecisionList
from basketry.analysis.classifying.examples import Cases, Examples, Settings, presence_of
from basketry.common.checks import fraction, number, one_of, whole_number
from basketry.common.errors import InputError
from basketry.common.limits import NEVER
from basketry.data.catalogue import Cell
from basketry.kernels.arrays import Floats, RowIds, Rows
from basketry.measures import lookup
from basketry.sklearn.conditions import Feature, conditions_on, learn_feature
from basketry.sklearn.encoding import ItemEstimator, as_rows, distinct_names

_ALGORITHMS: dict[str, type[Model]] = {"list": DecisionList, "cpar": Cpar}
_READABLE_RULES, _RULES_A_CLASS = 20, 3
_SHOWN = ("algorithm", "min_support", "min_confidence", "max_length", "penalty", "by")


class RuleClassifier(ClassifierMixin, ItemEstimator[Feature]):
    """Readable rules that predict a class, with calibrated chances.

    Args:
        min_support: The least share of its class's rows that a rule holds in, so that rare
            classes get rules too.
        min_confidence: The least confidence of a rule; in a list, on the rows that it decides.
        algorithm: `list` is a short list, of which the first rule that applies decides. `cpar`
            has many rules that vote, and is usually more accurate.
        max_rules: The most rules, or None. `auto` allows a list 20, or three for each class if
            that is more, and CPAR any number.
        max_length: The most items in a rule, its class included.
        penalty: How much evidence a rule needs. At 1 it must save more in describing the labels
            than it takes to describe; less lets in weaker rules.
        by: A measure that picks a list's next rule, in place of its saving for each row.
        layout: `basket`, `onehot`, `table`, or `auto` to tell from X.
        bins: The most ranges of a table's numeric column, between which a rule's threshold lies.

    Attributes:
        rules_: The `Rules`, in order of precedence, with the training rows that each has
            `decided` and its `accuracy` on them.
        default_class_: The class of a row to which no rule applies.
    """

    def __init__(
        self,
        min_support: float = 0.01,
        min_confidence: float = 0.0,
        *,
        algorithm: str = "list",
        max_rules: int | str | None = "auto",
        max_length: int | None = 6,
        penalty: float = 1.0,
        by: str | None = None,
        layout: str = "auto",
        bins: int = 256,
    ) -> None:
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.algorithm = algorithm
        self.max_rules = max_rules
        self.max_length = max_length
        self.penalty = penalty
        self.by = by
        self.layout = layout
        self.bins = bins

    def fit(self, X: Any, y: Any) -> Self:
        kind = _ALGORITHMS[one_of(*_ALGORITHMS)("algorithm", self.algorithm)]
        target = getattr(y, "name", None) or "class"
        y = validate_data(self, y=y)
        check_classification_targets(y)
        check_consistent_length(X, y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        settings = self._settings()
        rows, items = _ascending(self._learn_items(X)), len(self.items_)
        is_table = self.layout_ == "table"
        self._conditions = conditions_on(self._columns) if is_table else presence_of(items)
        members = np.arange(len(labels))
        examples = Examples(rows, self._conditions, members, labels, len(self.classes_), items)

        self._fitted = Calibrated.learn(kind, examples, settings)
        self.default_class_ = self.classes_[self._fitted.default_label(examples)]
        used = sorted({one for rule in self._fitted.model.rules for one in rule.conditions})
        classes = (Cell(target, str(one)).item for one in self.classes_)
        names = distinct_names([*map(self._spelt, used), *classes])
        spelling = dict(zip(used, names, strict=False))
        shown = {name: getattr(self, name) for name in _SHOWN}
        shown["max_rules"] = None if settings.max_rules == NEVER else settings.max_rules
        self.rules_ = class_rules(self._fitted, examples, spelling, names[len(used) :], shown)
        return self

    def apply(self, X: Any) -> RowIds:
        """The position in `rules_` of the rule that decides each row, or -1 if none does.

        With CPAR, that is the strongest rule that applies and has the predicted class.
        """
        cases = self._cases(X)
        return self._fitted.decide(cases)[1]

    def predict_proba(self, X: Any) -> Floats:
        """The chance of each class, calibrated on rows that `fit` held out from its rules."""
        cases = self._cases(X)
        return self._fitted.chances(cases)

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _settings(self) -> Settings:
        max_rules = self.max_rules
        if max_rules == "auto":
            readable = max(_READABLE_RULES, _RULES_A_CLASS * len(self.classes_))
            max_rules = readable if self.algorithm == "list" else None
        if not 0 <= (penalty := number("penalty", self.penalty)) < np.inf:
            raise InputError(f"penalty is a finite number from 0, not {self.penalty!r}.")
        return Settings(
            fraction("min_support", self.min_support),
            fraction("min_confidence", self.min_confidence),
            _limit("max_length", self.max_length, least=2) - 1,
            _limit("max_rules", max_rules, least=1),
            penalty,
            None if self.by is None else lookup(self.by),
        )

    def _learn_column(self, values: pd.Series, bins: int) -> Feature:
        return learn_feature(values, bins)

    def _cases(self, X: Any) -> Cases:
        check_is_fitted(self)
        matrix = self._encode(X)
        return Cases(_ascending(matrix), self._conditions, np.arange(matrix.shape[0]))

    def _spelt(self, condition: int) -> str:
        if self.layout_ != "table":
            return self.items_[condition]
        edges = self._conditions.columns
        at = int(edges.searchsorted(condition, side="right")) - 1
        return self._columns[at].spelt(condition - edges[at], self._column_names()[at])


def _limit(name: str, value: object, least: int) -> int:
    return NEVER if value is None else whole_number(name, value, least)


def _ascending(matrix: sparse.csr_array) -> Rows:
    matrix.sort_indices()
    return as_rows(matrix)
