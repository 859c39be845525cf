"""Searching a prefix tree of sets for 64 baskets at once, each of them one bit of a word."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import ItemCodes, Rows, Words
from basketry.kernels.indexes.set_tree import Tree, Walk, push_children
from basketry.kernels.jit.bits import ONE
from basketry.kernels.jit.compiling import inlined, step

BASKETS = 64


class Block(NamedTuple):
    """One thread's working memory."""

    walk: Walk
    covers: Words
    """The baskets that hold the set of each of walk.nodes."""
    tidsets: Words
    """The baskets that hold each item."""
    items: ItemCodes
    """Room for the different items of the baskets."""


def block_for(walk: Walk) -> Block:
    nodes, items = len(walk.nodes), len(walk.held)
    covers, tidsets = np.empty(nodes, np.uint64), np.zeros(items, np.uint64)
    return Block(walk, covers, tidsets, np.empty(items + 1, np.int32))


@step
def search_block(tree: Tree, baskets: Rows, start: int, stop: int, block: Block) -> int:
    """List in walk.nodes the nodes whose sets some of these baskets hold; return how many."""
    walk, covers, tidsets, _ = block
    items = block.items[: _enter(baskets, start, stop, block)]
    walk.nodes[0], covers[0] = 0, ~np.uint64(0) >> np.uint64(BASKETS - (stop - start))
    visited, size = 0, 1
    while visited < size:
        cover = covers[visited]
        for child in walk.nodes[size : push_children(tree, walk.nodes[visited], items, walk, size)]:
            shared = cover & tidsets[tree.labels[child]]
            walk.nodes[size], covers[size] = child, shared
            size += shared != 0
        visited += 1
    return size


@inlined
def _enter(baskets: Rows, start: int, stop: int, block: Block) -> int:
    """Mark the items of these baskets, and return how many different ones there are."""
    different = 0
    for basket in range(start, stop):
        for item in baskets.items[baskets.offsets[basket] : baskets.offsets[basket + 1]]:
            block.items[different] = item
            different += not block.walk.held[item]
            block.walk.held[item] = True
            block.tidsets[item] |= ONE << np.uint64(basket - start)
    return different


@inlined
def leave_block(baskets: Rows, start: int, stop: int, block: Block) -> None:
    for item in baskets.items[baskets.offsets[start] : baskets.offsets[stop]]:
        block.walk.held[item], block.tidsets[item] = False, 0
