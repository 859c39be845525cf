"""Rows as tiles. A tile has one word for each column, with a bit for each of up to 64 rows.

So a vector counts eight columns at once, where bitmaps would take them one by one. In return each
node needs tiles of its own, with its columns side by side.
"""

from typing import Any, NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps, whole_blocks
from basketry.kernels.eclat.forms.bitmaps import Cover, place_of
from basketry.kernels.eclat.forms.lists import Cells, mark_rows
from basketry.kernels.jit.bits import popcount
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import at_least, load, popcounts, splat, store, view, where_bits


class Tiles(NamedTuple):
    """Tile t starts at words[t * stride]."""

    words: Words
    stride: int


@inlined
def tiles_of(node: Any, memory: Words) -> Tiles:
    stride = whole_blocks(node.columns)
    return Tiles(view(memory, node.rows_at, node.width * stride, np.uint64), stride)


@inlined
def tile_cover_of(node: Any, memory: Words) -> Cover:
    """The node's rows in its parent's tiles. Each block of this cover is one word."""
    words = view(memory, node.index_at, node.blocks, np.uint64)
    return Cover(words, view(memory, node.index_at + node.width, node.blocks, np.uint32), 0)


@inlined
def cover_column(tiles: Tiles, column: int, into: Cover) -> int:
    """Cover the rows that hold a column, and return the number of tiles that have any."""
    kept = 0
    for tile in range(len(into.starts)):
        rows = tiles.words[tile * tiles.stride + column]
        into.words[kept], into.starts[kept] = rows, tile * tiles.stride
        kept += rows != 0
    return kept


@inlined
def count_in_tiles(tiles: Tiles, cover: Cover, columns: int, counts: Counts) -> None:
    """Count the first `columns` columns in the covered rows, of which there must be some."""
    start, rows = cover.starts[0], splat(cover.words[0])
    for first in range(0, columns, BLOCK_WORDS):
        store(counts, first, popcounts(load(tiles.words, start + first) & rows))
    for tile in range(1, len(cover.starts)):
        start, rows = cover.starts[tile], splat(cover.words[tile])
        for first in range(0, columns, BLOCK_WORDS):
            more = popcounts(load(tiles.words, start + first) & rows)
            store(counts, first, more + load(counts, first))


@inlined
def look_ahead_in_tiles(tiles: Tiles, cover: Cover, node: Any, stop: int, least: int) -> None:
    """Move the node on to later branches, while enough rows hold them with all before."""
    while node.branch + 1 < stop:
        count = 0
        for tile in range(len(cover.starts)):
            count += popcount(cover.words[tile] & tiles.words[cover.starts[tile] + node.branch + 1])
        if count < least:
            break
        node.branch, node.count = node.branch + 1, count
        for tile in range(len(cover.starts)):
            cover.words[tile] &= tiles.words[cover.starts[tile] + node.branch]


@inlined
def clear_lacking(tiles: Tiles, cover: Cover, candidates: Records, counts: Counts) -> None:
    """Clear the count of each column that is missing from a covered row with all `candidates`."""
    for tile in range(len(cover.starts)):
        core, start = cover.words[tile], cover.starts[tile]
        for position in range(len(candidates)):
            core &= tiles.words[start + candidates[position].slot]
        for first in range(0, tiles.stride if core else 0, BLOCK_WORDS):
            lacking = at_least(load(tiles.words, start + first) & core ^ core, 1)
            store(counts, first, where_bits(~lacking, load(counts, first)))


@step
def fill_tiles(cells: Cells, columns: Records, marks: Words, into: Tiles) -> None:
    """Turn listed rows into tiles of these columns."""
    start = first = 0
    while start < len(cells):
        start = mark_rows(cells, start, columns, marks)
        for position in range(len(columns)):
            into.words[first + position] = marks[columns[position].slot]
        first += into.stride


@inlined
def pack_tiles(source: Bitmaps, cover: Cover, columns: Records, into: Tiles) -> int:
    """Copy the covered rows, and return the number of tiles that they take.

    Rows may come in any order, so those of one word join the last tile if their bits are free.
    """
    tiles, taken = 0, ~np.uint64(0)
    for word in range(len(cover.words)):
        rows, start = cover.words[word], place_of(cover, word)
        is_new = taken & rows != 0
        tiles, others = tiles + is_new, np.uint64(0) if is_new else taken
        first, taken = (tiles - 1) * into.stride, others | rows
        for position in range(len(columns) if rows else 0):
            bits = source.words[columns[position].slot * source.width + start] & rows
            into.words[first + position] = into.words[first + position] & others | bits
    return tiles
