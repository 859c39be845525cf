"""Listing the transactions that hold each set."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Flags, Offsets, RowIds, Rows
from basketry.kernels.indexes.basket_blocks import BASKETS, Block, leave_block, search_block
from basketry.kernels.indexes.set_tree import Members, Tree
from basketry.kernels.jit.bits import ONE, lowest_bit
from basketry.kernels.jit.compiling import inlined, kernel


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
    sought: Sought, baskets: Rows, start: int, stop: int, block: Block, found: Found
) -> None:
    offsets, rows = sought.by_node
    for first in range(start, stop, BASKETS):
        last = min(first + BASKETS, stop)
        for at in range(search_block(sought.tree, baskets, first, last, block)):
            node = block.walk.nodes[at]
            for row in rows[offsets[node] : offsets[node + 1]]:
                complete = _tidset_of(sought.consequents, row, block)
                _append(row, first, block.covers[at], complete, found)
        leave_block(baskets, first, last, block)


@inlined
def _tidset_of(sets: Rows, row: int, block: Block) -> np.uint64:
    tidset = ~np.uint64(0)
    for item in sets.items[sets.offsets[row] : sets.offsets[row + 1]]:
        tidset &= block.tidsets[item]
    return tidset


@inlined
def _append(row: int, first: int, cover: np.uint64, complete: np.uint64, found: Found) -> None:
    at = found.cursors[row]
    while cover:
        bit = lowest_bit(cover)
        found.transactions[at] = first + bit
        found.has_consequent[at] = complete >> np.uint64(bit) & ONE
        at += 1
        cover &= cover - ONE
    found.cursors[row] = at
