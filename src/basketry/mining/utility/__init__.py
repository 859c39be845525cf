"""Itemsets ranked by what they bring in, so that rare but valuable items surface."""

from basketry.mining.utility.miner import mine_utility_itemsets

__all__ = ["mine_utility_itemsets"]
