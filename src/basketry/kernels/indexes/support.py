"""Count given sets in transactions, by AND and popcount over the bitmaps of their items.

Common items have bitmaps over all rows. A set with a rarer item is counted in just the rows that
hold its rarest, its anchor, and the sets of one anchor share the bitmaps built over those rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, ItemCodes, Offsets, RowIds, Rows, Source, Words
from basketry.kernels.bitmaps import (
    BLOCK_WORDS,
    Bitmaps,
    Columns,
    add_transaction,
    blocks_for,
    weigh,
)
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.jit.vectors import fill, load, prefetch, splat, total

NO_ANCHOR = -1
COMMON = 2**63 - 1
"""The rarity of a common item."""
_AHEAD = 8


class ItemIndex(NamedTuple):
    """Common items have bitmaps. Rare item i has a tid-list, which begins at starts[i]."""

    columns: Columns
    starts: Offsets


class Work(NamedTuple):
    """Sets, their anchors, and the places for their counts."""

    sets: Rows
    anchors: ItemCodes
    counts: Counts


class Room(NamedTuple):
    """Each item's slot, which is left zeroed; each slot's item; and words for the bitmaps."""

    slots: ItemCodes
    given: ItemCodes
    words: Words


@inlined
def _positions(rows: Rows, row: int) -> range:
    return range(rows.offsets[row], rows.offsets[row + 1])


@kernel
def find_anchors(sets: Rows, rarity: Counts, anchors: ItemCodes) -> None:
    """`rarity` has each item's rows above its low 32 bits, and in those its code or NO_ANCHOR."""
    for row in range(len(anchors)):
        rarest = COMMON
        for position in _positions(sets, row):
            rarest = min(rarest, rarity[sets.items[position]])
        anchors[row] = np.int32(rarest)


@kernel
def count_sets(source: Source, index: ItemIndex, work: Work, members: RowIds, room: Room) -> None:
    """Count the sets in `members`, which are grouped by anchor."""
    slots, given, words = room
    start, planes = 0, index.columns.bitmaps.planes
    while start < len(members):
        anchor, stop = work.anchors[members[start]], start + 1
        while stop < len(members) and work.anchors[members[stop]] == anchor:
            stop += 1
        group = members[start:stop]
        if anchor == NO_ANCHOR:
            _add_counts(index.columns, work, group)
        else:
            tids = index.columns.tids[index.starts[anchor] : index.columns.ends[anchor]]
            bitmaps = planes + _give_slots(work.sets, group, slots, given)
            slab = len(words) // (bitmaps * BLOCK_WORDS) * BLOCK_WORDS * 64
            for first in range(0, len(tids), slab):
                rows = tids[first : first + slab]
                width = blocks_for(len(rows)) * BLOCK_WORDS
                built = Bitmaps(words[: bitmaps * width], width, planes)
                columns = Columns(built, slots, index.starts[:0], rows)
                _fill_columns(source, rows, columns)
                _add_counts(columns, work, group)
            for item in given[1 : bitmaps - planes]:
                slots[item] = 0
        start = stop


@step
def _give_slots(sets: Rows, group: RowIds, slots: ItemCodes, given: ItemCodes) -> int:
    """Number the group's items from 1. Return the slots in use."""
    used = 1
    for member in group:
        for position in _positions(sets, member):
            item = sets.items[position]
            if slots[item] == 0:
                slots[item], given[used] = used, item
                used += 1
    return used


@step
def _fill_columns(source: Source, rows: NDArray[np.uint32], columns: Columns) -> None:
    fill(columns.bitmaps.words, 0)
    for bit, row in enumerate(rows):
        prefetch(source.offsets, rows[min(bit + 2 * _AHEAD, len(rows) - 1)])
        prefetch(source.items, source.offsets[rows[min(bit + _AHEAD, len(rows) - 1)]])
        add_transaction(source, row, columns, bit)


@step
def _add_counts(columns: Columns, work: Work, group: RowIds) -> None:
    bitmaps, sets = columns.bitmaps, work.sets
    for member in group:
        sums = splat(np.uint64(0))
        for start in range(0, bitmaps.width, 2 * BLOCK_WORDS):
            # Two blocks at a time halve the look-ups. An odd last one is read twice and added once.
            second = min(start + BLOCK_WORDS, bitmaps.width - BLOCK_WORDS)
            rows = more_rows = splat(~np.uint64(0))
            for position in _positions(sets, member):
                slot = columns.slots[sets.items[position]]
                rows &= load(bitmaps.words, (bitmaps.planes + slot) * bitmaps.width + start)
                more_rows &= load(bitmaps.words, (bitmaps.planes + slot) * bitmaps.width + second)
            sums += weigh(bitmaps, start, rows)
            if second > start:
                sums += weigh(bitmaps, second, more_rows)
        work.counts[member] += total(sums)
