"""Rows as lists of columns, with a tid-list for each candidate, as in LCM.

All rows lie in one array of cells. A row starts with a header, which holds its transaction's number
and a flag that makes it greater than any column. Another header follows the last row, and room for
a vector follows that. Rows are short and of uneven length, so most loops here run flat over the
cells and choose by arithmetic: a branch at each row's end would be mispredicted.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.jit.bits import ONE, lowest_bit, popcount
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import LANES, at_least, load, prefetch, store, view

Cells = NDArray[np.uint32]
HEADER = np.uint32(1 << 31)
_AHEAD = 24


class TidLists(NamedTuple):
    """Column c's tid-list is tids[starts[c]:starts[c + 1]]. A row goes by its header's position."""

    starts: Counts
    tids: Cells


@inlined
def cell_words(cells: int) -> int:
    return cells // 2 + 2 * LANES


@inlined
def cells_of(node: Any, memory: Words) -> tuple[Cells]:
    """In a tuple, since a step cannot return a bare array."""
    return (view(memory, node.rows_at, node.cells + 2 * LANES, np.uint32),)


@inlined
def tid_lists_of(node: Any, memory: Words) -> TidLists:
    starts = view(memory, node.index_at, node.candidates + 2, np.int64)
    return TidLists(starts, view(memory, node.index_at + len(starts), node.cells + 1, np.uint32))


@inlined
def _copy_row(cells: Cells, header: int, limit: Any, into: Cells, start: int) -> int:
    """Copy a row's columns up to the first of `limit` or more, and return where they end."""
    position = header + 1
    while True:
        block = load(cells, position)
        store(into, start, block)
        stops = at_least(block, limit)
        if stops:
            return start + int(lowest_bit(stops))
        position, start = position + LANES, start + LANES
        prefetch(cells, position + 2 * LANES)


@step
def gather(cells: Cells, lists: TidLists, column: int, limit: int, into: Cells) -> int:
    """Copy a column's rows, each up to its first column of `limit` or more. Return the size."""
    tids, size = lists.tids, 0
    for at in range(lists.starts[column], lists.starts[column + 1]):
        # This runs on into the rows of the next columns, whose turn is near.
        coming = tids[min(at + _AHEAD, len(tids) - 1)]
        for line in range(2):
            prefetch(cells, coming + line * LANES)
        into[size] = cells[tids[at]]
        size = _copy_row(cells, tids[at], limit, into, size + 1)
    return size


@step
def tally_cells(cells: Cells, tally: Cells | Counts) -> None:
    """Count each column's rows. Headers go to the last place of `tally`, which is not read."""
    spare = np.uint32(len(tally) - 1)
    for position in range(len(cells)):
        tally[min(cells[position], spare)] += 1


@step
def weigh_cells(cells: Cells, weights: Counts, tally: Counts) -> None:
    """Add up the weights of each column's rows."""
    weight = 0
    for cell in cells:
        if cell >= HEADER:
            weight = weights[cell - HEADER]
        else:
            tally[cell] += weight


@step
def renumber_cells(node: Any, cells: Cells, renumber: Cells) -> None:
    """Give each column its number less one, and drop those that have none."""
    spare, size = np.uint32(len(renumber) - 1), np.uint64(0)
    renumber[spare] = 1
    for cell in cells[: node.cells]:
        number = renumber[min(cell, spare)]
        cells[size] = cell if cell >= HEADER else np.uint32(number - 1)
        size += np.uint64(number != 0)
    node.cells = size
    cells[size], renumber[spare] = HEADER, 0


@step
def sort_rows(cells: Cells, start: int, stop: int, row: Cells) -> None:
    """A cell's place in its row is the number of smaller cells, which vectors count."""
    header = start
    while header < stop:
        length = _copy_row(cells, header, HEADER, row, 0)
        for column in row[:length]:
            place = header + 1
            for block in range(0, length, LANES):
                in_row = (1 << min(length - block, LANES)) - 1
                place += popcount(in_row & ~at_least(load(row, block), column))
            cells[place] = column
        header += length + 1


@step
def deliver_occurrences(cells: Cells, start: int, lists: TidLists) -> None:
    """LCM's occurrence deliver: add each row from `start` on to the tid-lists of its columns.

    `lists.starts` says where each column's next tid goes, and is moved on. Its last stays on a
    spare place, which takes the headers and all later columns.
    """
    spare, header = np.uint32(len(lists.starts) - 1), 0
    for position in range(start, len(cells)):
        header = position if cells[position] >= HEADER else header
        column = min(cells[position], spare)
        lists.tids[lists.starts[column]] = header
        lists.starts[column] += column != spare


@step
def mark_rows(cells: Cells, start: int, columns: Records, marks: Words) -> int:
    """Set a bit in marks[slot] for each of the next 64 rows that holds it. Return where they end.

    Only the words of `columns` start from zero. Headers go to the last, so nothing branches.
    """
    for position in range(len(columns)):
        marks[columns[position].slot] = 0
    end, spare, bit = _end_of_rows(cells, start, 64), np.uint32(len(marks) - 1), ONE
    for position in range(start + 1, end):
        bit <<= np.uint64(cells[position] >> 31)
        marks[min(cells[position], spare)] |= bit
    return end


@inlined
def _end_of_rows(cells: Cells, start: int, rows: int) -> int:
    """Where this many rows end, or all of them."""
    while start + LANES <= len(cells):
        headers = popcount(at_least(load(cells, start), HEADER))
        if headers > rows:
            break
        start, rows = start + LANES, rows - headers
    while start < len(cells) and (rows or cells[start] < HEADER):
        start, rows = start + 1, rows - (cells[start] >= HEADER)
    return start
