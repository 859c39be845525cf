"""Sparse rows of numbers: adding them up, and keeping the largest sums."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Flags, Floats, ItemCodes, Offsets
from basketry.kernels.jit.compiling import inlined, step

NO_ITEM = -1


class Matrix(NamedTuple):
    """Row r has values[offsets[r]:offsets[r + 1]] in the columns that `items` names."""

    offsets: Offsets
    items: ItemCodes
    values: NDArray[np.float32]


class Sums(NamedTuple):
    """A sum for each item, and a list of those in use. Callers keep that list's length."""

    values: Floats
    is_listed: Flags
    listed: ItemCodes

    @classmethod
    def of(cls, items: int) -> "Sums":
        return cls(np.zeros(items), np.zeros(items, bool), np.empty(items + 1, np.int32))


class Shortlist(NamedTuple):
    """The best items so far, the best first. Of equal scores, the lower code wins."""

    items: ItemCodes
    scores: Floats


@inlined
def add(sums: Sums, used: int, item: int, value: Any) -> int:
    sums.values[item] += value
    sums.listed[used] = item
    used += not sums.is_listed[item]
    sums.is_listed[item] = True
    return used


@step
def add_row(sums: Sums, used: int, matrix: Matrix, row: int, factor: float) -> int:
    for at in range(matrix.offsets[row], matrix.offsets[row + 1]):
        used = add(sums, used, matrix.items[at], factor * matrix.values[at])
    return used


@inlined
def take_sum(sums: Sums, item: int) -> float:
    """An item's sum, which is then out of use."""
    value: float = sums.values[item]
    sums.values[item], sums.is_listed[item] = 0, False
    return value


@inlined
def empty(best: Shortlist) -> None:
    best.items[:] = NO_ITEM
    best.scores[:] = -np.inf


@inlined
def _beats(item: int, score: float, best: Shortlist, place: int) -> bool:
    return bool(
        score > best.scores[place] or (score == best.scores[place] and item < best.items[place])
    )


@inlined
def consider(best: Shortlist, item: int, score: float) -> bool:
    """Whether the item makes the list. A score of minus infinity never does."""
    place = len(best.items) - 1
    if not _beats(item, score, best, place):
        return False
    while place and _beats(item, score, best, place - 1):
        best.items[place], best.scores[place] = best.items[place - 1], best.scores[place - 1]
        place -= 1
    best.items[place], best.scores[place] = item, score
    return True
