"""Rows as lists of columns, with an index from each candidate to the rows that hold it.

All rows lie in one array of cells. A row starts with a header, which holds its number and a flag
that makes it greater than any column. Rows are short and of uneven length, so the loops here run
flat over the cells and choose by arithmetic: a branch at each row's end would be mispredicted.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.bits import lowest_bit
from basketry.kernels.compiling import inlined, step
from basketry.kernels.lanes import at_least, carve, load, store
from basketry.kernels.prefetching import prefetch
from basketry.kernels.search.space import reserve
from basketry.kernels.search.state import Source

Cells = NDArray[np.uint32]
HEADER = np.uint32(1 << 31)
ONE = np.uint64(1)
LANES = 16
_AHEAD = 12


class Lists(NamedTuple):
    """`cells` has a header after the last row, and room for a vector after that."""

    cells: Cells
    weights: Counts


class Index(NamedTuple):
    """The headers of the rows that hold column c are at holders[starts[c]:starts[c + 1]]."""

    starts: Counts
    holders: Cells


@inlined
def cell_words(cells: int) -> int:
    return cells // 2 + 2 * LANES


@inlined
def lists_of(node: Any, memory: Words) -> Lists:
    return Lists(
        carve(memory, node.rows_at, node.size + 2 * LANES, np.uint32),
        carve(memory, node.weights_at, node.rows, np.int64),
    )


@inlined
def index_of(node: Any, memory: Words) -> Index:
    return Index(
        carve(memory, node.index_at, node.columns + 2, np.int64),
        carve(memory, node.index_at + node.columns + 2, node.size, np.uint32),
    )


@step
def gather(cells: Cells, holders: Cells, limit: int, into: Cells) -> int:
    """Copy the holders' rows, each up to its first column of `limit` or more. Return the size."""
    size = 0
    for holder in range(len(holders)):
        coming = holders[min(holder + _AHEAD, len(holders) - 1)]
        prefetch(cells, coming)
        prefetch(cells, coming + LANES)
        position = holders[holder] + 1
        into[size] = cells[position - 1]
        size += 1
        while True:
            block = load(cells, position)
            store(into, size, block)
            stops = at_least(block, limit)
            if stops:
                break
            position, size = position + LANES, size + LANES
            prefetch(cells, coming + position - holders[holder] + LANES)
        size += lowest_bit(stops)
    return size


@step
def tally_cells(cells: Cells, weights: Counts, tally: Counts) -> None:
    """Add up each column's rows. Headers go to the last place of `tally`, which is not read."""
    spare, weight = np.uint32(len(tally) - 1), 1
    for cell in cells:
        if len(weights) and cell >= HEADER:
            weight = weights[cell - HEADER]
        tally[min(cell, spare)] += weight


@step
def renumber_cells(cells: Cells, renumber: Cells) -> int:
    """Give each column its number less one, and drop those without. Return the size."""
    spare, size = np.uint32(len(renumber) - 1), np.uint64(0)
    renumber[spare] = 1
    for cell in cells:
        number = renumber[min(cell, spare)]
        cells[size] = number - 1 + cell * (cell >> 31)
        size += np.uint64(number != 0)
    return np.int64(size)  # type: ignore[return-value]


@step
def copy_input(source: Source, renumber: Cells, into: Cells) -> int:
    """The transactions as renumbered cells. Return the size."""
    size = np.uint64(0)
    for row in range(len(source.offsets) - 1):
        into[size] = HEADER + row
        size += ONE
        for position in range(np.uint64(source.offsets[row]), np.uint64(source.offsets[row + 1])):
            number = renumber[np.uint32(source.items[position])]
            into[size] = number - 1
            size += np.uint64(number != 0)
    return np.int64(size)  # type: ignore[return-value]


@step
def drop_empty_rows(node: Any, lists: Lists, weights: Counts) -> None:
    """Number the rows that have a column from 0, and give them their `weights`, or else 1."""
    cells, size, rows = lists.cells, np.uint64(0), np.uint64(0)
    cells[node.size] = HEADER
    for position in range(np.uint64(node.size)):
        cell = cells[position]
        is_header, is_empty = np.uint64(cell >> 31), np.uint64((cell & cells[position + ONE]) >> 31)
        if len(weights) and is_header:
            lists.weights[rows] = weights[cell - HEADER]
        cells[size] = cell ^ ((cell ^ (HEADER + rows)) * is_header)
        size, rows = size + ONE - is_empty, rows + is_header - is_empty
    node.size, node.rows, cells[size] = size, rows, HEADER
    if len(weights) == 0:
        lists.weights.fill(1)


@step
def index_lists(node: Any, columns: Records, memory: Words) -> None:
    """Transpose the rows into the index, and back again, which sorts each of them."""
    cells = lists_of(node, memory).cells[: node.size]
    node.index_at = reserve(node, node.columns + 2 + cell_words(node.size))
    index = index_of(node, memory)
    _find_starts(cells, node, columns, index.starts)
    _fill_index(cells, index)
    _sort_rows(cells, index, carve(memory, node.end, node.rows, np.uint32))


@inlined
def _find_starts(cells: Cells, node: Any, columns: Records, starts: Counts) -> None:
    """Put the start of column c's holders in starts[c + 1], from where filling moves it on."""
    starts[0] = starts[1] = occurrences = 0
    for column in range(node.columns):
        starts[column + 2] = columns[node.first + column].count
        occurrences += starts[column + 2]
    if occurrences != node.size - node.rows:  # With weights, counts are not numbers of rows.
        starts.fill(0)
        for cell in cells:
            if cell < HEADER:
                starts[cell + 2] += 1
    for column in range(node.columns):
        starts[column + 2] += starts[column + 1]


@inlined
def _fill_index(cells: Cells, index: Index) -> None:
    """Headers are filed too, behind the last column, where nothing reads them."""
    ends, header = index.starts[1:], np.uint64(0)
    spare = np.uint32(len(ends) - 1)
    for position in range(np.uint64(len(cells))):
        header = max(header, position * np.uint64(cells[position] >> 31))
        column = min(cells[position], spare)
        index.holders[np.uint64(ends[column])] = header
        ends[column] += 1


@inlined
def _sort_rows(cells: Cells, index: Index, filled: Cells) -> None:
    filled.fill(0)
    column, last = np.uint64(0), np.uint64(len(index.holders) - 1)
    for position in range(np.uint64(index.starts[-2])):
        column += np.uint64(position == np.uint64(index.starts[column + ONE]))
        header = index.holders[position]
        prefetch(cells, index.holders[min(position + np.uint64(2 * _AHEAD), last)])
        row = cells[header] - HEADER
        filled[row] += 1
        cells[header + filled[row]] = column
