"""The loops of level-wise Apriori. A level is a matrix of ascending sets, in sorted order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, ItemCodes, RowIds
from basketry.kernels.compiling import inlined, kernel
from basketry.kernels.search.state import Source

Triangle = NDArray[Any]
"""A count for each pair of items a < b, at triangle_start(b) + a."""


@inlined
def _triangle_start(item: int) -> int:
    return item * (item - 1) // 2


@kernel
def count_pairs(source: Source, triangle: Triangle, span: tuple[int, int]) -> None:
    """Count the pairs whose greater item is in range(*span). Rows are ascending."""
    low, high = span
    for row in range(len(source.offsets) - 1):
        weight = source.weights[row] if len(source.weights) else 1
        start = source.offsets[row]
        for position in range(start + 1, source.offsets[row + 1]):
            if low <= source.items[position] < high:
                cells = triangle[_triangle_start(np.int64(source.items[position])) :]  # type: ignore[arg-type]
                for partner in source.items[start:position]:
                    cells[np.uint32(partner)] += weight


@kernel
def find_siblings(level: ItemCodes, later: Counts) -> None:
    """For each set, how many later ones differ from it only in their last item."""
    length = level.shape[1]
    for row in range(len(level) - 2, -1, -1):
        is_sibling = True
        for position in range(length - 1):
            is_sibling &= level[row, position] == level[row + 1, position]
        later[row] = later[row + 1] + 1 if is_sibling else 0


@kernel
def join(level: ItemCodes, later: Counts, rows: RowIds, candidates: ItemCodes) -> None:
    """Extend each of the rows by the last item of each later sibling."""
    length, filled = level.shape[1], 0
    for row in rows:
        for sibling in range(row + 1, row + 1 + later[row]):
            for position in range(length):
                candidates[filled, position] = level[row, position]
            candidates[filled, length] = level[sibling, length - 1]
            filled += 1
