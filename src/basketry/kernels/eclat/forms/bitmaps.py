"""Rows as one bitmap for each column, counted with vector AND and popcount.

The nodes below share them, until one has few enough rows to compact its own. A node adds only its
cover: the bitmap of its own rows, without the blocks that hold none.
"""

from typing import Any, NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Lanes, Records, Words
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps, blocks_for, set_weight, weigh
from basketry.kernels.eclat.forms.lists import HEADER, Cells, mark_rows
from basketry.kernels.eclat.state import reserve
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import at_least, load, splat, store, total, view

BLOCK_SHIFT = 3


class Cover(NamedTuple):
    """Block b of `words` belongs at word starts[b] of a bitmap. A block has 2^shift words."""

    words: Words
    starts: Cells
    shift: int


@inlined
def bitmaps_of(node: Any, memory: Words) -> Bitmaps:
    words = view(memory, node.rows_at, node.bitmaps * node.width, np.uint64)
    return Bitmaps(words, node.width, node.planes)


@inlined
def cover_of(node: Any, memory: Words) -> Cover:
    return Cover(
        view(memory, node.index_at + _starts_room(node), node.blocks * BLOCK_WORDS, np.uint64),
        view(memory, node.index_at, node.blocks, np.uint32),
        BLOCK_SHIFT,
    )


@inlined
def _starts_room(node: Any) -> int:
    return ((node.width >> 7) + 1) * BLOCK_WORDS  # type: ignore[no-any-return]


@inlined
def reserve_cover(node: Any) -> None:
    node.index_at = reserve(node, _starts_room(node) + node.blocks * BLOCK_WORDS)


@inlined
def reserve_bitmaps(node: Any) -> None:
    node.blocks, node.bitmaps = blocks_for(node.rows), node.planes + node.columns
    node.width = node.blocks * BLOCK_WORDS
    node.rows_at = reserve(node, node.bitmaps * node.width)
    reserve_cover(node)


@inlined
def first_blocks(cover: Cover, blocks: int) -> Cover:
    return Cover(cover.words, cover.starts[:blocks], cover.shift)


@inlined
def place_of(cover: Cover, word: int) -> int:
    """Where one of the cover's words belongs in a bitmap."""
    return int(cover.starts[word >> cover.shift] + (word & (1 << cover.shift) - 1))


@step
def fill_bitmaps(cells: Cells, columns: Records, marks: Words, into: Bitmaps, word: int) -> None:
    """Turn listed rows into bitmaps, from `word` on. A column's position becomes its slot."""
    start = 0
    while start < len(cells):
        start = mark_rows(cells, start, columns, marks)
        for position in range(len(columns)):
            into.words[(into.planes + position) * into.width + word] = marks[columns[position].slot]
        word += 1


@step
def fill_planes(cells: Cells, weights: Counts, bitmaps: Bitmaps, row: int) -> None:
    for cell in cells:
        if cell >= HEADER:
            set_weight(bitmaps, row, weights[cell - HEADER])
            row += 1


@inlined
def cover_all(cover: Cover) -> None:
    for block in range(len(cover.starts)):
        cover.starts[block] = block * BLOCK_WORDS
        store(cover.words, block * BLOCK_WORDS, splat(~np.uint64(0)))


@inlined
def _both(bitmaps: Bitmaps, slot: int, cover: Cover, block: int) -> Lanes:
    """The rows in one block of the cover that hold the column in `slot`."""
    column = load(bitmaps.words, (bitmaps.planes + slot) * bitmaps.width + cover.starts[block])
    return column & load(cover.words, block * BLOCK_WORDS)


@inlined
def intersect(bitmaps: Bitmaps, slot: int, cover: Cover, into: Cover) -> int:
    """Keep the rows that hold a column, and return their number of blocks. May work in place."""
    kept = 0
    for block in range(len(cover.starts)):
        rows = _both(bitmaps, slot, cover, block)
        store(into.words, kept * BLOCK_WORDS, rows)
        into.starts[kept] = cover.starts[block]
        kept += at_least(rows, 1) != 0
    return kept


@inlined
def count_in_cover(bitmaps: Bitmaps, slot: int, cover: Cover) -> int:
    """The weight of the covered rows that hold a column."""
    sums = splat(np.uint64(0))
    for block in range(len(cover.starts)):
        sums += weigh(bitmaps, cover.starts[block], _both(bitmaps, slot, cover, block))
    return total(sums)


@inlined
def count_diffset(bitmaps: Bitmaps, slot: int, cover: Cover, tolerance: int) -> int:
    """The weight of the covered rows that lack a column (its diffset), until past `tolerance`."""
    lacking = 0
    for block in range(len(cover.starts)):
        rows = load(cover.words, block * BLOCK_WORDS) ^ _both(bitmaps, slot, cover, block)
        lacking += total(weigh(bitmaps, cover.starts[block], rows))
        if lacking > tolerance:
            break
    return lacking


@inlined
def has_diffset(bitmaps: Bitmaps, slot: int, cover: Cover) -> bool:
    """Whether some covered row lacks a column."""
    for block in range(len(cover.starts)):
        if at_least(load(cover.words, block * BLOCK_WORDS) ^ _both(bitmaps, slot, cover, block), 1):
            return True
    return False
