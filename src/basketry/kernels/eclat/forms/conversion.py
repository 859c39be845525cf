"""A node's own rows in any form, from the cells that were gathered to count it."""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Counts, Records, Words
from basketry.kernels.bitmaps import whole_blocks, words_for
from basketry.kernels.eclat.forms import bitmaps, lists
from basketry.kernels.eclat.forms.choice import bitmap_words, form_for_cells
from basketry.kernels.eclat.forms.lists import HEADER, Cells, TidLists, cell_words, cells_of
from basketry.kernels.eclat.forms.masks import MERGING_WORDS, fill_masks, masks_of, reserve_masks
from basketry.kernels.eclat.forms.tiles import fill_tiles, tiles_of
from basketry.kernels.eclat.state import BITMAPS, MASKS, TILES, Search, reserve
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import LANES, fill, view


@inlined
def form_for_gathered(search: Search, node: Any) -> int:
    if node.planes:
        node.planes = _planes_of(_gathered(node, search.memory)[0], search.weights)
    occurrences = 0.0
    for position in range(node.first, node.first + node.columns):
        occurrences += search.columns[position].count
    # These are the cells of the node's own columns or, with weights, an estimate of them.
    return form_for_cells(node, min(occurrences * node.rows / node.count, node.cells))


@inlined
def conversion_words(parent: Any, node: Any) -> int:
    """The most memory that `convert` and the merging of masks can take."""
    gathered = MERGING_WORDS + cell_words(node.cells)
    if node.form == BITMAPS or node.form == TILES:  # `rows` is for a cover, or the tiles' padding.
        return int(gathered + bitmap_words(node) + node.rows + parent.columns)
    return int(gathered + cell_words(node.cells) + 2 * (node.rows + node.columns))


@inlined
def convert(search: Search, parent: Any, node: Any) -> None:
    columns = search.columns[node.first : node.first + node.columns]
    if node.form == BITMAPS or node.form == TILES:
        _as_bits(search, node, columns, parent.columns)
        return
    memory, is_in_order = search.memory, _renumber(search, node, columns)
    cells = _gathered(node, memory)[0]
    reserve(node, cell_words(node.cells))
    if node.form == MASKS:
        reserve_masks(node, node.rows)
        weights = search.weights[: len(search.weights) if node.planes else 0]
        fill_masks(cells, weights, masks_of(node, memory))
        return
    if not (is_in_order or search.query[0].counts_excluded):
        row = view(memory, node.end, node.columns + 2 * LANES, np.uint32)
        lists.sort_rows(cells_of(node, memory)[0], 0, node.cells, row)
    node.index_at = node.end
    index = lists.tid_lists_of(node, memory)
    _find_starts(cells, node, columns[: node.candidates], index.starts)
    reserve(node, len(index.starts) + cell_words(index.starts[-1]))
    lists.deliver_occurrences(cells, 0, TidLists(index.starts[1:], index.tids))


@inlined
def _gathered(node: Any, memory: Words) -> tuple[Cells]:
    return (view(memory, node.rows_at, node.cells, np.uint32),)


@inlined
def _as_bits(search: Search, node: Any, columns: Records, slots: int) -> None:
    memory, cells = search.memory, _gathered(node, search.memory)[0]
    reserve(node, cell_words(node.cells))
    marks = view(memory, reserve(node, slots + 1), slots + 1, np.uint64)
    if node.form == TILES:
        node.width = words_for(node.rows)
        node.rows_at = reserve(node, node.width * whole_blocks(node.columns))
        fill_tiles(cells, columns, marks, tiles_of(node, memory))
        return
    bitmaps.reserve_bitmaps(node)
    into = bitmaps.bitmaps_of(node, memory)
    fill(into.words, 0)
    bitmaps.fill_bitmaps(cells, columns, marks, into, 0)
    if node.planes:
        bitmaps.fill_planes(cells, search.weights, into, 0)
    bitmaps.cover_all(bitmaps.cover_of(node, memory))


@inlined
def _renumber(search: Search, node: Any, columns: Records) -> bool:
    """Keep the cells of these columns, by position. Return whether sorted rows are still so."""
    is_in_order = True
    for position in range(len(columns)):
        search.renumber[columns[position].slot] = position + 1
        is_in_order &= columns[position].slot >= columns[max(position - 1, 0)].slot
    lists.renumber_cells(node, cells_of(node, search.memory)[0], search.renumber)
    for position in range(len(columns)):
        search.renumber[columns[position].slot] = 0
    return is_in_order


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
    """Put the start of column c's tid-list in starts[c + 1], from where delivery moves it on."""
    fill(starts, 0)
    if node.planes:  # With weights, counts are not numbers of rows.
        lists.tally_cells(cells, starts[1:])
    start = 0
    for column in range(len(columns)):
        size = starts[column + 1] if node.planes else columns[column].count
        starts[column + 1], start = start, start + size
    starts[-1] = start
