"""Rows of text cells, as plain baskets or as the batches of a table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.common.threads import in_order
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, spread, to_numpy
from basketry.data.rows import entries_of, offsets_of
from basketry.kernels.arrays import Counts, Flags, RowIds
from basketry.reading.encoding.items import cleaned, distinct, unpack
from basketry.reading.job import Job
from basketry.reading.layouts.basket import holds_literals, list_entries
from basketry.reading.layouts.events import column_chunk, row_chunk
from basketry.reading.layouts.onehot import count_of
from basketry.reading.tables import Batch, Cells, Retype, select

Row = list[str]
"""Clean cells, up to the last that is filled."""

_FIRST_SPELLINGS = 32
"""That of false is among these. A column of ids would add one for each row."""


def basket_chunks(blocks: Iterable[pa.Array], job: Job, retype: Retype) -> Iterator[Transactions]:
    """One basket for each row that holds an item."""

    def chunk_of(block: pa.Array) -> Transactions:
        offsets, cells = unpack(block)
        if len(cells) == len(block) and holds_literals(cells):
            return column_chunk(cells.filter(from_numpy(filled_rows(block))), job)
        entries = list_entries(offsets, retype(cells), job)
        entries.count_in(job)
        chunk = row_chunk(entries, job)
        filled = np.diff(chunk.rows.offsets) > 0
        job.notes.dropped(len(filled) - int(filled.sum()), "row", "with no item")
        rows = chunk.rows._replace(offsets=chunk.rows.offsets[np.append(filled, True)])
        columns = {
            name: each.filter(from_numpy(filled)) for name, each in chunk.row_columns.items()
        }
        return Transactions(rows, chunk.names, row_columns=columns).with_counts(chunk.counts)

    return in_order(chunk_of, blocks)


class GridBatch(Batch):
    """Some rows of a block. Cells past the header form further columns, named by position."""

    def __init__(
        self, header: Sequence[str], block: pa.Array, rows: RowIds, retype: Retype
    ) -> None:
        self._header, self._block, self._rows = header, block, rows
        offsets, self._cells = unpack(block)
        self._starts, self._widths = offsets[rows], np.diff(offsets)[rows]
        self._declared, self._retype = len(header), retype
        width = len(header)
        if self._widths.max(initial=0) > width:
            _, columns, values = self._all
            width = max(width, columns[to_numpy(pc.binary_length(values)) > 0].max(initial=0) + 1)
        super().__init__(column_names([*header, *[""] * (width - len(header))]), len(rows))

    def excerpt(self, rows: RowIds) -> Batch:
        return GridBatch(self._header, self._block, self._rows[rows], self._retype)

    def column(self, position: int) -> pa.Array:
        rows = np.flatnonzero(self._widths > position)
        values = self._cells.take(from_numpy(self._starts[rows] + position))
        return spread(self._retype(values), rows, self.height)

    def cells(self, positions: Sequence[int]) -> Iterator[Cells]:
        yield self._chosen(self._all, positions)

    def flags(self, positions: Sequence[int]) -> Iterator[Cells]:
        indices, spellings = distinct(self._cells)
        false = np.zeros(len(spellings), bool)
        false[:_FIRST_SPELLINGS] = [
            count_of(text) == 0 for text in spellings[:_FIRST_SPELLINGS].to_pylist()
        ]
        places = np.flatnonzero((~false).take(indices))
        bounds = np.searchsorted(places, [self._starts, self._starts + self._widths])
        offsets = offsets_of(bounds[1] - bounds[0])
        places = places[entries_of(bounds[0], offsets)]
        yield self._chosen(self._at(places, np.diff(offsets)), positions)

    def signed_rows(self, position: int) -> RowIds:
        """A sign, a bracket or a currency stands at one end of a number."""
        if (self._widths <= position).any():
            return np.arange(self.height)
        bounds, places = bounds_of(self._cells), self._starts + position
        letters = np.frombuffer(self._cells.buffers()[2], np.uint8)
        first, last = letters.take(bounds.take(places)), letters.take(bounds[1:].take(places) - 1)
        return np.flatnonzero(np.maximum(first - ord("0"), last - ord("0")) > 9)

    def overflow(self) -> list[str] | None:
        if len(self.names) == self._declared:
            return None
        rows, _, values = select(self._all, [len(self.names) - 1])
        row = rows[to_numpy(pc.binary_length(values)).argmax()]
        return list(self._cells.slice(self._starts[row], self._widths[row]).to_pylist())

    @cached_property
    def _all(self) -> Cells:
        return self._at(entries_of(self._starts, offsets_of(self._widths)), self._widths)

    def _at(self, places: RowIds, per_row: Counts) -> Cells:
        """The block's cells at these places, of which each row has as many as `per_row` says."""
        rows = np.arange(len(per_row)).repeat(per_row)
        return Cells(rows, places - self._starts[rows], self._cells.take(from_numpy(places)))

    def _chosen(self, cells: Cells, positions: Sequence[int]) -> Cells:
        chosen = select(cells, positions)
        return chosen._replace(values=self._retype(chosen.values))


def column_names(header: Sequence[str]) -> list[str]:
    """A column with no name goes by its position, but for the first, which is then an index."""
    return [name or (str(at) if at else "") for at, name in enumerate(header)]


def filled_rows(block: pa.Array) -> Flags:
    offsets, cells = unpack(block)
    return np.diff(bounds_of(cells).take(offsets)) > 0


def bounds_of(cells: pa.Array) -> NDArray[np.int32]:
    """Where the text of each cell starts, and where that of the last ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def rows_at(block: pa.Array, places: RowIds) -> list[Row]:
    offsets, cells = unpack(block.take(from_numpy(places)))
    texts = cleaned(cells).to_pylist()
    rows = [texts[start:stop] for start, stop in pairwise(offsets.tolist())]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows
