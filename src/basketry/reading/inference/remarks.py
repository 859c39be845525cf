"""Rows that start with #, which may be remarks, hashtags or order numbers."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.data.arrow import from_numpy, to_numpy
from basketry.kernels.arrays import RowIds
from basketry.reading.encoding.items import unpack
from basketry.reading.formats.grid import bounds_of, filled_rows, rows_at
from basketry.reading.job import Job
from basketry.reading.tables import spread_out


def without_remarks(blocks: Iterator[pa.Array], job: Job) -> Iterator[pa.Array]:
    """Rows that start with #, unless items or ids do. Above a named header, they are its titles."""
    are_tags: bool | None = None
    for number, block in enumerate(blocks):
        places = _starting_with_hash(block)
        if not number and (job.header or job.column_names):
            is_at_top = places == np.arange(len(places))
            places = places[~is_at_top]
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
