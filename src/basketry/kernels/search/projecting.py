"""Give a node its own rows, in the form that its subtree will be searched fastest in."""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Records, Words
from basketry.kernels.compiling import inlined, step
from basketry.kernels.lanes import carve
from basketry.kernels.search.bitmaps import bitmaps_of, build_bitmaps, cover_of
from basketry.kernels.search.lists import (
    cell_words,
    copy_input,
    drop_empty_rows,
    index_lists,
    lists_of,
    renumber_cells,
)
from basketry.kernels.search.masks import (
    MASK_BITS,
    MAX_MASK_TOTAL,
    SEEN_BITS,
    masks_from_bitmaps,
    masks_from_lists,
    masks_of,
    merge_equal,
    renumber_masks,
    reserve_masks,
    transposed_rows,
)
from basketry.kernels.search.sorting_out import fill_column
from basketry.kernels.search.space import BLOCK_WORDS, blocks_for, reserve
from basketry.kernels.search.state import (
    BITMAPS,
    CENSUS,
    INPUT,
    LISTS,
    MASKS,
    NEEDS_MEMORY,
    RUNNING,
    Search,
    Source,
)
from basketry.kernels.search.table import MAX_TABLE_BITS

MANY_SETS = 1000
"""Below this many sets, a subtree does not repay merging its rows."""
TABLE_CELLS_PER_ROW = 64
MAX_BITMAP_WORDS = 1 << 21
"""Bitmaps may pass this size only where lists would be larger still."""
SPARE_WORDS = (1 << SEEN_BITS) // 2 + 16 * BLOCK_WORDS


@inlined
def project(search: Search, source: Source, depth: int) -> int:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    if depth > 0 or not query.in_shard:
        _sort_candidates(search.columns, child)
    wants_masks = _suits_masks(query, child, search.columns)
    if parent.form == BITMAPS and not wants_masks:
        child.form, child.shared, child.rows = BITMAPS, parent.shared, parent.rows
        child.rows_at, child.weights_at = parent.rows_at, parent.weights_at
        child.bitmaps = parent.bitmaps
        return RUNNING
    return _copy_rows(search, source, depth, wants_masks)


@inlined
def _sort_candidates(columns: Records, node: Any) -> None:
    """Shell sort, most frequent first: the rarest branch then has the most candidates."""
    gap = 1
    while gap * 3 < node.candidates:
        gap = gap * 3 + 1
    while gap:
        for position in range(node.first + gap, node.first + node.candidates):
            column = columns[position]
            item, slot, count = column.item, column.slot, column.count
            while position - gap >= node.first and columns[position - gap].count < count:
                columns[position] = columns[position - gap]
                position -= gap
            fill_column(columns[position], item, slot, count)
        gap //= 3


@inlined
def _suits_masks(query: Any, node: Any, columns: Records) -> bool:
    """Whether many frequent sets would lie below the node if its candidates were independent."""
    if query.kind > CENSUS or node.count > MAX_MASK_TOTAL or node.candidates > MASK_BITS:
        return False
    if 1 << min(node.candidates, 32) < MANY_SETS:
        return False
    share = columns[node.first + node.candidates // 2].count / node.count
    count, sets, of_length = node.count * share, 0.0, 1.0
    for length in range(min(node.candidates, query.max_length - node.length)):
        of_length *= (node.candidates - length) / (length + 1)
        sets += of_length
        count *= share
        if count < query.bound:
            break
    return sets >= MANY_SETS


@inlined
def _bitmap_words(query: Any, node: Any) -> int:
    return int(node.columns + query.planes + 1) * blocks_for(node.rows) * BLOCK_WORDS


@inlined
def _suits_bitmaps(query: Any, node: Any) -> bool:
    """Compare the cost of counting all children: every pair of columns, or of cells in a row.

    The weights are measured, and halving or doubling any of them changes little.
    """
    if _bitmap_words(query, node) > max(MAX_BITMAP_WORDS, node.size):
        return False
    cells, blocks = float(node.size - node.rows), blocks_for(node.rows) * max(query.planes, 1)
    in_bitmaps = node.candidates * node.columns * (2 * blocks + 5)
    in_lists = cells * (cells / node.rows + 10) + node.candidates * 100
    return bool(in_bitmaps < in_lists)


@step
def _copy_rows(search: Search, source: Source, depth: int, wants_masks: bool) -> int:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    memory = search.root if parent.shared else search.memory
    search.state[0].wanted = child.end + _words_needed(query, parent, child) + SPARE_WORDS
    if search.state[0].wanted > len(search.memory):
        return NEEDS_MEMORY
    child.shared = False
    if parent.form == MASKS:
        child.form = MASKS
        renumber_masks(child, search.columns, search.memory)
    elif parent.form == BITMAPS:
        child.form = MASKS
        reserve_masks(child, transposed_rows(child))
        masks_from_bitmaps(
            bitmaps_of(parent, memory, query.planes),
            cover_of(child, search.memory),
            carve(memory, parent.weights_at, parent.rows, np.int64),
            search.columns[child.first : child.first + child.candidates],
            masks_of(child, search.memory),
        )
    else:
        _pick_rows(search, source, memory, depth)
        _lay_out(search, child, wants_masks)
    for position in range(child.columns):
        search.columns[child.first + position].slot = position
    if child.form == MASKS:
        _plan_table(child, search.memory)
    return RUNNING


@inlined
def _words_needed(query: Any, parent: Any, child: Any) -> int:
    """The most that the child's rows can take."""
    if parent.form == MASKS:
        return 0
    if parent.form == BITMAPS:
        return 2 * transposed_rows(child)
    bitmaps = min(_bitmap_words(query, child), max(MAX_BITMAP_WORDS, child.size))
    return int(2 * (child.rows + cell_words(child.size)) + child.columns + bitmaps)


@inlined
def _pick_rows(search: Search, source: Source, memory: Words, depth: int) -> None:
    """Leave only the child's columns in the rows that were gathered for counting."""
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    cells = carve(search.memory, child.rows_at, child.size, np.uint32)
    for position in range(child.columns):
        search.renumber[search.columns[child.first + position].slot] = position + 1
    if parent.form == INPUT:
        weights = source.weights
        child.size = copy_input(source, search.renumber, cells)
    else:
        weights = lists_of(parent, memory).weights[: parent.rows * (query.planes > 0)]
        child.size = renumber_cells(cells, search.renumber)
    for position in range(child.columns):
        search.renumber[search.columns[child.first + position].slot] = 0
    reserve(child, cell_words(child.size))
    child.weights_at = reserve(child, child.rows)
    drop_empty_rows(child, lists_of(child, search.memory), weights)


@inlined
def _lay_out(search: Search, node: Any, wants_masks: bool) -> None:
    query, picked = search.query[0], lists_of(node, search.memory)
    if wants_masks:
        node.form = MASKS
        masks_from_lists(node, picked, search.memory)
    elif _suits_bitmaps(query, node):
        node.form = BITMAPS
        build_bitmaps(node, picked, search.memory, query.planes)
    else:
        node.form = LISTS
        index_lists(node, search.columns, search.memory)


@inlined
def _plan_table(node: Any, memory: Words) -> None:
    """Size the table so that it costs about as much as one more pass over the rows."""
    node.table = min(node.candidates, MAX_TABLE_BITS)
    while node.table > 4 and 1 << node.table > TABLE_CELLS_PER_ROW * node.rows:
        node.table -= 1
    if node.table < node.candidates:
        merge_equal(node, memory)
