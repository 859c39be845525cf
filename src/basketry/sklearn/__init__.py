"""Itemsets as features, and rules as a classifier, for scikit-learn."""

# ruff: noqa: E402

from basketry.common.extras import require

require("pandas", "sklearn")
require("sklearn", "sklearn")

from basketry.sklearn.classifier import RuleClassifier
from basketry.sklearn.features import ItemsetFeatures

__all__ = ["ItemsetFeatures", "RuleClassifier"]
