"""Arrow's arrays and tables, and whatever else offers its stream protocol."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.validation import check_arrow
from basketry.reading.encoding.items import is_list
from basketry.reading.job import Job
from basketry.reading.layouts.events import column_chunk
from basketry.reading.tables import Table, arrow_batches


class _Export:
    """A source's stream, asked for only once: that may run a query, or use the source up."""

    def __init__(self, source: Any) -> None:
        self._capsule = source.__arrow_c_stream__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self._capsule

    def holds_records(self) -> bool:
        """Ask the C interface, as PyArrow cannot look at a stream's type without consuming it."""
        pointer = ctypes.c_void_p
        opener = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, ctypes.c_char_p)
        address = opener(("PyCapsule_GetPointer", ctypes.pythonapi))
        stream = address(self._capsule, b"arrow_array_stream")
        get_schema, _, _, release = (pointer * 4).from_address(stream)
        schema = (ctypes.c_int64 * 9)()  # The size of an ArrowSchema.
        call = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)
        if not (get_schema and release) or call(get_schema)(stream, schema):
            return True  # The reader of records will say what is wrong.
        return bool(pa.types.is_struct(pa.Field._import_from_c(ctypes.addressof(schema)).type))


def open_arrow(source: Any, job: Job) -> Table | Iterator[Transactions]:
    """Arrow lets anyone build an array from buffers, so each is checked before a kernel sees it."""
    if not isinstance(source, pa.Array | pa.ChunkedArray | pa.RecordBatch | pa.Table):
        export = _Export(source)
        source = export if export.holds_records() else pa.chunked_array(export)
    if isinstance(source, pa.Array | pa.ChunkedArray):
        source = pa.chunked_array([source]) if isinstance(source, pa.Array) else source
        for chunk in source.chunks:
            check_arrow(chunk)
        if is_list(source.type) and not job.needs_columns:
            return (column_chunk(chunk, job) for chunk in source.chunks)
        is_struct = pa.types.is_struct(source.type)
        source = pa.Table.from_struct_array(source) if is_struct else pa.table({"0": source})
    if isinstance(source, pa.RecordBatch):
        source = pa.Table.from_batches([source])
    if isinstance(source, pa.Table):  # Exporting it as a stream can crash on string views.
        source.validate()
        reader, rows = source.to_reader(), len(source)
    else:
        reader, rows = pa.RecordBatchReader.from_stream(source), None
    stored, ranges = pandas_index(reader.schema, rows)
    return indexed_table(map(_checked, reader), reader.schema.names, stored, ranges)


def pandas_index(schema: pa.Schema, rows: int | None) -> tuple[list[str], dict[str, range]]:
    """The index of the frame that a table was made from: its columns, or else its named range.

    pandas stores evenly spaced ids as a description only, which a filtered table no longer fits.
    """
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    ranges = {
        str(level["name"]): range(level["start"], level["stop"], level["step"])
        for level in levels
        if isinstance(level, dict) and level["name"] not in (None, *schema.names)
    }
    stored = [level for level in levels if level in schema.names]
    return stored, {name: ids for name, ids in ranges.items() if len(ids) == rows}


def indexed_table(
    batches: Iterable[pa.RecordBatch], names: list[str], stored: list[str], ranges: dict[str, range]
) -> Table:
    """The batches, whose columns are `names`, with what `pandas_index` found for their index."""

    def completed() -> Iterator[pa.RecordBatch]:
        done = 0
        for batch in batches:
            for name, ids in ranges.items():
                own = ids[done : done + len(batch)]
                batch = batch.append_column(
                    name, from_numpy(np.arange(own.start, own.stop, own.step))
                )
            done += len(batch)
            yield batch

    index = tuple(map([*names, *ranges].index, [*stored, *ranges]))
    return Table(arrow_batches(completed()), index=index, decimal=".")


def _checked(batch: pa.RecordBatch) -> pa.RecordBatch:
    for column in batch.columns:
        check_arrow(column)
    return batch
