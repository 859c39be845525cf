"""Listing the transactions that hold each set."""

from typing import NamedTuple

from basketry.kernels.arrays import Flags, Offsets, RowIds, Rows
from basketry.kernels.compiling import kernel
from basketry.kernels.set_tree import Members, Tree, Walk, mark, nodes_within


class Sought(NamedTuple):
    tree: Tree
    by_node: Members
    consequents: Rows


class Found(NamedTuple):
    """The next match of row r goes to position cursors[r]."""

    cursors: Offsets
    transactions: RowIds
    has_consequent: Flags


@kernel
def list_matches(
    sought: Sought, baskets: Rows, start: int, stop: int, walk: Walk, found: Found
) -> None:
    offsets, rows = sought.by_node
    consequents = sought.consequents
    for basket in range(start, stop):
        items = baskets.items[baskets.offsets[basket] : baskets.offsets[basket + 1]]
        mark(items, walk, True)
        for node in walk.nodes[: nodes_within(sought.tree, items, walk)]:
            for row in rows[offsets[node] : offsets[node + 1]]:
                at = found.cursors[row]
                found.cursors[row] += 1
                found.transactions[at], found.has_consequent[at] = basket, True
                for item in consequents.items[
                    consequents.offsets[row] : consequents.offsets[row + 1]
                ]:
                    found.has_consequent[at] &= walk.held[item]
        mark(items, walk, False)
