"""Counting a child in lists, masks or tiles: all columns at once, into a tally by position."""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Counts, Words
from basketry.kernels.eclat.extensions import add_if_frequent
from basketry.kernels.eclat.forms import lists, masks, tiles
from basketry.kernels.eclat.forms.lists import Cells
from basketry.kernels.eclat.forms.masks import MASK_BITS
from basketry.kernels.eclat.state import INPUT, LISTS, MASKS, TILES, Search, reserve
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL
from basketry.kernels.jit.bits import lowest_bit
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import at_least, fill, load, view

SPARSE_TALLY = 40
"""With fewer cells than one for this many columns, visiting the cells is faster than scanning."""
FEW_EXCLUDED = 8
"""Up to this many are cheaper to keep counting than to rule out."""


@inlined
def tallying_words(parent: Any) -> int:
    if parent.form == LISTS:
        return lists.cell_words(parent.cells)
    rows = parent.rows if parent.form == MASKS else parent.width
    return int(2 * rows + parent.columns + 2 * MASK_BITS)


@inlined
def tally_candidates(search: Search, depth: int) -> bool:
    """Return False if an excluded column shows that no set below the child is closed."""
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    memory = search.root if parent.shared else search.memory
    limit = parent.columns if query.counts_excluded else child.branch
    if parent.form == LISTS:
        _tally_lists(search, memory, parent, child, limit)
    else:
        _tally_words(search, memory, parent, child, limit)
        if query.target == CLOSED and _has_perfect_excluded(search.memory, parent, child):
            return False
    _add_tallied(search, depth, 0, child.branch)
    return True


@inlined
def tally_excluded(search: Search, depth: int) -> None:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    if search.query[0].target == CLOSED and parent.form != LISTS:
        # Only a column in all rows that hold every candidate can yet become perfect.
        if child.candidates == 0:
            return
        if parent.form == TILES and parent.columns - child.branch > FEW_EXCLUDED:
            candidates = search.columns[child.first : child.first + child.candidates]
            counts = _counts_of(search.memory, parent, child)[0]
            cover = tiles.tile_cover_of(child, search.memory)
            tiles.clear_lacking(tiles.tiles_of(parent, search.memory), cover, candidates, counts)
    _add_tallied(search, depth, child.branch + 1, parent.columns)


@inlined
def _tally_lists(search: Search, memory: Words, parent: Any, child: Any, limit: int) -> None:
    """The rows that are gathered for it stay where the child can keep them."""
    tid_lists = lists.tid_lists_of(parent, memory)
    child.rows_at = child.end
    child.rows = tid_lists.starts[child.branch + 1] - tid_lists.starts[child.branch]
    room = view(search.memory, child.end, 2 * lists.cell_words(parent.cells), np.uint32)
    cells = lists.cells_of(parent, memory)[0]
    child.cells = lists.gather(cells, tid_lists, child.branch, limit, room)
    if parent.planes:
        lists.weigh_cells(room[: child.cells], search.weights, search.wide_tally)
    else:
        lists.tally_cells(room[: child.cells], search.tally)


@inlined
def _tally_words(search: Search, memory: Words, parent: Any, child: Any, limit: int) -> None:
    query, own = search.query[0], search.memory
    if parent.form == MASKS:
        masks.reserve_masks(child, parent.rows)
        into = masks.masks_of(child, own)
        child.rows = masks.select_rows(masks.masks_of(parent, memory), child.branch, into)
        masks.count_in_masks(masks.masks_of(child, own), limit, _counts_of(own, parent, child)[0])
    elif parent.form == INPUT:
        for position in range(limit):
            _counts_of(own, parent, child)[0][position] = search.columns[position].count
    else:
        rows, child.index_at = tiles.tiles_of(parent, memory), reserve(child, 2 * parent.width)
        child.width = child.blocks = parent.width
        child.blocks = tiles.cover_column(rows, child.branch, tiles.tile_cover_of(child, own))
        cover = tiles.tile_cover_of(child, own)
        if query.target == MAXIMAL and child.branch == 0:
            tiles.look_ahead_in_tiles(rows, cover, child, parent.stop, query.min_count)
        tiles.count_in_tiles(rows, cover, limit, _counts_of(own, parent, child)[0])


@inlined
def _counts_of(memory: Words, parent: Any, child: Any) -> tuple[Counts]:
    """A tally that is written whole, and so needs no clearing."""
    return (view(memory, child.end, parent.columns + MASK_BITS, np.int64),)


@inlined
def _has_perfect_excluded(memory: Words, parent: Any, child: Any) -> bool:
    counts, excluded = _counts_of(memory, parent, child)[0], (child.branch + 1, parent.columns)
    perfect = 0
    for start in range(excluded[0] & -MASK_BITS, excluded[1], MASK_BITS):
        perfect |= _bits_at_least(counts, start, excluded, child.count)
    return perfect != 0


@inlined
def _add_tallied(search: Search, depth: int, low: int, high: int) -> None:
    """Add the frequent columns among low..high-1, and leave the search's own tallies clear."""
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    if parent.form != LISTS:
        _add_by_scan(search, _counts_of(search.memory, parent, child)[0], depth, low, high)
    elif parent.planes:
        _add_listed(search, search.wide_tally, depth, low, high)
    else:
        _add_listed(search, search.tally, depth, low, high)


@inlined
def _add_listed(search: Search, tally: Cells | Counts, depth: int, low: int, high: int) -> None:
    floor, parent, child = search.query[0].floor, search.nodes[depth], search.nodes[depth + 1]
    tally[child.branch] = 0
    if child.cells * SPARSE_TALLY >= high - low:
        _add_by_scan(search, tally, depth, low, high)
        fill(tally[low:high], 0)
        return
    end, columns = child.first + child.columns, search.columns[parent.first :]
    for cell in view(search.memory, child.end, child.cells, np.uint32):
        if low <= cell < high:
            if tally[cell] >= floor:
                end = add_if_frequent(search, end, columns[cell], tally[cell], depth)
            tally[cell] = 0
    child.columns = end - child.first


@inlined
def _add_by_scan(search: Search, tally: Cells | Counts, depth: int, low: int, high: int) -> None:
    floor, first, child = search.query[0].floor, search.nodes[depth].first, search.nodes[depth + 1]
    end, columns = child.first + child.columns, search.columns[first:]
    for start in range(low & -MASK_BITS, high, MASK_BITS):
        frequent = _bits_at_least(tally, start, (low, high), floor)
        while frequent:
            position = start + lowest_bit(frequent)
            end = add_if_frequent(search, end, columns[position], tally[position], depth)
            frequent &= frequent - 1
    child.columns = end - child.first


@inlined
def _bits_at_least(tally: Cells | Counts, start: int, span: tuple[int, int], least: int) -> int:
    """Bit i says whether place start + i is in the span, and has a tally of `least` or more."""
    bits, before, until = 0, max(span[0] - start, 0), span[1] - start
    for lane in range(0, MASK_BITS, 64 // tally.itemsize):
        bits |= at_least(load(tally, start + lane), least) << lane
    return bits & -1 << before & (-1 if until >= MASK_BITS else (1 << until) - 1)
