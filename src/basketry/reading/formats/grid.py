"""Rows of text cells, as delimited files and spreadsheets hold them: plain baskets, or a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.common.errors import quoted
from basketry.common.threads import in_order
from basketry.kernels.arrays import Counts, Flags, RowIds
from basketry.reading.encoding.items import cleaned, distinct, unpack
from basketry.reading.inference.header import (
    Row,
    check_baskets,
    check_lone_items,
    check_top,
    find_header,
    is_total,
    is_units,
)
from basketry.reading.job import Job
from basketry.reading.layouts.basket import column_entries, holds_literals, list_entries
from basketry.reading.layouts.onehot import count_of
from basketry.reading.tables import Batch, Cells, Table, select, spread
from basketry.transactions import Transactions
from basketry.transactions.arrow import from_numpy, to_numpy
from basketry.transactions.rows import entries_of, offsets_of

Retype = Callable[[pa.Array], pa.Array]
"""Gives cells back the type that they had before they were text."""

_SAMPLE_ROWS, _SAMPLE_CELLS, _FOOTER_ROWS = 1000, 20_000, 6
_FIRST_SPELLINGS = 32
"""That of false is among these. A column of ids would add one for each row."""


def open_grid(
    blocks: Iterable[pa.Array],
    job: Job,
    decimal: str | None,
    retype: Retype = lambda a: a,
    spaced: bool = False,
) -> Table | Iterator[Transactions]:
    """Each block lists the cells of some rows. With `spaced`, a space might have separated them."""
    blocks = _with_whole_end(blocks)
    first = next((block for block in blocks if _filled_rows(block).any()), None)
    if first is None:
        return iter(())
    places, rows = _sample(first)
    if not rows:
        return basket_chunks(chain([first], blocks), job)
    header = find_header(rows, job)
    if header is None and not job.needs_columns:
        if all(len(row) == 1 for row in rows):
            check_lone_items([row[0] for row in rows], job, spaced and job.separator is None)
        if job.layout is None:
            check_top(rows, (np.flatnonzero(np.diff(places) > 1) + 1).tolist(), job)
            check_baskets(rows, job)
            job.notes.add("Read as one basket a row, with no header.")
        return basket_chunks(chain([first], blocks), job, retype)
    if header is None:
        names = list(map(str, range(max(map(len, rows)))))
        job.notes.add("Found no header, so the columns are named 0, 1 and so on.")
    else:
        units = is_units(rows[header + 1 :])
        names, first = rows[header], first[places[header + units] + 1 :]
        if units:
            job.notes.add(f"Set aside the units {quoted(filter(None, rows[header + 1]))}.")
        if not job.header and not job.column_names:
            job.notes.add(f"Took the row {quoted(names)} for the header.")
        if header:
            job.notes.add(
                f"Set aside the title {quoted(next(filter(None, row)) for row in rows[:header])}."
            )
    blocks = _without_footer(chain([first], blocks), len(names), job)
    furniture = [] if header is None else rows[: header + 1]
    batches = (
        GridBatch(names, block, _data_rows(block, furniture, job), retype) for block in blocks
    )
    return Table(batches, headed=header is not None, decimal=decimal)


def basket_chunks(
    blocks: Iterable[pa.Array], job: Job, retype: Retype = lambda a: a
) -> Iterator[Transactions]:
    """One basket for each row that holds an item."""

    def chunk_of(block: pa.Array) -> Transactions:
        offsets, cells = unpack(block)
        if len(cells) == len(block) and holds_literals(cells):
            bounds, items = column_entries(cells, job)
            return Transactions.from_lists(bounds[np.append(_filled_rows(block), True)], *items)
        entries = list_entries(offsets, retype(cells), job)
        chunk = Transactions.from_lists(entries.offsets, *entries.items)
        filled = np.append(np.diff(chunk.rows.offsets) > 0, True)
        job.notes.dropped(len(filled) - int(filled.sum()), "row", "with no item")
        rows = chunk.rows._replace(offsets=chunk.rows.offsets[filled])
        return Transactions(rows, chunk.names).with_counts(chunk.counts)

    return in_order(chunk_of, blocks)


class GridBatch(Batch):
    """Some rows of a block. Cells past the header form further columns, named by position."""

    def __init__(
        self, header: Sequence[str], block: pa.Array, rows: RowIds, retype: Retype
    ) -> None:
        offsets, self._cells = unpack(block)
        self._starts, self._widths = offsets[rows], np.diff(offsets)[rows]
        self._declared, self._retype = len(header), retype
        width = len(header)
        if self._widths.max(initial=0) > width:
            _, columns, values = self._all
            width = max(width, columns[to_numpy(pc.binary_length(values)) > 0].max(initial=0) + 1)
        names = [*header, *[""] * (width - len(header))]
        super().__init__(
            [name or (str(at) if at else "") for at, name in enumerate(names)], len(rows)
        )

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


def _filled_rows(block: pa.Array) -> Flags:
    offsets, cells = unpack(block)
    return np.diff(_bounds(cells).take(offsets)) > 0


def _bounds(cells: pa.Array) -> NDArray[np.int32]:
    """Where the text of each cell starts, and where that of the last ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def _rows_at(block: pa.Array, places: RowIds) -> list[Row]:
    offsets, cells = unpack(block.take(from_numpy(places)))
    texts = cleaned(cells).to_pylist()
    rows = [texts[start:stop] for start, stop in pairwise(offsets.tolist())]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _sample(block: pa.Array) -> tuple[RowIds, list[Row]]:
    """The first rows that are not empty, and where they are."""
    places = np.flatnonzero(_filled_rows(block))[:_SAMPLE_ROWS]
    cells = np.cumsum(np.diff(unpack(block)[0])[places])
    places = places[: max(50, int(np.searchsorted(cells, _SAMPLE_CELLS)))]
    rows = _rows_at(block, places)
    return places[list(map(bool, rows))], list(filter(None, rows))


def _with_whole_end(blocks: Iterable[pa.Array]) -> Iterator[pa.Array]:
    """The blocks, with a very short one joined to the one before, so that a footer is not cut."""
    held = None
    for block in blocks:
        if held is not None and len(block) <= _FOOTER_ROWS < len(held) and block.nbytes < 10_000:
            held = pa.concat_arrays([held, block])
            continue
        if held is not None:
            yield held
        held = block
    if held is not None:
        yield held


def _without_footer(blocks: Iterator[pa.Array], width: int, job: Job) -> Iterator[pa.Array]:
    """The footer starts at a totals row or after a gap, and holds only totals and remarks."""
    last = next(blocks)
    for block in blocks:
        yield last
        last = block
    filled = _filled_rows(last)
    places = np.flatnonzero(filled)[-_FOOTER_ROWS:]
    end = len(last)
    for place, row in reversed(list(zip(places, _rows_at(last, places), strict=True))):
        remark = len(row) == 1 < width and job.layout != "basket"
        if not (remark or is_total(row)):
            break
        if not remark or is_total(row) or (place and not filled[place - 1]):
            end, footer = place, row
    if end < len(last):
        job.notes.add(f"Set aside the footer {quoted(filter(None, footer))}.")
    yield last[:end]


def _data_rows(block: pa.Array, furniture: list[Row], job: Job) -> RowIds:
    """The rows that are neither empty nor a repeat of the header or its titles."""
    kept = _filled_rows(block)
    offsets, cells = unpack(block)
    sizes = np.diff(_bounds(cells))
    for row in furniture:
        column = len(row) - 1
        places = np.flatnonzero(kept & (np.diff(offsets) > column))
        spare = sizes.take(offsets.take(places) + column) - len(row[column].encode())
        places = places[(spare == 0) | (spare == 1)]  # A space may follow.
        texts = cells.take(from_numpy(offsets.take(places) + column))
        places = places[to_numpy(pc.starts_with(texts, row[column]))]
        repeats = places[[one == row for one in _rows_at(block, places)]]
        job.notes.dropped(len(repeats), "repeat", "of the header or title")
        kept[repeats] = False
    return np.flatnonzero(kept)
