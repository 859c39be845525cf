"""Compiling the miners' kernels ahead of use."""

from basketry.mining import mine_itemsets, mine_rules, mine_utility_itemsets


def warm_up() -> None:
    baskets = [[0, 1, 2, 3], [0, 1, 2], [0, 1], [2, 3]]
    mine_rules(baskets)
    mine_itemsets(baskets, min_count=1, algorithm="apriori")
    mine_itemsets(baskets, min_count=1, kind="generators")
    mine_utility_itemsets(baskets, item_weights=dict.fromkeys(range(4), 1))
