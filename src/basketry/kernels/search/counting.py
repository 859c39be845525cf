"""Count a node's columns in the rows of its next child.

Each form leaves the counts in `scratch.tally`, by position among the node's columns, lists the
positions in `scratch.met`, and returns their number.
"""

from typing import Any

import numpy as np

from basketry.kernels.compiling import inlined
from basketry.kernels.lanes import carve
from basketry.kernels.search.bitmaps import (
    Bitmaps,
    Cover,
    bitmaps_of,
    cover_of,
    narrow,
    overlap,
    reserve_cover,
    shortfall,
)
from basketry.kernels.search.lists import count_in_lists, holders_of
from basketry.kernels.search.masks import (
    MASK_BITS,
    count_in_masks,
    keep_holders,
    masks_of,
    reserve_masks,
)
from basketry.kernels.search.state import (
    BITMAPS,
    CLOSED,
    LISTS,
    MASKS,
    MAXIMAL,
    RULES,
    Scratch,
    Search,
)

ROOT_DEPTH = 1
FEW_WATCHED = 64


@inlined
def is_watching(query: Any) -> bool:
    """Whether candidates that a branch leaves behind still matter to its child."""
    return query.kind >= CLOSED  # type: ignore[no-any-return]


@inlined
def counting_words(parent: Any) -> int:
    """The most memory that counting a child can take."""
    if parent.form == BITMAPS:
        return 2 * parent.size + 16  # type: ignore[no-any-return]
    return 2 * parent.rows + MASK_BITS if parent.form == MASKS else 0


@inlined
def count_columns(search: Search, depth: int) -> int:
    query, scratch = search.query[0], search.scratch
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    memory = search.root if parent.shared else search.memory
    if parent.form == BITMAPS:
        return _count_in_bitmaps(search, bitmaps_of(parent, memory, query.planes), depth)
    if parent.form == LISTS:
        holders = holders_of(parent, memory, child.branch, is_watching(query))
        return count_in_lists(holders, query.planes > 0, scratch)
    met = 0
    if parent.form == MASKS:
        reserve_masks(child, parent.rows)
        rows = masks_of(parent, memory)
        child.rows = keep_holders(rows, child.branch, masks_of(child, search.memory))
        counts = carve(search.memory, child.end, MASK_BITS, np.uint32)
        count_in_masks(masks_of(child, search.memory), child.branch, counts)
        for position in range(child.branch):
            met = _meet(scratch, met, position, counts[position], query.floor)
    else:
        for position in range(parent.columns):
            met = _meet(scratch, met, position, search.columns[position].count, query.floor)
    return met


@inlined
def _meet(scratch: Scratch, met: int, position: int, count: int, floor: int) -> int:
    scratch.tally[np.uint64(position)] = count if count >= floor else 0
    scratch.met[np.uint64(met)] = position
    return met + (count >= floor)


@inlined
def _count_in_bitmaps(search: Search, bitmaps: Bitmaps, depth: int) -> int:
    query, scratch = search.query[0], search.scratch
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    cover = _cover_child(search, bitmaps, depth)
    met, is_leaf = 0, True
    for position in range(child.branch):
        count = overlap(bitmaps, search.columns[parent.first + position].slot, cover)
        met = _meet(scratch, met, position, count, query.floor)
        is_leaf &= (count < query.floor) | (count == child.count)
    if not is_watching(query):
        return met
    # Closed and maximal sets only ask whether some watched item reaches `fatal`, and a few rows
    # usually deny that. Where there are many, an exact count pays, as it drops the infrequent.
    fatal = query.min_count if query.kind == MAXIMAL and is_leaf else child.count
    exactly = query.kind == RULES or (parent.columns - child.branch > FEW_WATCHED and not is_leaf)
    for position in range(child.branch + 1, parent.columns):
        slot = search.columns[parent.first + position].slot
        if exactly:
            count = overlap(bitmaps, slot, cover)
        else:
            count = child.count - shortfall(bitmaps, slot, cover, child.count - fatal)
        met = _meet(scratch, met, position, count, query.floor)
        if count >= fatal and query.kind != RULES:
            break
    return met


@inlined
def _cover_child(search: Search, bitmaps: Bitmaps, depth: int) -> Cover:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    child.size, child.blocks = parent.size, parent.blocks
    reserve_cover(child)
    above = cover_of(parent, search.root if depth == ROOT_DEPTH else search.memory)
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
