"""A grid's data, without what stands around it: titles, units and repeated headers."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import quoted, spell
from basketry.common.notes import Note, Quote
from basketry.data.arrow import from_numpy, to_numpy
from basketry.kernels.arrays import RowIds
from basketry.reading.doubts import Doubt
from basketry.reading.encoding.items import unpack
from basketry.reading.encoding.numbers import readings_of
from basketry.reading.formats.grid import GridBatch, Row, bounds_of, filled_rows, rows_at
from basketry.reading.inference.footers import with_whole_end, without_footer
from basketry.reading.inference.header import MOST_TITLES, column_of, has_number, is_total
from basketry.reading.inference.remarks import without_remarks
from basketry.reading.job import Job
from basketry.reading.layouts.onehot import count_of
from basketry.reading.notes import set_aside
from basketry.reading.shares import mostly
from basketry.reading.tables import Grid, Table, spread_out

_SAMPLE_ROWS, _SAMPLE_CELLS, _TITLES_OVER_BASKETS = 600, 12_000, 5
_RULE = re.compile(r"[-=+:_| ]*[-=_]{2}[-=+:_| ]*")
_BRACKETED = re.compile(r"\(.*\)|\[[^'\",]*\]")
_TITLE_LIKE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|: |:$")


class Opening(NamedTuple):
    """A grid, with a look into the first of its blocks that holds anything."""

    block: pa.Array
    places: RowIds
    rows: list[Row]
    """Some from all over the block, starting with its first. They stand at `places`."""
    later_blocks: Iterator[pa.Array]

    def blocks_from(self, row: int) -> Iterator[pa.Array]:
        return chain([self.block[self.places[row - 1] + 1 if row else 0 :]], self.later_blocks)


def opening_of(grid: Grid, job: Job, is_brief: bool = False) -> Opening | None:
    """A brief look will do where the header is known."""
    blocks = without_remarks(with_whole_end(grid.blocks), job)
    block = next((block for block in blocks if filled_rows(block).any()), None)
    if block is None:
        return None
    places = np.flatnonzero(filled_rows(block))
    width = max(len(unpack(block)[1]) // len(block), 1)
    size = min(max(_SAMPLE_CELLS // width, 50), 2 * MOST_TITLES + 10 if is_brief else _SAMPLE_ROWS)
    top, below = places[: size // 2], places[size // 2 :]
    places = np.append(top, below[spread_out(len(below), size // 2, runs=5)])
    rows = rows_at(block, places)
    return Opening(block, places[list(map(bool, rows))], list(filter(None, rows)), blocks)


def basket_rows(opening: Opening, job: Job) -> Iterator[pa.Array]:
    """The blocks of a grid in which each row is a basket."""
    if job.header is None and job.layout is None:
        _refuse_title(opening, job)
    return without_footer(opening.blocks_from(0), 0, job)


def table_under(header: int | None, opening: Opening, grid: Grid, job: Job) -> Table:
    rows, start = opening.rows, 0
    if header is None:
        names = list(map(str, range(max(map(len, rows)))))
        job.notes.add("Found no header, so the columns are named 0, 1 and so on.")
    else:
        if job.layout == "basket" and not job.column_names:
            header = max(header, _titles_above_gap(opening) - 1)
        names, start = rows[header], header + 1
        if not job.header and not job.column_names:
            job.notes.add(Note("Took the row $row for the header.", row=Quote(names)))
        if header:
            titles = (next(filter(None, row)) for row in rows[:header])
            job.notes.add(set_aside("the title", titles))
        while start < len(rows) and (kind := _beneath_header(rows[start:], job)):
            job.notes.add(set_aside(kind, filter(None, rows[start])))
            start += 1
        if job.layout != "basket" and _has_row_names(opening, header, start):
            job.notes.add("Took the cell that starts each row, which has no heading, for its id.")
            names = ["", *names]
    repeated = [] if header is None else rows[: header + 1]
    width = 0 if job.layout == "basket" else len(names)
    batches = (
        GridBatch(names, block, _data_rows(block, repeated, job), grid.retype)
        for block in without_footer(opening.blocks_from(start), width, job)
    )
    return Table(batches, headed=header is not None, decimal=grid.decimal)


def _beneath_header(rows: Sequence[Row], job: Job) -> str | None:
    """What the first row is, if it is no data. A line with a key and an item always is."""
    cells = list(filter(None, rows[0]))
    if all(map(_RULE.fullmatch, cells)) and not any(cells[0] in row for row in rows[1:5]):
        return "the rule"

    def is_unit(cell: str, below: list[str]) -> bool:
        if cell == "-":  # It means false, or none, where other rows use it too.
            return not any(cell in row for row in rows[1:])
        if _BRACKETED.fullmatch(cell):
            return not any(map(_BRACKETED.fullmatch, below))
        is_word = not has_number(cell) and math.isnan(count_of(cell))
        is_line = (job.item is not None or job.layout == "lines") and len(cells) > 1
        return is_word and not is_line and len(below) > 4 and mostly(map(readings_of, below))

    units = (is_unit(cell, column_of(rows[1:50], at)) for at, cell in enumerate(rows[0]) if cell)
    return "the units" if len(rows) > 1 and all(units) else None


def _has_row_names(opening: Opening, header: int, start: int) -> bool:
    """R writes a name before each row, and no heading above them."""
    widths = np.diff(unpack(opening.block)[0])[opening.places]
    body = [at for at in range(start, len(widths)) if not is_total(opening.rows[at])]
    names = [opening.rows[at][0] for at in body]
    is_wider = widths[header] == len(opening.rows[header]) and all(
        widths[body] == widths[header] + 1
    )
    is_filled = any(len(opening.rows[at]) > widths[header] for at in body)
    return is_wider and is_filled and len(set(names)) == len(names) > 1


def _titles_above_gap(opening: Opening) -> int:
    """How many rows of one phrase each stand above the only empty row."""
    rows, places = opening.rows[:50], opening.places[:50]
    gaps = np.flatnonzero(np.diff(places) > 1) + 1
    top = rows[: gaps[0]] if len(gaps) == 1 and len(rows) > gaps[0] + 2 else []
    is_title = len(top) <= _TITLES_OVER_BASKETS and all(len(row) <= 2 for row in top)
    return len(top) if is_title and any(" " in row[0] for row in top) else 0


def _refuse_title(opening: Opening, job: Job) -> None:
    """Over baskets a title could be one too, so it is never set aside unasked."""
    first, *others = opening.rows
    above_gap = _titles_above_gap(opening)
    is_count = first == [str(filled_rows(opening.block).sum() - 1)] and len(others) > 5
    is_phrase = len(first) == 1 and " " in first[0] and len(others) >= 3
    if not (above_gap or is_count or is_phrase):
        return
    cells = unpack(opening.block[opening.places[max(above_gap, 1)] :])[1]
    if pc.any(pc.starts_with(cells, first[0])).as_py():
        return
    counts = Counter(cell for row in others for cell in row)
    is_longer = first[0].count(" ") > 1 + max(cell.count(" ") for cell in counts)
    is_dated = _TITLE_LIKE.search(first[0]) and not any(map(_TITLE_LIKE.search, counts))
    is_title = above_gap or is_count or is_longer or is_dated
    if is_title or list(counts.values()).count(1) + 1 < counts.total() / 30:
        raise Doubt(
            f"{job.source} begins with {quoted(first, 1)}, which may be a title or a basket.",
            *[{"layout": "basket", "header": True}] * bool(is_title),
            otherwise=f"{spell(layout='basket', header=True)} sets it aside, and "
            f"{spell(layout='basket')} alone keeps it.",
        )


def _data_rows(block: pa.Array, repeated: list[Row], job: Job) -> RowIds:
    """The rows that are neither empty nor a repeat of the header or its titles."""
    kept = filled_rows(block)
    offsets, cells = unpack(block)
    sizes = np.diff(bounds_of(cells))
    for row in repeated:
        column = len(row) - 1
        places = np.flatnonzero(kept & (np.diff(offsets) > column))
        spare = sizes.take(offsets.take(places) + column) - len(row[column].encode())
        places = places[(spare == 0) | (spare == 1)]  # A space may follow.
        texts = cells.take(from_numpy(offsets.take(places) + column))
        places = places[to_numpy(pc.starts_with(texts, row[column]))]
        if len(places):
            repeats = places[[one == row for one in rows_at(block, places)]]
            job.notes.dropped(len(repeats), "repeat", "of the header or title")
            kept[repeats] = False
    return np.flatnonzero(kept)
