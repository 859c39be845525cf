"""Rows as one word each, for nodes of at most 64 columns.

Rows with the same candidates merge into one weight, and keep the excluded columns that all of them
hold. That undercounts those, but still shows which are perfect, which is all that closed sets ask.
"""

from typing import Any, NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps, whole_blocks
from basketry.kernels.eclat.forms.bitmaps import Cover, place_of
from basketry.kernels.eclat.forms.lists import HEADER, Cells
from basketry.kernels.eclat.state import reserve
from basketry.kernels.jit.bits import GOLDEN, ONE
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import fill, load, splat, store, view, where_bits, widen

MASK_BITS = 64
MAX_MASK_TOTAL = 2**31 - 1
"""Masks and tables count in lanes of 32 bits."""
SEEN_BITS = 16
MERGING_WORDS = (1 << SEEN_BITS) // 2 + 16 * BLOCK_WORDS


class Masks(NamedTuple):
    masks: Words
    weights: Counts


@inlined
def masks_of(node: Any, memory: Words) -> Masks:
    return Masks(
        view(memory, node.rows_at, node.rows, np.uint64),
        view(memory, node.weights_at, node.rows, np.int64),
    )


@inlined
def reserve_masks(node: Any, rows: int) -> None:
    node.rows = rows
    node.rows_at, node.weights_at = reserve(node, rows), reserve(node, rows)


@step
def select_rows(rows: Masks, branch: int, into: Masks) -> int:
    """Copy the rows that hold candidate `branch`, and return their number."""
    kept = np.uint64(0)
    for row in range(len(rows.masks)):
        mask = rows.masks[row]
        into.masks[kept], into.weights[kept] = mask, rows.weights[row]
        kept += (mask >> np.uint64(branch)) & ONE
    return np.int64(kept)  # type: ignore[return-value]


@step
def count_in_masks(rows: Masks, columns: int, counts: Counts) -> None:
    """Count the first `columns` columns, sixteen with each addition."""
    for first in range(0, columns, 32):
        low = high = splat(np.uint32(0))
        for row in range(len(rows.masks)):
            mask, weight = rows.masks[row] >> np.uint64(first), splat(np.uint32(rows.weights[row]))
            low += where_bits(mask, weight)
            high += where_bits(mask >> np.uint64(16), weight)
        for half in range(2):
            store(counts, first + half * BLOCK_WORDS, widen(low, half))
            store(counts, first + (2 + half) * BLOCK_WORDS, widen(high, half))


@step
def renumber_masks(node: Any, columns: Records, memory: Words) -> None:
    """Move each column's bit from its slot to its position, and drop the other bits."""
    masks = view(memory, node.rows_at, whole_blocks(node.rows), np.uint64)
    for row in range(0, node.rows, BLOCK_WORDS):
        old, new = load(masks, row), splat(np.uint64(0))
        for position in range(node.columns):
            new |= (old >> columns[node.first + position].slot & 1) << position
        store(masks, row, new)


@step
def fill_masks(cells: Cells, weights: Counts, into: Masks) -> None:
    """Turn listed rows into masks. A header starts a new one, by arithmetic instead of a branch."""
    row, mask = -1, np.uint64(0)
    for cell in cells:
        is_header = cell >> 31
        row += is_header
        mask = (mask | ONE << np.uint64(cell & 63)) & np.uint64(is_header - 1)
        into.masks[row] = mask
        if len(weights) and is_header:
            into.weights[row] = weights[cell - HEADER]
    if len(weights) == 0:
        fill(into.weights[: row + 1], 1)


@step
def masks_from_bitmaps(bitmaps: Bitmaps, cover: Cover, columns: Records, into: Masks) -> None:
    """Transpose the covered blocks. Rows outside the cover become empty masks."""
    fill(into.masks, 0)
    fill(into.weights, int(bitmaps.planes == 0))
    for word in range(len(cover.words)):
        start = place_of(cover, word)
        for plane in range(bitmaps.planes):
            rows = cover.words[word] & bitmaps.words[plane * bitmaps.width + start]
            _add_to_rows(into.weights, word, rows, 1 << plane)
        for position in range(len(columns)):
            bitmap = (bitmaps.planes + columns[position].slot) * bitmaps.width
            rows = cover.words[word] & bitmaps.words[bitmap + start]
            _add_to_rows(into.masks, word, rows, ONE << np.uint64(position))


@inlined
def _add_to_rows(values: Counts | Words, word: int, rows: Any, value: Any) -> None:
    for lane in range(0, 64, BLOCK_WORDS):
        start = word * 64 + lane
        store(
            values, start, load(values, start) | where_bits(rows >> np.uint64(lane), splat(value))
        )


@step
def merge_equal(node: Any, memory: Words) -> None:
    """Merge rows into an equal one that a small hash table remembers, and drop empty ones.

    Missing a merge costs only time, so a collision just overwrites, and the loop has no branch.
    """
    rows, bits = masks_of(node, memory), 4
    while bits < SEEN_BITS and 1 << bits < 2 * node.rows:
        bits += 1
    seen = view(memory, node.end, 1 << bits, np.uint32)
    fill(seen, 0)
    kept, candidates = np.uint64(0), ~np.uint64(0) >> np.uint64(MASK_BITS - node.candidates)
    for row in range(node.rows):
        mask, weight = rows.masks[row], rows.weights[row]
        rows.masks[kept], rows.weights[kept] = mask, 0
        bucket = ((mask & candidates) * GOLDEN) >> np.uint64(64 - bits)
        twin = np.uint64(seen[bucket])
        target = twin if (rows.masks[twin] ^ mask) & candidates == 0 else kept
        rows.masks[target] &= mask
        rows.weights[target] += weight
        seen[bucket] = target
        kept += np.uint64((target == kept) & (mask & candidates != 0))
    node.rows = kept
