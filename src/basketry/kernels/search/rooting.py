"""Building the root's rows from the transactions, one span of them at a time, on any thread."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.compiling import kernel
from basketry.kernels.search.bitmaps import bitmaps_of, fill_bitmaps
from basketry.kernels.search.lists import HEADER, ONE, Cells, Index, index_rows, tally_cells
from basketry.kernels.search.masks import Masks, fill_masks, masks_of, merge_equal
from basketry.kernels.search.state import BITMAPS, Source


class Span(NamedTuple):
    """The cells start..stop-1 hold `rows` rows."""

    start: int
    stop: int
    rows: int


@kernel
def pick_span(
    source: Source, first: int, last: int, renumber: Cells, cells: Cells, start: int
) -> Span:
    """Copy transactions first..last-1 to cells[start:], as `renumber_cells` would leave them."""
    size, rows = np.uint64(start), 0
    for row in range(first, last):
        cells[size], end = HEADER + row, size + ONE
        for position in range(np.uint64(source.offsets[row]), np.uint64(source.offsets[row + 1])):
            number = renumber[np.uint32(source.items[position])]
            cells[end] = number - 1
            end += np.uint64(number != 0)
        is_kept = bool(end > size + ONE)
        size, rows = end if is_kept else size, rows + is_kept
    cells[size] = HEADER
    return Span(start, np.int64(size), rows)  # type: ignore[arg-type]


@kernel
def count_holders(cells: Cells, holders: Counts) -> None:
    tally_cells(cells, holders[:0], holders)


@kernel
def index_span(cells: Cells, span: Span, index: Index, row: Cells) -> None:
    index_rows(cells, span.start, span.stop, index, row)


@kernel
def transpose_span(
    cells: Cells, weights: Counts, first_row: int, root: Records, memory: Words
) -> None:
    """Write a span's rows as the root's bitmaps or masks, from `first_row` on."""
    node = root[0]
    if node.form == BITMAPS:
        fill_bitmaps(cells, weights, bitmaps_of(node, memory), first_row)
    else:
        rows = masks_of(node, memory)
        fill_masks(cells, weights, Masks(rows.masks[first_row:], rows.weights[first_row:]))


@kernel
def merge_root(root: Records, memory: Words) -> None:
    merge_equal(root[0], memory)
