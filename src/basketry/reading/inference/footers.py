"""The totals and remarks that stand under a grid's data."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.notes import quoting
from basketry.reading.encoding.items import unpack
from basketry.reading.encoding.numbers import readings_of
from basketry.reading.formats.grid import Row, filled_rows, rows_at
from basketry.reading.inference.header import is_total
from basketry.reading.job import Job

_FOOTER_ROWS = 6


def with_whole_end(blocks: Iterable[pa.Array]) -> Iterator[pa.Array]:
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


def without_footer(blocks: Iterator[pa.Array], width: int, job: Job) -> Iterator[pa.Array]:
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
        job.notes.add(quoting("Set aside the footer", filter(None, footer)))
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
