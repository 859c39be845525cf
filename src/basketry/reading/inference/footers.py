"""The totals and remarks that stand under a grid's data."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.reading.encoding.items import unpack
from basketry.reading.encoding.numbers import readings_of
from basketry.reading.formats.grid import Row, filled_rows, rows_at
from basketry.reading.inference.header import has_number, is_total
from basketry.reading.job import Job
from basketry.reading.layouts.margins import TOTAL
from basketry.reading.notes import set_aside

_FOOTER_ROWS = 6
_TALLIES = (
    re.compile(r"\((?P<count>\d+) rows?\b.*\)"),
    re.compile(r"(?P<word>\D+:) *(?P<count>\d+)(?: \w+)?"),
    re.compile(rf"(?P<word>{TOTAL.pattern}) (?P<count>\d+)(?: \w+s)?", re.IGNORECASE),
)
"""A count in one cell, as in "(8 rows)", "Baskets: 8" or "Total 8"."""


def with_whole_end(blocks: Iterator[pa.Array]) -> Iterator[pa.Array]:
    """The blocks, with a very short one joined to the one before, so that a footer is not cut."""
    if (held := next(blocks, None)) is None:
        return
    for block in blocks:
        if len(block) <= _FOOTER_ROWS < len(held) and block.nbytes < 10_000:
            held = pa.concat_arrays([held, block])
        else:
            yield held
            held = block
    yield held


def without_footer(blocks: Iterator[pa.Array], width: int, job: Job) -> Iterator[pa.Array]:
    """The footer starts at a totals row or after a gap, and holds only totals and remarks.

    `width` is that of the header, or 0 if rows are baskets, where one cell is an item.
    """
    last, earlier = next(blocks), 0
    for block in blocks:
        yield last
        last, earlier = block, earlier + len(last)
    filled = filled_rows(last)
    places = np.flatnonzero(filled)[-_FOOTER_ROWS:]
    end = len(last)
    for place, row in reversed(list(zip(places, rows_at(last, places), strict=True))):
        remark = len(row) == 1 < width
        total = is_total(row) if width else _is_total_of_baskets(row, last[:place], earlier)
        if not (remark or total):
            break
        if total or (place and not filled[place - 1]):
            end, footer = place, row
    if end < len(last):
        job.notes.add(set_aside("the footer", filter(None, footer)))
    yield last[:end]


def _is_total_of_baskets(row: Row, above: pa.Array, earlier: int) -> bool:
    """Total is a brand too, but then it has no number beside it, or is in other baskets."""
    cells = list(filter(None, row))
    if len(cells) == 1:
        found = next(filter(None, (form.fullmatch(cells[0]) for form in _TALLIES)), None)
        if found is None:
            return False
        cells = [found.groupdict().get("word", "Total"), found["count"]]
    if not cells or not all(map(readings_of, cells[1:])):
        return False
    texts = unpack(above)[1]
    if pc.any(pc.starts_with(texts, cells[0])).as_py():
        return False
    # In any language, a new word beside the number of rows is one, unless items are numbers.
    count = earlier + int(filled_rows(above).sum())
    is_count = count > 5 and cells[1:] == [str(count)] and not has_number(cells[0])
    return is_total(cells) or (is_count and not pc.any(pc.utf8_is_digit(texts)).as_py())
