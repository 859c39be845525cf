"""Compiling the miners' kernels ahead of use."""

from basketry.data.equal_rows import estimate_merged_size
from basketry.mining import mine_itemsets, mine_rules, mine_utility_itemsets
from basketry.mining.sequences.miner import mine_sequence_rules, mine_sequences
from basketry.reading import read


def warm_up() -> None:
    baskets = [[0, 1, 2, 3], [0, 1, 2], [0, 1], [2, 3]]
    mine_rules(baskets)
    # The root takes each of its forms: bitmaps above, then lists, then masks.
    mine_itemsets([[item, item + 1] for item in range(1000)], min_count=1)
    mine_itemsets([set(range(12)) - {item} for item in range(12)], min_count=1)
    estimate_merged_size(read(baskets))
    mine_itemsets(baskets, min_count=1, algorithm="apriori")
    mine_itemsets(baskets, min_count=1, kind="generators")
    mine_sequences([baskets], kind="closed", min_count=1, max_length=2, window=2).to_arrow()
    mine_sequence_rules([[0, 1]] * 9).significant()
    mine_utility_itemsets(baskets, item_weights=dict.fromkeys(range(4), 1), min_count=1)
