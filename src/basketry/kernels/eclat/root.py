"""Building the root's rows from the transactions, one span of them at a time, on any thread."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, ItemCodes, Records, Source, Words
from basketry.kernels.bitmaps import Bitmaps
from basketry.kernels.eclat.forms import lists
from basketry.kernels.eclat.forms.bitmaps import fill_bitmaps, fill_planes
from basketry.kernels.eclat.forms.lists import HEADER, Cells, TidLists
from basketry.kernels.eclat.forms.masks import Masks, fill_masks, merge_equal
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import LANES, STREAM_AHEAD, load, prefetch, store

ROWS_AT_ONCE = 128
"""The end of each row would be mispredicted, so picking runs flat over the items of this many."""


class Span(NamedTuple):
    """The cells start..stop-1 hold `rows` rows."""

    start: int
    stop: int
    rows: int


class Part(NamedTuple):
    """The cells of a span, the number of their first row, and the weights of all transactions."""

    cells: Cells
    row: int
    weights: Counts


class Picking(NamedTuple):
    """Each item's column plus one, or 0, and room for the rows at hand."""

    renumber: Cells
    kept: Cells
    before: Cells
    """For each of their items, how many before it are kept."""


@kernel
def pick_span(
    source: Source, rows: tuple[int, int], picking: Picking, cells: Cells, start: int
) -> tuple[int, int]:
    """Copy a range of transactions to cells[start:], with only the items that have a column.

    Return where they stop, and how many rows are not empty.
    """
    offsets, before, filled = source.offsets, picking.before, 0
    for first in range(rows[0], rows[1], ROWS_AT_ONCE):
        last = min(first + ROWS_AT_ONCE, rows[1])
        _keep_columns(source.items[offsets[first] : offsets[last]], picking)
        low = 0
        for row in range(first, last):
            high = int(np.int64(before[offsets[row + 1] - offsets[first]]))
            cells[start] = HEADER + row
            store(cells, start + 1, load(picking.kept, low))
            for lane in range(LANES, high - low, LANES):
                store(cells, start + 1 + lane, load(picking.kept, low + lane))
            start, filled, low = start + high - low + (high > low), filled + (high > low), high
    cells[start] = HEADER
    return start, filled


@inlined
def _keep_columns(items: ItemCodes, picking: Picking) -> None:
    kept = 0
    for position in range(len(items)):
        prefetch(items, position + STREAM_AHEAD)
        number = picking.renumber[items[position]]
        picking.before[position], picking.kept[kept] = kept, number - 1
        kept += number != 0
    picking.before[len(items)] = kept


@kernel
def size_tid_lists(cells: Cells, sizes: Counts) -> None:
    lists.tally_cells(cells, sizes)


@kernel
def deliver_span(cells: Cells, span: Span, index: TidLists, row: Cells) -> None:
    """Sorting also keeps the order within baskets from showing in the order of results."""
    lists.sort_rows(cells, span.start, span.stop, row)
    lists.deliver_occurrences(cells[: span.stop], span.start, index)


@kernel
def span_as_bitmaps(part: Part, columns: Records, marks: Words, into: Bitmaps) -> None:
    fill_bitmaps(part.cells, columns, marks, into, part.row >> 6)
    if into.planes:
        fill_planes(part.cells, part.weights, into, part.row)


@kernel
def span_as_masks(part: Part, into: Masks) -> None:
    fill_masks(part.cells, part.weights, Masks(into.masks[part.row :], into.weights[part.row :]))


@kernel
def merge_root(root: Records, memory: Words) -> None:
    merge_equal(root[0], memory)
