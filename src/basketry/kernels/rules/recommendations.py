"""The best few items for each basket.

An offer is one consequent item of one rule. Offers are numbered from the best, so that comparing
two is comparing their numbers.
"""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import ItemCodes, RowIds, Rows
from basketry.kernels.indexes.basket_blocks import BASKETS, Block, leave_block, search_block
from basketry.kernels.indexes.set_tree import Members, Tree
from basketry.kernels.jit.bits import ONE, lowest_bit
from basketry.kernels.jit.compiling import inlined, kernel


class Offers(NamedTuple):
    tree: Tree
    by_antecedent: Members
    items: ItemCodes


@inlined
def shortlist(offer: int, items: ItemCodes, best: RowIds) -> None:
    """Put an offer among the ascending `best`, in place of a worse one for its item or the last."""
    at = 0
    while at < len(best) - 1 and best[at] < len(items) and items[best[at]] != items[offer]:
        at += 1
    if offer < best[at]:
        while at and best[at - 1] > offer:
            best[at] = best[at - 1]
            at -= 1
        best[at] = offer


@kernel
def best_offers(offers: Offers, baskets: Rows, block: Block, best: RowIds) -> None:
    """Improve row b of `best` for basket b. An unfilled place holds the number of offers."""
    offsets, entries = offers.by_antecedent
    for first in range(0, len(best), BASKETS):
        last = min(first + BASKETS, len(best))
        for at in range(search_block(offers.tree, baskets, first, last, block)):
            node, hopeful = block.walk.nodes[at], block.covers[at]
            for offer in entries[offsets[node] : offsets[node + 1]]:
                lacking = hopeful & ~block.tidsets[offers.items[offer]]
                while lacking:
                    bit = lowest_bit(lacking)
                    if offer < best[first + bit, -1]:
                        shortlist(offer, offers.items, best[first + bit])
                    else:  # This antecedent's other offers are worse still.
                        hopeful ^= ONE << np.uint64(bit)
                    lacking &= lacking - ONE
                if not hopeful:
                    break
        leave_block(baskets, first, last, block)
