"""Loops over rows of item codes."""

import numpy as np

from basketry.kernels.arrays import Counts, Flags, ItemCodes, Offsets, Rows
from basketry.kernels.indexes.set_index import hash_item
from basketry.kernels.jit.compiling import kernel, step
from basketry.kernels.jit.vectors import (
    LANES,
    STREAM_AHEAD,
    load,
    prefetch,
    store,
    total,
    where_bits,
)

_SHIFTS = np.arange(LANES, dtype=np.int32)


@kernel
def copy_rows(items: ItemCodes, starts: Offsets, into: Rows) -> None:
    """Fill each row of `into` from `items`, beginning at its start there."""
    for row in range(len(starts)):
        source, target = starts[row], into.offsets[row]
        length = into.offsets[row + 1] - target
        if length <= LANES and source + LANES <= len(items) and target + LANES <= len(into.items):
            store(into.items, target, load(items, source))  # The next row overwrites the excess.
        else:
            for position in range(length):
                into.items[target + position] = items[source + position]


@kernel
def count_items(rows: Rows, weights: Counts, counts: Counts) -> None:
    """Add each row's weight to its items' counts. With no weights, each row counts once."""
    if len(weights) == 0:
        for item in rows.items:
            counts[item] += 1
    for row in range(len(weights)):
        for item in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
            counts[item] += weights[row]


@kernel
def transpose(rows: Rows, ends: Offsets, tids: ItemCodes) -> None:
    """Write each row's position at the end of each of its items' lists."""
    for row in range(len(rows.offsets) - 1):
        for item in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
            tids[ends[item]] = row
            ends[item] += 1


@kernel
def sample_by_content(rows: Rows, one_in: int, is_sampled: Flags, span: tuple[int, int]) -> None:
    """Choose one row in `one_in`, a power of two, so that equal rows are all in or all out.

    Only a row's first vector of items and its length decide, which takes no branch. The last few
    rows, behind which there is no room for a vector, are left out.
    """
    shifts = load(_SHIFTS, 0)
    for row in range(span[0], span[1]):
        start, length = rows.offsets[row], rows.offsets[row + 1] - rows.offsets[row]
        prefetch(rows.items, start + STREAM_AHEAD)
        if start + LANES <= len(rows.items):
            first = where_bits((1 << min(length, LANES)) - 1, load(rows.items, start))
            is_sampled[row] = hash_item(total(first << shifts) + (length << 32)) & (one_in - 1) == 0


@kernel
def describe_consequents(item_counts: Counts, consequents: Rows, counts: Counts) -> None:
    """Fill in the offsets of rows of one item each, and those items' counts."""
    consequents.offsets[0] = 0
    for row in range(len(counts)):
        consequents.offsets[row + 1], counts[row] = row + 1, item_counts[consequents.items[row]]


@step
def sort_items(items: ItemCodes, size: int) -> None:
    """Shell's sort of the first `size` items."""
    gap = size
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for place in range(gap, size):
            item, hole = items[place], place
            while hole >= gap and items[hole - gap] > item:
                items[hole] = items[hole - gap]
                hole -= gap
            items[hole] = item
