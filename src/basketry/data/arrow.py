"""To and from Arrow arrays by their buffers, since `pa.array` would import pandas to do it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.common.limits import MOST_NAME_BYTES
from basketry.data.rows import offsets_of

_DTYPES = {
    pa.from_numpy_dtype(dtype): dtype
    for dtype in map(
        np.dtype, ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
    )
}


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """Numbers or flags as an Arrow array."""
    values = values.astype(values.dtype.newbyteorder("="), copy=False)
    stored = np.packbits(values, bitorder="little") if values.dtype == bool else values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(stored))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: pa.Array, null: float = 0) -> NDArray[Any]:
    """Numbers or flags as a NumPy array, which is a read-only view where it can be."""
    if not len(array):
        return np.empty(0, _DTYPES[array.type])
    validity, data = array.buffers()
    if pa.types.is_boolean(array.type):
        values = _bits(data, array)
    else:
        dtype = _DTYPES[array.type]
        values = np.frombuffer(data, dtype, len(array), array.offset * dtype.itemsize)
    if array.null_count:
        return np.where(_bits(validity, array), values, values.dtype.type(null))
    return values


def from_items(items: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """Python items as an array of `kind`: string, binary or int64."""
    if kind == pa.int64():
        return from_numpy(np.array(items, np.int64))
    encoded = items if kind == pa.binary() else list(map(str.encode, items))
    offsets = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    if offsets[-1] > MOST_NAME_BYTES:
        raise InputError("The names of the items take more than 2 GiB together. Shorten them.")
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(kind, len(encoded), buffers)


def list_array(offsets: NDArray[np.int64], values: pa.Array) -> pa.Array:
    return pa.LargeListArray.from_arrays(from_numpy(offsets), values)


def spread(values: pa.Array, rows: NDArray[np.int64], height: int) -> pa.Array:
    """A column with these values in these rows, and nulls in the others."""
    if len(rows) == height:
        return values
    sources = np.full(height, len(values))
    sources[rows] = np.arange(len(rows))
    return pa.concat_arrays([values, pa.nulls(1, values.type)]).take(from_numpy(sources))


def concatenated(arrays: Sequence[pa.Array]) -> pa.Array:
    return pa.concat_arrays(of_one_type(arrays))


def of_one_type(arrays: Sequence[pa.Array]) -> Sequence[pa.Array]:
    """Parts of one column, which files may have typed apart. Numbers beside text become text."""
    if len({array.type for array in arrays}) < 2:
        return arrays
    kind = _common_type([array.type for array in arrays])
    return [array.cast(kind) for array in arrays]


def _common_type(kinds: Sequence[pa.DataType]) -> pa.DataType:
    if all(map(pa.types.is_struct, kinds)):
        fields = zip(*kinds, strict=True)
        return pa.struct([(one[0].name, _common_type([f.type for f in one])) for one in fields])
    try:
        schemas = [pa.schema([("column", kind)]) for kind in set(kinds)]
        common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowTypeError:
        return pa.string()
    return common


def _bits(buffer: pa.Buffer, array: pa.Array) -> NDArray[np.bool_]:
    first, skipped = divmod(array.offset, 8)
    packed = np.frombuffer(buffer, np.uint8, offset=first)
    return np.unpackbits(packed, count=skipped + len(array), bitorder="little")[skipped:].view(bool)
