"""Count a node's columns in the rows of its next child, and give the child those that are frequent.

The candidates come first. The watched columns follow once it is known which candidates stay.
"""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Words
from basketry.kernels.bits import lowest_bit
from basketry.kernels.compiling import inlined
from basketry.kernels.lanes import at_least, carve, load
from basketry.kernels.search.bitmaps import (
    Bitmaps,
    Cover,
    bitmaps_of,
    cover_of,
    is_lacking,
    narrow,
    overlap,
    reserve_cover,
    shortfall,
)
from basketry.kernels.search.lists import (
    cell_words,
    cells_of,
    gather,
    index_of,
    tally_cells,
)
from basketry.kernels.search.masks import (
    MASK_BITS,
    count_in_masks,
    keep_holders,
    masks_of,
    reserve_masks,
)
from basketry.kernels.search.space import BLOCK_WORDS
from basketry.kernels.search.state import (
    BITMAPS,
    CLOSED,
    GENERATORS,
    LISTS,
    MASKS,
    MAXIMAL,
    ROOT,
    Search,
)

FEW_WATCHED = 64
FEW_BLOCKS = 4
SPARSE_TALLY = 40
"""With fewer cells than one for this many columns, visiting the cells is faster than scanning."""
CORE_BLOCKS = 8
CORE_WORDS = (CORE_BLOCKS + 1) * BLOCK_WORDS


@inlined
def is_watching(query: Any) -> bool:
    """Whether candidates that a branch leaves behind still matter to its child."""
    return bool(query.kind >= CLOSED)


@inlined
def counting_words(parent: Any) -> int:
    """The most memory that counting a child can take."""
    if parent.form == BITMAPS:
        return int(2 * (parent.width + CORE_WORDS))
    if parent.form == LISTS:
        return cell_words(parent.cells)
    return 2 * parent.rows + MASK_BITS if parent.form == MASKS else 0


@inlined
def count_candidates(search: Search, depth: int) -> None:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    memory = search.root if parent.shared else search.memory
    if parent.form != BITMAPS:
        _tally(search, memory, parent, child)
        _take_tallies(search, depth, 0, child.branch)
        return
    bitmaps = bitmaps_of(parent, memory)
    # A few blocks usually show that a leaf is closed, so the rest wait until they are needed.
    is_sampled = query.kind == CLOSED and child.branch == 0
    cover, end = _cover_child(search, bitmaps, depth, is_sampled), child.first
    for position in range(parent.first, parent.first + child.branch):
        column = search.columns[position]
        end = _offer(search, end, column, overlap(bitmaps, column.slot, cover), depth)
    child.columns = end - child.first


@inlined
def count_watched(search: Search, depth: int) -> None:
    """Add the watched columns. One that shows the child to be of no use may be the last added."""
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    if parent.form != BITMAPS:
        search.tally[child.branch] = 0
        _take_tallies(search, depth, child.branch + 1, parent.columns)
        return
    bitmaps = bitmaps_of(parent, search.root if parent.shared else search.memory)
    cover, end = cover_of(child, search.memory), child.first + child.columns
    core = _core_of(search, bitmaps, cover, child)
    is_sampled = query.kind == CLOSED and child.branch == 0 and parent.blocks > CORE_BLOCKS
    is_leaf, slack = child.columns == 0, child.count - query.min_count
    # A few rows show that a column is not perfect. It takes more to show that it is infrequent,
    # which pays where that decides whether the set is maximal, or may drop many columns.
    tolerance = slack if is_leaf or parent.columns - child.branch > FEW_WATCHED else 0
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
        end = _offer(search, end, column, count, depth)
        if count >= fatal and query.kind <= MAXIMAL:
            break
    child.columns = end - child.first


@inlined
def _offer(search: Search, end: int, column: Any, count: Any, depth: int) -> int:
    """Append a column, and keep it if it is frequent enough, without a branch."""
    query, added = search.query[0], search.columns[np.uint64(end)]
    # If the branch loses the column no rows, the column implies it: no generator holds both.
    implies_branch = (query.kind == GENERATORS) & (depth > query.in_shard) & (count == column.count)
    added.item, added.slot, added.count = column.item, column.slot, count
    return end + ((count >= query.floor) & ~implies_branch)  # type: ignore[no-any-return]


@inlined
def _tally(search: Search, memory: Words, parent: Any, child: Any) -> None:
    """Count by position. Rows that are copied for it stay where the child can keep them."""
    query = search.query[0]
    if parent.form == LISTS:
        index = index_of(parent, memory)
        holders = index.holders[index.starts[child.branch] : index.starts[child.branch + 1]]
        child.rows_at, child.rows = child.end, len(holders)
        room = carve(search.memory, child.end, 2 * cell_words(parent.cells), np.uint32)
        limit = parent.columns if is_watching(query) else child.branch
        child.cells = gather(cells_of(parent, memory)[0], holders, limit, room)
        weights = search.weights[: len(search.weights) if parent.planes else 0]
        tally_cells(room[: child.cells], weights, search.tally)
    elif parent.form == MASKS:
        reserve_masks(child, parent.rows)
        child.rows = keep_holders(
            masks_of(parent, memory), child.branch, masks_of(child, search.memory)
        )
        counts = carve(search.memory, child.end, MASK_BITS, np.uint32)
        count_in_masks(masks_of(child, search.memory), child.branch, counts)
        for position in range(child.branch):
            search.tally[position] = counts[position]
    else:
        for position in range(parent.columns if is_watching(query) else child.branch):
            search.tally[position] = search.columns[position].count


@inlined
def _take_tallies(search: Search, depth: int, low: int, high: int) -> None:
    """Offer the frequent columns among low..high-1, and clear their tallies."""
    tally, floor = search.tally, search.query[0].floor
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    end = child.first + child.columns
    if parent.form == LISTS and child.cells * SPARSE_TALLY < high - low:
        for cell in carve(search.memory, child.end, child.cells, np.uint32):
            if low <= cell < high:
                if tally[cell] >= floor:
                    end = _offer(
                        search, end, search.columns[parent.first + cell], tally[cell], depth
                    )
                tally[cell] = 0
    else:
        for start in range(low, high, MASK_BITS):
            frequent = 0
            for lane in range(0, min(high - start, MASK_BITS), BLOCK_WORDS):
                frequent |= at_least(load(tally, start + lane), floor) << lane
            while frequent and start + lowest_bit(frequent) < high:
                position = start + lowest_bit(frequent)
                end = _offer(
                    search, end, search.columns[parent.first + position], tally[position], depth
                )
                frequent &= frequent - 1
        tally[low:high].fill(0)
    child.columns = end - child.first


@inlined
def _cover_child(search: Search, bitmaps: Bitmaps, depth: int, is_sampled: bool) -> Cover:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    child.width, child.blocks, child.end = parent.width, parent.blocks, parent.end
    reserve_cover(child)
    above = cover_of(parent, search.root if depth == ROOT else search.memory)
    above = Cover(above.words, above.starts[: CORE_BLOCKS if is_sampled else parent.blocks])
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
    )
    core = Cover(cover.words, cover.starts[:blocks])
    for position in range(node.first, node.first + node.candidates):
        if blocks == 0:
            break
        blocks = narrow(bitmaps, search.columns[position].slot, core, room)
        core = Cover(room.words, room.starts[:blocks])
    return core
