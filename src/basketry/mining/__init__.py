"""The public miners: thresholds, constraints, the best results and the memory budget."""

from basketry.mining.framework.query import in_batches, whole
from basketry.mining.itemsets.survey import survey
from basketry.mining.miners import ask_hyperedges, ask_itemsets, ask_rules
from basketry.mining.utility import mine_utility_itemsets

mine_itemsets = whole(ask_itemsets, "mine_itemsets")
mine_rules = whole(ask_rules, "mine_rules")
mine_hyperedges = whole(ask_hyperedges, "mine_hyperedges")
stream_itemsets = in_batches(ask_itemsets)
stream_rules = in_batches(ask_rules)

__all__ = [
    "mine_hyperedges",
    "mine_itemsets",
    "mine_rules",
    "mine_utility_itemsets",
    "stream_itemsets",
    "stream_rules",
    "survey",
]
