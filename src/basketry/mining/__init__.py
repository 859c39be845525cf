"""The miners. Each turns its options into a query, which `framework` runs."""

from basketry.mining.itemsets.miner import mine_hyperedges, mine_itemsets
from basketry.mining.itemsets.survey import survey
from basketry.mining.rules.miner import mine_rules
from basketry.mining.utility.miner import mine_utility_itemsets

__all__ = ["mine_hyperedges", "mine_itemsets", "mine_rules", "mine_utility_itemsets", "survey"]
