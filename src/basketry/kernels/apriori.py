"""The loops of level-wise Apriori. A level is a matrix of ascending sets, in sorted order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, ItemCodes, RowIds, Source
from basketry.kernels.indexes import set_index
from basketry.kernels.indexes.set_index import HashTable, hash_item, hash_set, look_up
from basketry.kernels.jit.compiling import inlined, kernel

_AHEAD = 8
Triangle = NDArray[Any]
"""A count for each pair of items a < b, at triangle_start(b) + a."""


class Level(NamedTuple):
    sets: ItemCodes
    counts: Counts


class Joinable(NamedTuple):
    """A level with its index, and for each set the number of later siblings."""

    level: Level
    later: Counts
    table: HashTable
    min_antecedent_count: int


@inlined
def triangle_start(item: Any) -> Any:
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
                cells = triangle[triangle_start(np.int64(source.items[position])) :]
                for partner in source.items[start:position]:
                    cells[partner] += weight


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
def join_and_prune(joinable: Joinable, rows: RowIds, sets: ItemCodes) -> int:
    """Extend each of the rows by the last item of each later sibling.

    The candidates fill `sets` from the front, and those pruned from the back. Return their number.
    """
    level, length = joinable.level, joinable.level.sets.shape[1]
    kept, pruned = 0, len(sets)
    for row in rows:
        row_hash = hash_set(level.sets[row])
        first_subset, stop = row_hash - hash_item(level.sets[row, 0]), row + 1 + joinable.later[row]
        for sibling in range(row + 1, stop):
            coming = level.sets[min(sibling + _AHEAD, stop - 1), length - 1]
            set_index.prefetch_slot(joinable.table, first_subset + hash_item(coming))
            for position in range(length):
                sets[kept, position] = level.sets[row, position]
            sets[kept, length] = last = level.sets[sibling, length - 1]
            parents = max(level.counts[row], level.counts[sibling])
            if _is_possible(joinable, sets[kept], row_hash + hash_item(last), parents):
                kept += 1
            else:
                pruned -= 1
                for position in range(length + 1):
                    sets[pruned, position] = sets[kept, position]
    return kept


@inlined
def _is_possible(joinable: Joinable, candidate: ItemCodes, code: int, commonest: int) -> bool:
    """No set is more frequent than its subsets, so one infrequent subset rules it out.

    Leaving out either of the last two items gives the sets that were joined.
    """
    for left_out in range(len(candidate) - 2):
        subset = look_up(joinable.table, code - hash_item(candidate[left_out]), candidate, left_out)
        if subset < 0:
            return False
        commonest = max(commonest, joinable.level.counts[subset])
    return commonest >= joinable.min_antecedent_count
