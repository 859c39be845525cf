"""Itemsets, rules and sequences from Spark DataFrames, found on the executors."""

# ruff: noqa: E402

from basketry.common.extras import require

require("pyspark", "spark")

from basketry.spark.miners import mine_itemsets, mine_rules, mine_sequences

__all__ = ["mine_itemsets", "mine_rules", "mine_sequences"]
