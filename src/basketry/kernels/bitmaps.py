"""The vertical layout: for each item, a bitmap or a tid-list of its transactions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import ItemCodes, Lanes, Offsets, Source, Words
from basketry.kernels.jit.bits import ONE
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import load, popcounts, splat

BLOCK_WORDS = 8


class Bitmaps(NamedTuple):
    """Bitmaps of `width` words each: `planes` for the weights' binary digits, then the slots."""

    words: Words
    width: int
    planes: int


class Columns(NamedTuple):
    """Bitmaps, and each item's slot among them. Slot 0 takes the items that have none.

    If there are `ends`, those items get tid-lists instead, and item i's ends at tids[ends[i]].
    """

    bitmaps: Bitmaps
    slots: ItemCodes
    ends: Offsets = np.empty(0, np.int64)
    tids: NDArray[np.uint32] = np.empty(0, np.uint32)


@inlined
def whole_blocks(words: int) -> int:
    """`words`, rounded up."""
    return (words + BLOCK_WORDS - 1) & -BLOCK_WORDS


@inlined
def blocks_for(rows: int) -> int:
    return (rows + 511) >> 9


@inlined
def words_for(rows: int) -> int:
    return (rows + 63) >> 6


@inlined
def _set_bit(bitmaps: Bitmaps, bitmap: Any, row: int) -> None:
    bitmaps.words[bitmap * bitmaps.width + (row >> 6)] |= ONE << np.uint64(row & 63)


@inlined
def set_weight(bitmaps: Bitmaps, row: int, weight: int) -> None:
    for plane in range(bitmaps.planes):
        if weight >> plane & 1:
            _set_bit(bitmaps, plane, row)


@inlined
def add_transaction(source: Source, tid: int, into: Columns, row: int) -> None:
    for position in range(source.offsets[tid], source.offsets[tid + 1]):
        item = source.items[position]
        if len(into.ends) and into.slots[item] == 0:
            into.tids[into.ends[item]] = tid
            into.ends[item] += 1
        else:
            _set_bit(into.bitmaps, into.bitmaps.planes + into.slots[item], row)
    if len(source.weights):
        set_weight(into.bitmaps, row, source.weights[tid])


@kernel
def add_transactions(source: Source, into: Columns) -> None:
    for tid in range(len(source.offsets) - 1):
        add_transaction(source, tid, into, tid)


@inlined
def weigh(bitmaps: Bitmaps, start: int, rows: Lanes) -> Lanes:
    if bitmaps.planes == 0:
        return popcounts(rows)
    weights = splat(np.uint64(0))
    for plane in range(bitmaps.planes):
        weights += popcounts(rows & load(bitmaps.words, plane * bitmaps.width + start)) << plane
    return weights
