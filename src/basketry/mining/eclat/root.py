"""The root's rows, built from the transactions on all threads."""

from itertools import pairwise
from typing import Any

import numpy as np

from basketry.common.errors import InputError
from basketry.common.limits import MOST_CELLS, MOST_ROWS
from basketry.common.threads import run_all
from basketry.data import Transactions
from basketry.data.equal_rows import with_equal_rows_merged
from basketry.data.index.support_counter import planes_of, source_of
from basketry.kernels.arrays import Counts, Records, Source, Words, pooled
from basketry.kernels.bitmaps import BLOCK_WORDS
from basketry.kernels.eclat import root as kernels
from basketry.kernels.eclat.forms import bitmaps, lists, masks
from basketry.kernels.eclat.forms import choice as forms
from basketry.kernels.eclat.state import BITMAPS, LISTS, MASKS, ROOT, Search, reserve
from basketry.kernels.jit.vectors import LANES

_SPAN_CELLS = 1 << 17
_MOST_SPANS = 32
_CELLS_PER_THREAD = 400_000
"""Fewer are picked before a thread has started."""
_WORTH_MERGING = 1 << 22
"""With fewer cells to search, looking for equal rows takes too much of the time."""
_GAP = 2 * LANES
"""Cells between two spans, since a vector may be stored past the end of a row."""


def build_root(search: Search, data: Transactions, threads: int) -> tuple[Words, Counts]:
    """Lay out the rows and complete the root's node. Return their memory and their weights."""
    node = search.nodes[ROOT]
    columns = search.columns[node.first : node.first + node.columns]
    cells = min(columns["count"].sum(dtype=float), len(data.rows.items))  # Weights inflate counts.
    # Masks merge their rows themselves, where the search is long enough to need it.
    may_merge = cells >= _WORTH_MERGING and not forms.fits_masks(search.query[0], node)
    source = source_of(with_equal_rows_merged(data, threads) if may_merge else data)
    if len(data) > MOST_ROWS or len(data) + len(source.items) > MOST_CELLS:
        raise InputError(
            f"One search takes up to {MOST_ROWS:,} transactions, and {MOST_CELLS:,} transactions "
            "and items in them together. Leave more on disk with scan."
        )
    renumber = np.zeros(len(data.names), np.uint32)
    renumber[columns["slot"]] = np.arange(1, len(columns) + 1)
    builder = _Builder(source, search.nodes[ROOT : ROOT + 1], threads)
    builder.pick(renumber)
    columns["slot"] = np.arange(len(columns))
    if forms.suits_masks(search.query[0], node, search.columns):
        memory = builder.as_masks()
        node.table = forms.table_bits(search.query[0], node)
    elif forms.suits_bitmaps(node, float(node.cells - node.rows)):
        memory = builder.as_bitmaps(columns)
    else:
        memory = builder.as_lists()
    node.shared, node.end = True, 0
    return memory, source.weights


class _Builder:
    """Spans depend on the data alone, so that the layout is the same on any number of threads."""

    def __init__(self, source: Source, root: Records, threads: int) -> None:
        self._source, self._root = source, root
        self._threads = min(threads, 1 + len(source.items) // _CELLS_PER_THREAD)
        self._node: Any = root[0]

    def pick(self, renumber: lists.Cells) -> None:
        """Copy the transactions with only the root's columns. Each span has room for all it has."""
        source, node = self._source, self._node
        rows, items = len(source.offsets) - 1, len(source.items)
        wanted = 1 + items // max(_SPAN_CELLS, 8 * node.columns)
        count = min(wanted, 16 + wanted // 16, _MOST_SPANS)  # Past 16, spans mostly grow longer.
        cuts = [*np.searchsorted(source.offsets, np.arange(count) * items // count).tolist(), rows]
        room = rows + items + _GAP * count
        # The index will follow the cells. Pages that it does not need are never touched.
        self._memory = pooled(2 * lists.cell_words(room) + node.columns + 16, np.uint64)
        self._cells = self._memory.view(np.uint32)[: room + _GAP]

        def pick_span(task: tuple[int, tuple[int, int]]) -> kernels.Span:
            number, (first, last) = task
            start = first + int(source.offsets[first]) + _GAP * number
            at_once = source.offsets[last] - source.offsets[first] + LANES  # Seldom all touched.
            picking = kernels.Picking(
                renumber, pooled(at_once, np.uint32), pooled(at_once, np.uint32)
            )
            stop, kept = kernels.pick_span(source, (first, last), picking, self._cells, start)
            return kernels.Span(start, stop, kept)

        self._spans = run_all(pick_span, enumerate(pairwise(cuts)), self._threads)
        node.rows = sum(span.rows for span in self._spans)
        node.cells = sum(span.stop - span.start for span in self._spans)
        node.planes, node.end = planes_of(source), 0
        self._threads = min(self._threads, 1 + 2 * int(node.cells) // _CELLS_PER_THREAD)

    def as_lists(self) -> Words:
        node, cells = self._node, self._cells
        node.form, node.cells = LISTS, len(cells) - _GAP
        node.rows_at = reserve(node, lists.cell_words(node.cells))
        node.index_at = node.end
        index = lists.tid_lists_of(node, self._memory)
        cursors = np.zeros((len(self._spans), node.candidates + 1), np.int64)
        tasks = list(zip(self._spans, cursors, strict=True))

        def count_span(task: tuple[kernels.Span, Counts]) -> None:
            span, tally = task
            kernels.size_tid_lists(cells[span.start : span.stop], tally)

        run_all(count_span, tasks, self._threads)
        # Within a column, each span's tids follow those of the span before.
        counts = cursors[:, : node.candidates]
        index.starts[0], index.starts[1:-1] = 0, counts.sum(axis=0).cumsum()
        counts[:] = index.starts[:-2] + counts.cumsum(axis=0) - counts
        cursors[:, -1] = index.starts[-2] + LANES * np.arange(len(cursors))  # For the headers.

        def deliver_span(task: tuple[kernels.Span, Counts]) -> None:
            span, starts = task
            row = np.empty(node.columns + _GAP, np.uint32)
            kernels.deliver_span(cells, span, lists.TidLists(starts, index.tids), row)

        run_all(deliver_span, tasks, self._threads)
        return self._memory

    def as_bitmaps(self, columns: Records) -> Words:
        node, parts = self._node, self._place_rows()
        node.form = BITMAPS
        bitmaps.reserve_bitmaps(node)
        memory = self._blank_memory()
        into = bitmaps.bitmaps_of(node, memory)

        def fill(part: kernels.Part) -> None:
            kernels.span_as_bitmaps(part, columns, np.empty(len(columns) + 1, np.uint64), into)

        run_all(fill, parts, self._threads)
        cover = bitmaps.cover_of(node, memory)
        cover.words[:] = ~np.uint64(0)
        cover.starts[:] = np.arange(0, len(cover.words), BLOCK_WORDS)
        return memory

    def as_masks(self) -> Words:
        node, parts = self._node, self._place_rows()
        node.form = MASKS
        masks.reserve_masks(node, node.rows)
        memory = self._blank_memory()
        into = masks.masks_of(node, memory)
        run_all(lambda part: kernels.span_as_masks(part, into), parts, self._threads)
        kernels.merge_root(self._root, memory)
        return memory

    def _place_rows(self) -> list[kernels.Part]:
        """Each span's cells and first row, which starts a word that no other thread writes."""
        firsts = np.cumsum([0, *(-(-span.rows // 64) * 64 for span in self._spans)]).tolist()
        self._node.rows = firsts.pop()
        return [
            kernels.Part(self._cells[span.start : span.stop], first, self._source.weights)
            for span, first in zip(self._spans, firsts, strict=True)
        ]

    def _blank_memory(self) -> Words:
        memory = pooled(self._node.end + masks.MERGING_WORDS, np.uint64)
        memory[: self._node.end] = 0
        return memory
