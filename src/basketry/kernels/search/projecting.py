"""Give a node its own rows, from those that were gathered or covered to count it."""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Counts, Records
from basketry.kernels.compiling import inlined, step
from basketry.kernels.lanes import LANES, carve
from basketry.kernels.search.bitmaps import (
    bitmaps_of,
    cover_all,
    cover_of,
    fill_bitmaps,
    reserve_bitmaps,
)
from basketry.kernels.search.forms import (
    MAX_BITMAP_WORDS,
    bitmap_words,
    suits_bitmaps,
    suits_masks,
    table_bits,
)
from basketry.kernels.search.lists import (
    HEADER,
    Cells,
    Index,
    cell_words,
    cells_of,
    index_of,
    index_rows,
    renumber_cells,
    tally_cells,
)
from basketry.kernels.search.masks import (
    MERGING_WORDS,
    fill_masks,
    masks_from_bitmaps,
    masks_of,
    merge_equal,
    renumber_masks,
    reserve_masks,
)
from basketry.kernels.search.sorting_out import fill_column
from basketry.kernels.search.space import BLOCK_BITS, reserve
from basketry.kernels.search.state import (
    BITMAPS,
    INPUT,
    LISTS,
    MASKS,
    NEEDS_MEMORY,
    RUNNING,
    Search,
)


@inlined
def project(search: Search, depth: int) -> int:
    query, parent, child = search.query[0], search.nodes[depth], search.nodes[depth + 1]
    if parent.form != INPUT or not query.in_shard:
        _sort_candidates(search.columns, child)
    if parent.form == INPUT:
        # Python builds the root's rows, on all threads, and may choose another form.
        child.form = LISTS
        return RUNNING
    child.planes = parent.planes
    wants_masks = suits_masks(query, child, search.columns)
    if parent.form == BITMAPS and not wants_masks:
        child.form, child.shared, child.rows_at = BITMAPS, parent.shared, parent.rows_at
        child.bitmaps = parent.bitmaps
        return RUNNING
    search.state[0].wanted = child.end + _words_needed(parent, child)
    if search.state[0].wanted > len(search.memory):
        return NEEDS_MEMORY
    _copy_rows(search, parent, child, wants_masks)
    return RUNNING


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
def _words_needed(parent: Any, child: Any) -> int:
    """The most that the child's rows can take, in any form."""
    if parent.form != LISTS:
        return int(MERGING_WORDS + (2 * child.blocks * BLOCK_BITS if parent.form == BITMAPS else 0))
    bitmaps = min(bitmap_words(child), max(MAX_BITMAP_WORDS, child.cells))
    return int(MERGING_WORDS + 2 * (child.rows + child.columns + cell_words(child.cells)) + bitmaps)


@step
def _copy_rows(search: Search, parent: Any, child: Any, wants_masks: bool) -> None:
    columns, memory = search.columns[child.first : child.first + child.columns], search.memory
    child.shared, child.form = False, MASKS
    if parent.form == MASKS:
        renumber_masks(child, search.columns, memory)
    elif parent.form == BITMAPS:
        reserve_masks(child, child.blocks * BLOCK_BITS)
        bitmaps = bitmaps_of(parent, search.root if parent.shared else memory)
        masks_from_bitmaps(bitmaps, cover_of(child, memory), columns, masks_of(child, memory))
    else:
        for position in range(len(columns)):
            search.renumber[columns[position].slot] = position + 1
        _lay_out(search, child, wants_masks)
        for position in range(len(columns)):
            search.renumber[columns[position].slot] = 0
    for position in range(len(columns)):
        columns[position].slot = position + (child.form == BITMAPS)
    if child.form == MASKS:
        child.table = table_bits(child)
        if child.table < child.candidates:
            merge_equal(child, memory)


@inlined
def _lay_out(search: Search, node: Any, wants_masks: bool) -> None:
    memory = search.memory
    cells = cells_of(node, memory)[0][: node.cells]
    node.planes = _planes_of(cells, search.weights) if node.planes else 0
    weights = search.weights[: len(search.weights) if node.planes else 0]
    if not wants_masks and suits_bitmaps(node, _kept_cells(node, search.columns)):
        node.form = BITMAPS
        reserve(node, cell_words(node.cells))
        reserve_bitmaps(node)
        bitmaps_of(node, memory).words.fill(0)
        fill_bitmaps(cells, search.renumber, weights, bitmaps_of(node, memory), 0)
        cover_all(cover_of(node, memory))
        return
    renumber_cells(node, cells_of(node, memory)[0], search.renumber)
    reserve(node, cell_words(node.cells))
    cells = cells[: node.cells]
    if wants_masks:
        reserve_masks(node, node.rows)
        fill_masks(cells, weights, masks_of(node, memory))
    else:
        node.form = LISTS
        node.index_at = reserve(node, node.columns + 2 + cell_words(node.cells))
        index = index_of(node, memory)
        _find_starts(cells, node, search.columns, index.starts)
        row = carve(memory, node.end, node.columns + 2 * LANES, np.uint32)
        index_rows(
            cells_of(node, memory)[0], 0, node.cells, Index(index.starts[1:], index.holders), row
        )


@inlined
def _kept_cells(node: Any, columns: Records) -> float:
    """How many of the gathered cells are the node's columns. With weights, an estimate."""
    occurrences = 0.0
    for position in range(node.first, node.first + node.columns):
        occurrences += columns[position].count
    return min(occurrences * node.rows / node.count, float(node.cells))


@inlined
def _planes_of(cells: Cells, weights: Counts) -> int:
    """The binary digits of the rows' greatest weight, or 0 if all weigh 1."""
    digits, planes = 0, 0
    for cell in cells:
        digits |= weights[cell - HEADER] if cell >= HEADER else 0
    while digits >> planes:
        planes += 1
    return planes if planes > 1 else 0


@inlined
def _find_starts(cells: Cells, node: Any, columns: Records, starts: Counts) -> None:
    """Put the start of column c's holders in starts[c + 1], from where filing moves it on."""
    starts.fill(0)
    if node.planes:  # With weights, counts are not numbers of rows.
        tally_cells(cells, starts[:0], starts[1:])
    start = 0
    for column in range(node.columns):
        holders = starts[column + 1] if node.planes else columns[node.first + column].count
        starts[column + 1], start = start, start + holders
