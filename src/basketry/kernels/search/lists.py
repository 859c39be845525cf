"""Rows as lists of columns, with an index from each candidate to the rows that hold it.

All rows lie in one array of cells. A row starts with a header, which holds its number and a flag
that makes it greater than any column. So the next header ends a scan of the row before it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.compiling import inlined, step
from basketry.kernels.lanes import carve
from basketry.kernels.search.space import reserve
from basketry.kernels.search.state import Scratch, Source

Cells = NDArray[np.uint32]
HEADER = 1 << 31
ONE = np.uint64(1)


class Lists(NamedTuple):
    cells: Cells
    weights: Counts


class Holders(NamedTuple):
    """The rows that hold one candidate, by where their headers are."""

    lists: Lists
    headers: Cells
    limit: int
    """Only columns below this matter."""


@inlined
def lists_of(node: Any, memory: Words) -> Lists:
    return Lists(
        carve(memory, node.rows_at, node.size + 2, np.uint32),
        carve(memory, node.weights_at, node.rows + 1, np.int64),
    )


@inlined
def holders_of(node: Any, memory: Words, branch: int, watching: bool) -> Holders:
    starts = carve(memory, node.index_at, node.columns + 2, np.int64)
    index = carve(memory, node.index_at + node.columns + 2, node.size, np.uint32)
    headers = index[starts[branch] : starts[branch + 1]]
    return Holders(lists_of(node, memory), headers, HEADER if watching else branch)


@step
def count_in_lists(holders: Holders, weighted: bool, scratch: Scratch) -> int:
    """Tally the columns of the holders, and list those met. Return how many were."""
    cells, met = holders.lists.cells, np.uint64(0)
    for header in holders.headers:
        weight = holders.lists.weights[cells[header] - HEADER] if weighted else 1
        position = header + ONE
        while cells[position] < holders.limit:
            column = cells[position]
            before = scratch.tally[column]
            scratch.tally[column] = before + weight
            scratch.met[met] = column
            met += np.uint64(before == 0)
            position += ONE
    return np.int64(met)  # type: ignore[return-value]


@inlined
def _append(cells: Cells, end: Any, number: Any) -> Any:
    """Add a renumbered column to the last row, unless it was dropped, without a branch."""
    cells[end] = number - 1
    return end + np.uint64(number != 0)


@inlined
def _close_row(picked: Lists, node: Any, end: Any, weight: int) -> None:
    """Keep the row that ends at `end`, unless it is empty."""
    picked.cells[node.size] = HEADER + node.rows
    picked.weights[node.rows] = weight
    kept = np.int64(end) > node.size + 1
    node.size = np.int64(end) if kept else node.size
    node.rows += kept


@step
def pick_holders(holders: Holders, weighted: bool, renumber: Cells, into: Lists, node: Any) -> None:
    """Copy the holders' rows to `node`, with only its columns."""
    cells = holders.lists.cells
    for header in holders.headers:
        position, end = header + ONE, np.uint64(node.size + 1)
        while cells[position] < holders.limit:
            end = _append(into.cells, end, renumber[cells[position]])
            position += ONE
        weight = holders.lists.weights[cells[header] - HEADER] if weighted else 1
        _close_row(into, node, end, weight)


@step
def pick_input(source: Source, renumber: Cells, into: Lists, node: Any) -> None:
    """Copy the transactions to the root, with only its columns."""
    for row in range(len(source.offsets) - 1):
        end = np.uint64(node.size + 1)
        for position in range(np.uint64(source.offsets[row]), np.uint64(source.offsets[row + 1])):
            end = _append(into.cells, end, renumber[np.uint32(source.items[position])])
        _close_row(into, node, end, source.weights[row] if len(source.weights) else 1)


@step
def index_lists(node: Any, columns: Records, memory: Words) -> None:
    """Transpose the picked rows into the index of holders."""
    cells = lists_of(node, memory).cells
    node.index_at = reserve(node, node.columns + 2 + (node.size + 1) // 2)
    starts = carve(memory, node.index_at, node.columns + 2, np.int64)
    index = carve(memory, node.index_at + node.columns + 2, node.size, np.uint32)
    _find_starts(cells, node, columns, starts)
    header = 0
    for position in range(node.size):
        if cells[position] >= HEADER:
            header = position
        else:
            following = cells[position] + ONE
            index[np.uint64(starts[following])] = header
            starts[following] += 1
    _sort_rows(cells, starts, index, carve(memory, node.end, node.rows, np.uint32))


@inlined
def _find_starts(cells: Cells, node: Any, columns: Records, starts: Counts) -> None:
    """Put the start of column c's holders in starts[c + 1], from where filling moves it on."""
    starts[0] = starts[1] = occurrences = 0
    for column in range(node.columns):
        starts[column + 2] = columns[node.first + column].count
        occurrences += starts[column + 2]
    if occurrences != node.size - node.rows:  # With weights, counts are not numbers of rows.
        starts.fill(0)
        for position in range(node.size):
            if cells[position] < HEADER:
                starts[cells[position] + 2] += 1
    for column in range(node.columns):
        starts[column + 2] += starts[column + 1]


@inlined
def _sort_rows(cells: Cells, starts: Counts, index: Cells, filled: Cells) -> None:
    """Transpose back, which sorts each row, so that a scan can stop at the branch."""
    filled.fill(0)
    for column in range(len(starts) - 2):
        for position in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            header = index[position]
            row = np.uint32(cells[header] - HEADER)
            filled[row] += 1
            cells[header + filled[row]] = column
