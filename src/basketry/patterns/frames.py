"""Results as other libraries' tables, and as Python objects."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.extras import require
from basketry.common.garbage import without_collection
from basketry.data.arrow import from_numpy, to_numpy
from basketry.kernels.arrays import Rows, pooled

_MOST_PER_CHUNK = 2**31 - 1


def coded_lists(rows: Rows, names: pa.Array) -> pa.ChunkedArray:
    """Sets as lists of dictionary-coded items, which share their memory with `rows`."""
    chunks: list[pa.Array] = []
    start = 0
    while not chunks or start < len(rows.offsets) - 1:
        first = rows.offsets[start]
        stop = int(np.searchsorted(rows.offsets, first + _MOST_PER_CHUNK, "right"))
        offsets = pooled(stop - start, np.int32)
        offsets[:] = rows.offsets[start:stop] - first if first else rows.offsets[:stop]
        codes = from_numpy(rows.items[first : rows.offsets[stop - 1]])
        items = pa.DictionaryArray.from_arrays(codes, names, safe=False)
        chunks.append(pa.ListArray.from_arrays(from_numpy(offsets), items))
        start = stop - 1
    return pa.chunked_array(chunks)


def decoded(table: pa.Table) -> pa.Table:
    """The table with plain items in place of dictionary codes."""

    def plain(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_list(kind):
            return pa.list_(plain(kind.value_type))
        return kind.value_type if pa.types.is_dictionary(kind) else kind

    schema = pa.schema([field.with_type(plain(field.type)) for field in table.schema])
    # A slice still points to all the items, which a cast would decode for every batch anew.
    batches = [pa.concat_batches([batch]).cast(schema) for batch in table.to_batches(1 << 18)]
    return pa.Table.from_batches(batches, schema)


def to_objects(column: pa.Array) -> list[Any]:
    """A column's values. Each item's name is made once, however often it occurs."""
    is_coded = pa.types.is_list(column.type) or pa.types.is_dictionary(column.type)
    values: list[Any] = _objects(column).tolist() if is_coded else column.to_pylist()
    return values


def _objects(column: pa.Array) -> NDArray[np.object_]:
    if pa.types.is_dictionary(column.type) and len(column) > len(column.dictionary):
        return _objects(column.dictionary).take(to_numpy(column.indices))
    if not pa.types.is_list(column.type):
        return np.fromiter(column.to_pylist(), object, len(column))
    items, offsets = _objects(column.flatten()), to_numpy(column.offsets)
    starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
    lists = np.empty(len(column), object)
    # Lists of one length are the rows of a matrix, which NumPy makes faster than slicing does.
    for length in np.flatnonzero(np.bincount(lengths)):
        rows = np.flatnonzero(lengths == length)
        matrix = items[starts[rows, None] + np.arange(length)]
        lists[rows] = np.fromiter(matrix.tolist(), object, len(rows))
    return lists


def to_pandas(table: pa.Table) -> Any:
    pandas = require("pandas", "pandas")
    sets = [field.name for field in table.schema if pa.types.is_list(field.type)]
    frame = decoded(table.drop_columns(sets)).to_pandas()
    for name in sets:
        with without_collection():
            lists = np.concatenate([np.empty(0, object), *map(_objects, table[name].chunks)])
            column = pandas.Series(lists, dtype=object, copy=False)
            frame.insert(table.column_names.index(name), name, column)
    return frame


def to_polars(table: pa.Table) -> Any:
    return require("polars", "polars").from_arrow(decoded(table))
