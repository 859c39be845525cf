"""Give a node its own rows, from those that were gathered or covered to count it."""

from typing import Any

import numpy as np

from basketry.kernels.arrays import Records
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps, whole_blocks
from basketry.kernels.eclat import state as s
from basketry.kernels.eclat.extensions import sort_candidates
from basketry.kernels.eclat.forms import bitmaps, choice, masks
from basketry.kernels.eclat.forms.compaction import MOVES_WORDS, compact, covered_rows
from basketry.kernels.eclat.forms.conversion import conversion_words, convert, form_for_gathered
from basketry.kernels.eclat.forms.tiles import pack_tiles, tile_cover_of, tiles_of
from basketry.kernels.eclat.state import Search, reserve
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import view


@inlined
def project(search: Search, depth: int) -> int:
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    if parent.form == s.INPUT:
        # Python builds the root's rows, on all threads, and may choose another form.
        child.form = s.LISTS
        return s.RUNNING
    child.planes = parent.planes
    child.form = _choose_form(search, parent, child)
    if child.form == parent.form == s.BITMAPS and not _is_worth_compacting(search, child):
        child.shared, child.rows_at, child.bitmaps = parent.shared, parent.rows_at, parent.bitmaps
        return s.RUNNING
    search.state[0].wanted = child.end + _words_needed(parent, child)
    if search.state[0].wanted > len(search.memory):
        return s.NEEDS_MEMORY
    _copy_rows(search, parent, child)
    return s.RUNNING


@inlined
def _choose_form(search: Search, parent: Any, child: Any) -> int:
    """Long lists keep their parent's order of columns, which spares them sorting each row."""
    form: int = parent.form
    if form == s.LISTS:
        form = form_for_gathered(search, child)
    elif form == s.BITMAPS and choice.suits_tiles(child):
        form = s.TILES
    if form == s.LISTS and child.candidates > masks.MASK_BITS:
        return form
    if child.candidates > 1:
        sort_candidates(search, child)
    return s.MASKS if choice.suits_masks(search.query[0], child, search.columns) else form


@inlined
def _is_worth_compacting(search: Search, node: Any) -> bool:
    """Also counts the node's rows, which a cover does not keep track of."""
    node.rows = covered_rows(bitmaps.cover_of(node, search.memory)) if node.planes else node.count
    return choice.suits_compaction(node)


@inlined
def _words_needed(parent: Any, child: Any) -> int:
    """The most that the child's rows can take."""
    if parent.form == s.LISTS:
        return conversion_words(parent, child)
    if parent.form == s.MASKS:
        return masks.MERGING_WORDS
    covered = child.blocks * (BLOCK_WORDS if parent.form == s.BITMAPS else 1)
    if child.form == s.MASKS:
        return int(masks.MERGING_WORDS + 2 * 64 * covered)
    if child.form == s.TILES:
        return int(min(covered, child.count) * whole_blocks(child.columns))
    return int(3 * choice.bitmap_words(child) + MOVES_WORDS + 2 * BLOCK_WORDS)


@inlined
def _copy_rows(search: Search, parent: Any, child: Any) -> None:
    columns, memory = search.columns[child.first : child.first + child.columns], search.memory
    if parent.form == s.LISTS:
        convert(search, parent, child)
    elif parent.form == s.MASKS:
        masks.renumber_masks(child, search.columns, memory)
    else:
        _copy_covered(search, parent, child, columns)
    child.shared = False
    for position in range(len(columns)):
        columns[position].slot = position
    if child.form == s.MASKS:
        child.table = choice.table_bits(search.query[0], child)
        if child.table < child.candidates:
            masks.merge_equal(child, memory)


@inlined
def _copy_covered(search: Search, parent: Any, child: Any, columns: Records) -> None:
    (source, cover), memory = _covered(search, parent, child), search.memory
    if child.form == s.TILES:
        child.rows_at, child.width = child.end, min(len(cover.words), child.count)
        child.width = pack_tiles(source, cover, columns, tiles_of(child, memory))
        reserve(child, len(tiles_of(child, memory).words))
    elif child.form == s.MASKS:
        masks.reserve_masks(child, 64 * len(cover.words))
        masks.masks_from_bitmaps(source, cover, columns, masks.masks_of(child, memory))
    else:
        bitmaps.reserve_bitmaps(child)
        room = view(memory, child.end, MOVES_WORDS + child.bitmaps * BLOCK_WORDS, np.uint64)
        compact(source, cover, columns, bitmaps.bitmaps_of(child, memory), room)
        bitmaps.cover_all(bitmaps.cover_of(child, memory))


@inlined
def _covered(search: Search, parent: Any, child: Any) -> tuple[Bitmaps, bitmaps.Cover]:
    """To whoever reads them through a cover, tiles are bitmaps that lie one word apart."""
    if parent.form == s.TILES:
        words = tiles_of(parent, search.memory).words
        return Bitmaps(words, 1, 0), tile_cover_of(child, search.memory)
    memory = search.root if parent.shared else search.memory
    return bitmaps.bitmaps_of(parent, memory), bitmaps.cover_of(child, search.memory)
