"""Which form a node's rows should take, for its subtree to be searched fastest."""

from typing import Any

from basketry.kernels.arrays import Records
from basketry.kernels.bitmaps import BLOCK_WORDS, blocks_for, words_for
from basketry.kernels.eclat.forms.masks import MASK_BITS, MAX_MASK_TOTAL
from basketry.kernels.eclat.state import BITMAPS, LISTS, TILES
from basketry.kernels.eclat.subset_table import MAX_CLOSED_COLUMNS, MAX_TABLE_BITS
from basketry.kernels.eclat.targets import CLOSED
from basketry.kernels.jit.compiling import inlined

MANY_SETS = 1000
"""Below this many sets, a subtree does not repay merging its rows."""
TABLE_CELLS_PER_ROW = 64
CLOSED_CELLS_PER_ROW = 16
MAX_BITMAP_WORDS = 1 << 21
"""Bitmaps and tiles may pass this size only where lists would be larger still."""


@inlined
def fits_masks(query: Any, node: Any) -> bool:
    return bool(query.allows_masks and node.count <= MAX_MASK_TOTAL and node.columns <= MASK_BITS)


@inlined
def suits_masks(query: Any, node: Any, columns: Records) -> bool:
    """Whether many frequent sets would lie below the node if its candidates were independent."""
    if not fits_masks(query, node) or 1 << min(node.candidates, 32) < MANY_SETS:
        return False
    share = columns[node.first + node.candidates // 2].count / node.count
    count, sets, of_length = node.count * share, 0.0, 1.0
    for length in range(min(node.candidates, query.max_length - node.length)):
        of_length *= (node.candidates - length) / (length + 1)
        sets += of_length
        count *= share
        if count < query.bound:
            break
    return sets >= MANY_SETS


@inlined
def bitmap_words(node: Any) -> int:
    return int(node.columns + node.planes) * blocks_for(node.rows) * BLOCK_WORDS


@inlined
def _beats_lists(node: Any, cells: float, cost: float) -> bool:
    """Compare the cost of counting all children: every pair of columns, or of cells in a row.

    The weights are measured, and halving or doubling any of them changes little.
    """
    in_lists = cells * (cells / max(node.rows, 1) + 10) + node.candidates * 100
    return bool(cost < in_lists and bitmap_words(node) <= max(MAX_BITMAP_WORDS, cells))


@inlined
def suits_bitmaps(node: Any, cells: float) -> bool:
    blocks = blocks_for(node.rows) * (1 + node.planes / 2)
    return _beats_lists(node, cells, float(node.candidates * node.columns) * (2 * blocks + 5))


@inlined
def form_for_cells(node: Any, cells: float) -> int:
    """The form for a child of lists. Tiles cannot hold weights."""
    if node.planes:
        return BITMAPS if suits_bitmaps(node, cells) else LISTS
    in_tiles = float(node.candidates * node.columns) * words_for(node.rows) * 0.1
    return TILES if _beats_lists(node, cells, in_tiles) else LISTS


@inlined
def suits_tiles(node: Any) -> bool:
    """Whether a node in bitmaps has so few rows that its columns cost more than its blocks."""
    return bool(node.planes == 0 and node.count <= 256 and node.candidates >= 4)


@inlined
def suits_compaction(node: Any) -> bool:
    """Whether a node in bitmaps would shed enough blocks, with enough left to search."""
    return bool(node.candidates >= 14 and 3 * blocks_for(node.rows) <= 2 * node.blocks)


@inlined
def table_bits(query: Any, node: Any) -> int:
    """Size a table so that it costs about as much as one more pass over the rows."""
    if query.target == CLOSED and node.columns > MAX_CLOSED_COLUMNS:
        return 0
    cells = node.rows * (CLOSED_CELLS_PER_ROW if query.target == CLOSED else TABLE_CELLS_PER_ROW)
    bits: int = min(node.candidates, MAX_TABLE_BITS)
    while bits > 4 and 1 << bits > cells:
        bits -= 1
    return bits
