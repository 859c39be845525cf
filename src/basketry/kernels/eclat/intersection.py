"""Counting a child in bitmaps, as Eclat does: by intersecting each column with its cover."""

from typing import Any

import numpy as np

from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps
from basketry.kernels.eclat.extensions import add_if_frequent
from basketry.kernels.eclat.forms import bitmaps
from basketry.kernels.eclat.forms.bitmaps import Cover, cover_of, first_blocks
from basketry.kernels.eclat.state import ROOT, Search
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import view

MANY_EXCLUDED = 64
FEW_BLOCKS = 4
CORE_BLOCKS = 8
CORE_WORDS = (CORE_BLOCKS + 1) * BLOCK_WORDS


@inlined
def intersect_candidates(search: Search, depth: int) -> None:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    rows = bitmaps.bitmaps_of(parent, search.root if parent.shared else search.memory)
    blocks = CORE_BLOCKS if _defers_cover(search, depth) else parent.blocks
    _cover_child(search, rows, depth, blocks)
    if search.query[0].target == MAXIMAL and child.branch == 0:
        _look_ahead(search, rows, parent, child)
    _count_each(search, rows, depth, range(parent.first, parent.first + child.branch))


@inlined
def intersect_excluded(search: Search, depth: int) -> None:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    rows = bitmaps.bitmaps_of(parent, search.root if parent.shared else search.memory)
    excluded = range(parent.first + child.branch + 1, parent.first + parent.columns)
    if search.query[0].target == CLOSED:
        _check_closed(search, rows, depth, excluded)
    elif search.query[0].target == MAXIMAL:
        _check_maximal(search, rows, depth, excluded)
    else:  # Each may be a consequent, whose count is that of its rule.
        _count_each(search, rows, depth, excluded)


@inlined
def _count_each(search: Search, rows: Bitmaps, depth: int, positions: range) -> None:
    child = search.nodes[depth + 1]
    cover, end = cover_of(child, search.memory), child.first + child.columns
    for position in positions:
        column = search.columns[position]
        end = add_if_frequent(
            search, end, column, bitmaps.count_in_cover(rows, column.slot, cover), depth
        )
    child.columns = end - child.first


@inlined
def _check_closed(search: Search, rows: Bitmaps, depth: int, excluded: range) -> None:
    """Count the excluded items that may yet be in a closure, until one is in the child's."""
    child, is_deferred = search.nodes[depth + 1], _defers_cover(search, depth)
    cover, end = cover_of(child, search.memory), child.first + child.columns
    core = _core_of(search, rows, cover, child)
    for position in excluded:
        column = search.columns[position]
        if bitmaps.has_diffset(rows, column.slot, core):
            continue
        if is_deferred:
            _cover_child(search, rows, depth, search.nodes[depth].blocks)
            cover, is_deferred = cover_of(child, search.memory), False
        count = bitmaps.count_in_cover(rows, column.slot, cover)
        end = add_if_frequent(search, end, column, count, depth)
        if count == child.count:
            break
    child.columns = end - child.first


@inlined
def _check_maximal(search: Search, rows: Bitmaps, depth: int, excluded: range) -> None:
    """Bound the excluded items' counts, until one is perfect or, at a leaf, just frequent."""
    child, min_count = search.nodes[depth + 1], search.query[0].min_count
    cover, end = cover_of(child, search.memory), child.first + child.columns
    is_leaf = child.columns == 0
    # A few rows show that an item is not perfect. It takes more to show that it is infrequent,
    # which pays where that decides whether the set is maximal, or may drop many columns.
    tolerance = child.count - min_count if is_leaf or len(excluded) >= MANY_EXCLUDED else 0
    for position in excluded:
        column = search.columns[position]
        if len(cover.starts) > FEW_BLOCKS:
            count = child.count - bitmaps.count_diffset(rows, column.slot, cover, tolerance)
        else:
            count = bitmaps.count_in_cover(rows, column.slot, cover)
        end = add_if_frequent(search, end, column, count, depth)
        if count >= (min_count if is_leaf else child.count):
            break
    child.columns = end - child.first


@inlined
def _defers_cover(search: Search, depth: int) -> bool:
    """A few blocks usually show that a leaf is closed, so the rest wait until they are needed."""
    is_closed_leaf = search.query[0].target == CLOSED and search.nodes[depth + 1].branch == 0
    return bool(is_closed_leaf and search.nodes[depth].blocks > CORE_BLOCKS)


@inlined
def _cover_child(search: Search, rows: Bitmaps, depth: int, blocks: int) -> None:
    """Intersect the branch's bitmap with this many blocks of the parent's cover."""
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    child.width, child.blocks, child.end = parent.width, parent.blocks, parent.end
    bitmaps.reserve_cover(child)
    above = first_blocks(cover_of(parent, search.root if depth == ROOT else search.memory), blocks)
    slot = search.columns[parent.first + child.branch].slot
    child.blocks = bitmaps.intersect(rows, slot, above, cover_of(child, search.memory))


@inlined
def _look_ahead(search: Search, rows: Bitmaps, parent: Any, child: Any) -> None:
    """While the first candidates are frequent all together, none of their subsets is maximal."""
    while child.branch + 1 < parent.stop:
        cover = cover_of(child, search.memory)
        slot = search.columns[parent.first + child.branch + 1].slot
        count = bitmaps.count_in_cover(rows, slot, cover)
        if count < search.query[0].min_count:
            break
        child.blocks = bitmaps.intersect(rows, slot, cover, cover)
        child.branch += 1
        child.count = count


@inlined
def _core_of(search: Search, rows: Bitmaps, cover: Cover, node: Any) -> Cover:
    """Some rows that hold every candidate, and so every set below the node.

    A column that one of them lacks can never become perfect, so it need not be counted.
    """
    blocks = min(len(cover.starts), CORE_BLOCKS)
    room = Cover(
        view(search.memory, node.end + BLOCK_WORDS, CORE_BLOCKS * BLOCK_WORDS, np.uint64),
        view(search.memory, node.end, CORE_BLOCKS, np.uint32),
        bitmaps.BLOCK_SHIFT,
    )
    core = first_blocks(cover, blocks)
    for position in range(node.first, node.first + node.candidates):
        if blocks == 0:
            break
        blocks = bitmaps.intersect(rows, search.columns[position].slot, core, room)
        core = first_blocks(room, blocks)
    return core
