"""Count every subset of a node's first candidates at once, in a table indexed by bit mask.

A block of the table covers the sixteen subsets of the four lowest bits, which each row fills in
directly. The higher bits are summed from the top down, so that an infrequent set takes all its
supersets with it. Ascending indexes are in depth-first order: a set's parent lacks its lowest bit.
"""

from typing import Any, NamedTuple

import numpy as np

from basketry.kernels.arrays import Lanes
from basketry.kernels.eclat.forms.lists import Cells
from basketry.kernels.eclat.forms.masks import MAX_MASK_TOTAL, Masks
from basketry.kernels.eclat.output import count_family, fill_entry, write_path
from basketry.kernels.eclat.state import BRANCH, OVERFLOWED, RUNNING, Search
from basketry.kernels.eclat.targets import CLOSED, SURVEY
from basketry.kernels.jit.bits import lowest_bit, popcount
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import LANES, at_least, fill, load, splat, store, view, where_bits

MAX_TABLE_BITS = 16
MAX_CLOSED_COLUMNS = 32
SUBSETS = np.array([sum(1 << s for s in range(16) if s & m == s) for m in range(16)], np.uint16)
"""Bit s of SUBSETS[m] says whether s is a subset of m."""
NO_LONGER = np.array([sum(1 << s for s in range(16) if s.bit_count() <= n) for n in range(5)])
"""Bit s of NO_LONGER[n] says whether s has at most n items."""
TALLY_CELLS = (MAX_TABLE_BITS + 1) * LANES


class Table(NamedTuple):
    """For each set, the weight of its rows and, if closed sets are sought, what they lack."""

    counts: Cells
    lacked: Cells


@inlined
def table_cells(node: Any) -> int:
    return max(1 << node.table, LANES)


@inlined
def table_words(node: Any, levels: int) -> int:
    return table_cells(node) + levels * TALLY_CELLS // 2


@inlined
def finish_by_table(search: Search, rows: Masks, depth: int) -> int:
    """Report all wanted sets that add some of the first `node.table` candidates to the node."""
    query, node = search.query[0], search.nodes[depth]
    size, levels = table_cells(node), len(search.thresholds)
    table = Table(
        view(search.memory, node.end, size, np.uint32),
        view(search.memory, node.end + size // 2, size * (query.target == CLOSED), np.uint32),
    )
    tallies = view(search.memory, node.end + size, levels * TALLY_CELLS, np.uint32)
    fill(tallies, 0)
    _fill(table, rows, node.table)
    if query.target != SURVEY:
        write_path(search, node)
    start = 0
    while start < size:
        span = start & -start if start else size
        room = query.max_length - node.length - popcount(start)
        counts = _fold(table, start, span)
        frequent = at_least(counts, query.bound) if room >= 0 else 0
        if frequent == 0 or (start and not _preserves_prefix(start, _closure_adds(table, start))):
            start += span
            continue
        if query.target == SURVEY:
            _tally_block(search, counts, popcount(start), tallies)
        else:
            _write_block(search, table, start, frequent & NO_LONGER[min(room, 4)], depth)
        start += LANES
    return _add_tallies(search, node, tallies)


@inlined
def _fill(table: Table, rows: Masks, bits: int) -> None:
    counts, lacked = table
    fill(counts, 0)
    fill(lacked, 0)
    for row in range(len(rows.masks)):
        index = int(np.int64(rows.masks[row])) & (1 << bits) - 1
        subsets, start = SUBSETS[index & 15], index & ~15
        weights = where_bits(subsets, splat(np.uint32(rows.weights[row])))
        store(counts, start, load(counts, start) + weights)
        if len(lacked):
            columns = where_bits(subsets, splat(np.uint32(~rows.masks[row])))
            store(lacked, start, load(lacked, start) | columns)


@inlined
def _fold(table: Table, start: int, span: int) -> Lanes:
    """Add the upper half of a span to its lower half, until its first block holds final counts."""
    counts, lacked = table
    while span > LANES:
        span >>= 1
        for low in range(start, start + span, LANES):
            store(counts, low, load(counts, low) + load(counts, low + span))
            if len(lacked):
                store(lacked, low, load(lacked, low) | load(lacked, low + span))
    return load(counts, start)


@inlined
def _closure_adds(table: Table, index: int) -> int:
    """The other columns that all rows of a set hold, or none unless closed sets are sought."""
    return int((table.lacked[index] | index) ^ 0xFFFFFFFF) if len(table.lacked) else 0


@inlined
def _preserves_prefix(index: int, added: int) -> bool:
    """LCM's test, that a set's closure lies in its subtree, which adds only bits below its lowest.

    If the closure adds a higher bit, every set of the subtree lacks that item, and none is closed.
    """
    return added < index & -index


@inlined
def _write_block(search: Search, table: Table, start: int, frequent: int, depth: int) -> None:
    """Write the block's frequent sets as branches. Bit s of `frequent` is for set start + s."""
    first, state = search.nodes[depth].first, search.state[0]
    filled, frequent = state.filled, frequent & ~int(start == 0)  # TidLists 0 is the node itself.
    while frequent:
        index = start + lowest_bit(frequent)
        last_item = search.columns[first + lowest_bit(index)].item
        entry, added = search.entries[filled], _closure_adds(table, index)
        fill_entry(entry, BRANCH, last_item, table.counts[index], depth + popcount(index))
        entry.reported = added == 0  # A closed set is its own closure.
        filled += _preserves_prefix(index, added)  # Others stay only as the path to a closed one.
        frequent &= frequent - 1
    state.filled = filled


@inlined
def _tally_block(search: Search, counts: Lanes, high_items: int, tallies: Cells) -> None:
    for level in range(len(search.thresholds)):
        start = level * TALLY_CELLS + high_items * LANES
        least = min(search.thresholds[level], MAX_MASK_TOTAL + 1)  # More would wrap in a lane.
        frequent = where_bits(at_least(counts, least), splat(np.uint32(1)))
        store(tallies, start, load(tallies, start) + frequent)


@inlined
def _add_tallies(search: Search, node: Any, tallies: Cells) -> int:
    for level in range(len(search.thresholds)):
        for items in range(1, node.table + 1):
            sets = 0
            for lane in range(LANES):
                if popcount(lane) <= items:
                    sets += tallies[level * TALLY_CELLS + (items - popcount(lane)) * LANES + lane]
            if sets and not count_family(search, level, node, node.length + items, sets):
                return OVERFLOWED
    return RUNNING
