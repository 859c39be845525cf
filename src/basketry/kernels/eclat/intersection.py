"""Counting a child in bitmaps: one column at a time, by intersecting it with the child's cover."""

from typing import Any

import numpy as np

from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps
from basketry.kernels.eclat.extensions import offer
from basketry.kernels.eclat.forms.bitmaps import (
    BLOCK_SHIFT,
    Cover,
    bitmaps_of,
    cover_of,
    first_blocks,
    is_lacking,
    narrow,
    overlap,
    reserve_cover,
    shortfall,
)
from basketry.kernels.eclat.state import ROOT, Search
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import carve

MANY_WATCHED = 64
FEW_BLOCKS = 4
CORE_BLOCKS = 8
CORE_WORDS = (CORE_BLOCKS + 1) * BLOCK_WORDS


@inlined
def intersect_candidates(search: Search, depth: int) -> None:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    bitmaps = bitmaps_of(parent, search.root if parent.shared else search.memory)
    # A few blocks usually show that a leaf is closed, so the rest wait until they are needed.
    is_sampled = query.kind == CLOSED and child.branch == 0
    cover, end = _cover_child(search, bitmaps, depth, is_sampled), child.first
    for position in range(parent.first, parent.first + child.branch):
        column = search.columns[position]
        end = offer(search, end, column, overlap(bitmaps, column.slot, cover), depth)
    child.columns = end - child.first


@inlined
def intersect_watched(search: Search, depth: int) -> None:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    bitmaps = bitmaps_of(parent, search.root if parent.shared else search.memory)
    cover, end = cover_of(child, search.memory), child.first + child.columns
    core = _core_of(search, bitmaps, cover, child)
    is_sampled = query.kind == CLOSED and child.branch == 0 and parent.blocks > CORE_BLOCKS
    is_leaf, slack = child.columns == 0, child.count - query.min_count
    # A few rows show that a column is not perfect. It takes more to show that it is infrequent,
    # which pays where that decides whether the set is maximal, or may drop many columns.
    tolerance = slack if is_leaf or parent.columns - child.branch > MANY_WATCHED else 0
    fatal = query.min_count if query.kind == MAXIMAL and is_leaf else child.count
    for position in range(parent.first + child.branch + 1, parent.first + parent.columns):
        column = search.columns[position]
        if is_lacking(bitmaps, column.slot, core):
            continue
        if is_sampled:
            cover, is_sampled = _cover_child(search, bitmaps, depth, False), False
        if query.kind == MAXIMAL and len(cover.starts) > FEW_BLOCKS:
            count = child.count - shortfall(bitmaps, column.slot, cover, tolerance)
        else:
            count = overlap(bitmaps, column.slot, cover)
        end = offer(search, end, column, count, depth)
        if count >= fatal and query.kind <= MAXIMAL:
            break
    child.columns = end - child.first


@inlined
def _cover_child(search: Search, bitmaps: Bitmaps, depth: int, is_sampled: bool) -> Cover:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    child.width, child.blocks, child.end = parent.width, parent.blocks, parent.end
    reserve_cover(child)
    above = cover_of(parent, search.root if depth == ROOT else search.memory)
    above = first_blocks(above, CORE_BLOCKS if is_sampled else parent.blocks)
    slot = search.columns[parent.first + child.branch].slot
    child.blocks = narrow(bitmaps, slot, above, cover_of(child, search.memory))
    if search.query[0].kind == MAXIMAL and child.branch == 0:
        _look_ahead(search, bitmaps, parent, child)
    return cover_of(child, search.memory)


@inlined
def _look_ahead(search: Search, bitmaps: Bitmaps, parent: Any, child: Any) -> None:
    """While the first candidates are frequent all together, none of their subsets is maximal."""
    while child.branch + 1 < parent.stop:
        cover = cover_of(child, search.memory)
        slot = search.columns[parent.first + child.branch + 1].slot
        count = overlap(bitmaps, slot, cover)
        if count < search.query[0].min_count:
            break
        child.blocks = narrow(bitmaps, slot, cover, cover)
        child.branch += 1
        child.count = count


@inlined
def _core_of(search: Search, bitmaps: Bitmaps, cover: Cover, node: Any) -> Cover:
    """For closed sets, some rows that hold every candidate, and so every set below the node.

    A column that one of them lacks can never become perfect, so it need not be watched.
    """
    blocks = min(len(cover.starts), CORE_BLOCKS) if search.query[0].kind == CLOSED else 0
    room = Cover(
        carve(search.memory, node.end + BLOCK_WORDS, CORE_BLOCKS * BLOCK_WORDS, np.uint64),
        carve(search.memory, node.end, CORE_BLOCKS, np.uint32),
        BLOCK_SHIFT,
    )
    core = first_blocks(cover, blocks)
    for position in range(node.first, node.first + node.candidates):
        if blocks == 0:
            break
        blocks = narrow(bitmaps, search.columns[position].slot, core, room)
        core = first_blocks(room, blocks)
    return core
