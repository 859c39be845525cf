"""A table as lines of text, put together by Arrow on every core."""

from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.threads import run_all, spans, usable_cores

Cells = Callable[[pa.Array], pa.Array]

_ROWS_PER_TASK = 1 << 15


def write_lines(table: pa.Table, cells_of: Cells, around: list[str], file: BinaryIO) -> None:
    """Write each row's cells, with a text of `around` before, between and after them."""

    def lines_of(rows: pa.RecordBatch) -> pa.Buffer:
        pairs = zip(map(cells_of, rows.columns), around[1:], strict=True)
        lines = joined(around[0], *(piece for pair in pairs for piece in pair))
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]

    parts = [part for part in table.to_batches(_ROWS_PER_TASK) if len(part)]
    for start, stop in spans(len(parts), 2 * usable_cores()):
        file.writelines(run_all(lines_of, parts[start:stop]))


def listed(sets: pa.Array, cells_of: Cells, between: str = ",") -> pa.Array:
    """Each set's items as one text. A name is escaped once, however often it occurs."""
    items = sets.flatten()
    if pa.types.is_list(items.type):  # The events of patterns.
        cells = joined("[", listed(items, cells_of, between), "]")
    elif len(items) < len(items.dictionary):
        cells = cells_of(items.dictionary_decode())
    else:
        cells = cells_of(items.dictionary).take(items.indices)
    offsets = pc.subtract(sets.offsets, sets.offsets[0])
    return pc.binary_join(pa.ListArray.from_arrays(offsets, cells), between)


def joined(*pieces: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")
