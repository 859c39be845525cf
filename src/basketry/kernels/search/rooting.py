"""Building the root's rows from the transactions, one span of them at a time, on any thread."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.compiling import kernel
from basketry.kernels.search.bitmaps import Bitmaps, fill_bitmaps
from basketry.kernels.search.lists import HEADER, ONE, Cells, Index, index_rows, tally_cells
from basketry.kernels.search.masks import Masks, fill_masks, merge_equal
from basketry.kernels.search.state import Source


class Span(NamedTuple):
    """The cells start..stop-1 hold `rows` rows."""

    start: int
    stop: int
    rows: int


@kernel
def pick_span(
    source: Source, first: int, last: int, renumber: Cells, cells: Cells, start: int
) -> tuple[int, int]:
    """Copy transactions first..last-1 to cells[start:], as `renumber_cells` would leave them.

    Return where they stop, and the rows kept.
    """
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
    return np.int64(size), rows  # type: ignore[return-value]


@kernel
def count_holders(cells: Cells, holders: Counts) -> None:
    tally_cells(cells, holders[:0], holders)


@kernel
def index_span(cells: Cells, span: Span, index: Index, row: Cells) -> None:
    index_rows(cells, span.start, span.stop, index, row)


@kernel
def span_as_bitmaps(
    cells: Cells, slots: Cells, weights: Counts, bitmaps: Bitmaps, row: int
) -> None:
    fill_bitmaps(cells, slots, weights, bitmaps, row)


@kernel
def span_as_masks(cells: Cells, weights: Counts, into: Masks) -> None:
    fill_masks(cells, weights, into)


@kernel
def merge_root(root: Records, memory: Words) -> None:
    merge_equal(root[0], memory)
