"""Which form a node's rows should take, for its subtree to be searched fastest."""

from typing import Any

from basketry.kernels.arrays import Records
from basketry.kernels.compiling import inlined
from basketry.kernels.search.masks import MASK_BITS, MAX_MASK_TOTAL
from basketry.kernels.search.space import BLOCK_WORDS, blocks_for
from basketry.kernels.search.state import CENSUS
from basketry.kernels.search.table import MAX_TABLE_BITS

MANY_SETS = 1000
"""Below this many sets, a subtree does not repay merging its rows."""
TABLE_CELLS_PER_ROW = 64
MAX_BITMAP_WORDS = 1 << 21
"""Bitmaps may pass this size only where lists would be larger still."""


@inlined
def suits_masks(query: Any, node: Any, columns: Records) -> bool:
    """Whether many frequent sets would lie below the node if its candidates were independent."""
    if query.kind > CENSUS or node.count > MAX_MASK_TOTAL or node.candidates > MASK_BITS:
        return False
    if 1 << min(node.candidates, 32) < MANY_SETS:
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
    return int(node.columns + node.planes + 1) * blocks_for(node.rows) * BLOCK_WORDS


@inlined
def suits_bitmaps(node: Any, cells: float) -> bool:
    """Compare the cost of counting all children: every pair of columns, or of cells in a row.

    The weights are measured, and halving or doubling any of them changes little.
    """
    if bitmap_words(node) > max(MAX_BITMAP_WORDS, cells):
        return False
    blocks = blocks_for(node.rows) * (1 + node.planes / 2)
    in_bitmaps = node.candidates * node.columns * (2 * blocks + 5)
    in_lists = cells * (cells / node.rows + 10) + node.candidates * 100
    return bool(in_bitmaps < in_lists)


@inlined
def table_bits(node: Any) -> int:
    """Size a table so that it costs about as much as one more pass over the rows."""
    bits: int = min(node.candidates, MAX_TABLE_BITS)
    while bits > 4 and 1 << bits > TABLE_CELLS_PER_ROW * node.rows:
        bits -= 1
    return bits
