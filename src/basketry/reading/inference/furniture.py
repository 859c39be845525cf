"""What a grid holds beside its data: titles, units, remarks, repeated headers and footers."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
from basketry.reading.inference.header import MOST_TITLES, column_of, has_number, is_total
from basketry.reading.job import Job
from basketry.reading.layouts.onehot import count_of
from basketry.reading.shares import mostly
from basketry.reading.tables import Grid, Table, spread_out

_SAMPLE_ROWS, _SAMPLE_CELLS, _FOOTER_ROWS, _TITLES_OVER_BASKETS = 600, 12_000, 6, 5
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
    blocks = without_remarks(_with_whole_end(grid.blocks), job)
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
    return _without_footer(opening.blocks_from(0), 0, job)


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
            job.notes.add(f"Took the row {quoted(names)} for the header.")
        if header:
            titles = (next(filter(None, row)) for row in rows[:header])
            job.notes.add(_set_aside("the title", titles))
        while start < len(rows) and (kind := _beneath_header(rows[start:], job)):
            job.notes.add(_set_aside(kind, filter(None, rows[start])))
            start += 1
        if job.layout != "basket" and _has_row_names(opening, header, start):
            job.notes.add("Took the cell that starts each row, which has no heading, for its id.")
            names = ["", *names]
    repeated = [] if header is None else rows[: header + 1]
    width = 0 if job.layout == "basket" else len(names)
    batches = (
        GridBatch(names, block, _data_rows(block, repeated, job), grid.retype)
        for block in _without_footer(opening.blocks_from(start), width, job)
    )
    return Table(batches, headed=header is not None, decimal=grid.decimal)


def _set_aside(what: str, texts: Iterable[str]) -> Note:
    return Note(f"Set aside {what} $texts.", texts=Quote(list(texts), is_private=True))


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
    if not above_gap and (len(first) > 1 or " " not in first[0] or len(others) < 3):
        return
    cells = unpack(opening.block[opening.places[max(above_gap, 1)] :])[1]
    if pc.any(pc.starts_with(cells, first[0])).as_py():
        return
    counts = Counter(cell for row in others for cell in row)
    is_longer = first[0].count(" ") > 1 + max(cell.count(" ") for cell in counts)
    is_dated = _TITLE_LIKE.search(first[0]) and not any(map(_TITLE_LIKE.search, counts))
    is_title = above_gap or is_longer or is_dated
    if is_title or list(counts.values()).count(1) + 1 < counts.total() / 30:
        raise Doubt(
            f"{job.label} begins with {quoted(first, 1)}, which may be a title or a basket.",
            *[{"layout": "basket", "header": True}] * bool(is_title),
            otherwise=f"{spell(layout='basket', header=True)} sets it aside, and "
            f"{spell(layout='basket')} alone keeps it.",
        )


def without_remarks(blocks: Iterator[pa.Array], job: Job) -> Iterator[pa.Array]:
    """Rows that start with #, unless items or ids do. Above a named header, they are its titles."""
    are_tags: bool | None = None
    for number, block in enumerate(blocks):
        places = _starting_with_hash(block)
        if not number and (job.header or job.column_names):
            places = places[places > np.argmin(np.append(places, -1) == np.arange(len(places) + 1))]
        if len(places):
            if are_tags is None:
                are_tags = _are_tags(block, places)
            if are_tags:
                offsets, cells = unpack(block)
                firsts = cells.take(from_numpy(offsets[places]))
                places = places[to_numpy(pc.match_substring_regex(firsts, r"^#+ \D"))]
            job.notes.dropped(len(places), "remark", "starting with #")
            block = block.filter(from_numpy(~np.isin(np.arange(len(block)), places)))
        yield block


def _starting_with_hash(block: pa.Array) -> RowIds:
    offsets, cells = unpack(block)
    bounds = bounds_of(cells)
    letters = np.frombuffer(cells.buffers()[2] or b"", np.uint8)[: bounds[-1]]
    if not (letters == ord("#")).any():
        return np.empty(0, np.int64)
    starts = bounds[offsets[:-1]]
    is_filled = bounds[np.minimum(offsets[:-1] + 1, len(cells))] > starts
    return np.flatnonzero(is_filled & (letters.take(starts, mode="clip") == ord("#")))


def _are_tags(block: pa.Array, places: RowIds) -> bool:
    """Whether # starts items or ids here: in most rows, within rows, or beside other items."""
    others = np.setdiff1d(np.flatnonzero(filled_rows(block)), places)
    marked = [
        row for row in rows_at(block, places[:200]) if row and not re.match("#+( |$)", row[0])
    ]
    plain = {cell for row in rows_at(block, others[spread_out(len(others), 500)]) for cell in row}
    is_inside = any(cell.startswith("#") for cell in plain.union(*(row[1:] for row in marked)))
    is_beside = any(plain.intersection(row[1:]) - {""} for row in marked)
    is_code = any(re.match(r"#(?:\d|[A-Z/0]+[!?]?$)", row[0]) for row in marked)
    return is_inside or is_beside or is_code or len(marked) > len(others)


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
    """The footer starts at a totals row or after a gap, and holds only totals and remarks.

    `width` is that of the header, or 0 if rows are baskets, where one cell is an item.
    """
    last = next(blocks)
    for block in blocks:
        yield last
        last = block
    filled = filled_rows(last)
    places = np.flatnonzero(filled)[-_FOOTER_ROWS:]
    end = len(last)
    for place, row in reversed(list(zip(places, rows_at(last, places), strict=True))):
        remark = len(row) == 1 < width
        total = is_total(row) if width else _is_total_of_baskets(row, last[:place])
        if not (remark or total):
            break
        if total or (place and not filled[place - 1]):
            end, footer = place, row
    if end < len(last):
        job.notes.add(_set_aside("the footer", filter(None, footer)))
    yield last[:end]


def _is_total_of_baskets(row: Row, above: pa.Array) -> bool:
    """Total is a brand too, but then it has no number beside it, or is in other baskets."""
    cells = list(filter(None, row))
    if len(cells) == 1:  # As in "Total: 8" or "(8 rows)".
        cells = re.sub(r"^\((\d+) rows?\b.*\)$", r"Total \1", cells[0]).split(maxsplit=1)
        if len(cells) < 2 or not re.fullmatch(r"\d+(?: \w+s)?", cells[1]):
            return False
    elif not all(map(readings_of, cells[1:])):
        return False
    return is_total(cells) and not pc.any(pc.starts_with(unpack(above)[1], cells[0])).as_py()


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
