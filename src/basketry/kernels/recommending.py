"""The best few items for each basket.

An offer is one consequent item of one rule. Offers are numbered from the best, so that comparing
two is comparing their numbers.
"""

from typing import NamedTuple

from basketry.kernels.arrays import ItemCodes, RowIds, Rows
from basketry.kernels.compiling import inlined, kernel
from basketry.kernels.set_tree import Members, Tree, Walk, mark, nodes_within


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
def best_offers(offers: Offers, baskets: Rows, walk: Walk, best: RowIds) -> None:
    """Improve row b of `best` for basket b. An unfilled place holds the number of offers."""
    offsets, entries = offers.by_antecedent
    for basket in range(len(best)):
        items = baskets.items[baskets.offsets[basket] : baskets.offsets[basket + 1]]
        mark(items, walk, True)
        for node in walk.nodes[: nodes_within(offers.tree, items, walk)]:
            for offer in entries[offsets[node] : offsets[node + 1]]:
                if offer > best[basket, -1]:  # This antecedent's other offers are worse still.
                    break
                if not walk.held[offers.items[offer]]:
                    shortlist(offer, offers.items, best[basket])
        mark(items, walk, False)
