"""mlxtend's interface on Basketry's engine: put `basketry.` before `mlxtend` in the import."""

# ruff: noqa: E402

from basketry.common.extras import require

require("pandas", "sklearn")
require("sklearn", "sklearn")

from basketry.mlxtend.frequent_patterns import (
    apriori,
    association_rules,
    fpgrowth,
    fpmax,
    hmine,
)
from basketry.mlxtend.preprocessing import TransactionEncoder

__all__ = ["TransactionEncoder", "apriori", "association_rules", "fpgrowth", "fpmax", "hmine"]
