"""Columns of any type or origin, brought into types that the layouts take."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError
from basketry.data.arrow import from_items, from_numpy, list_array
from basketry.data.vocabulary import is_null
from basketry.reading.encoding.items import decoded, distinct, is_text
from basketry.reading.encoding.objects import encode_baskets, events_of, is_collection


def to_column(cells: list[Any], name: object) -> pa.Array:
    """A column of Python objects in Arrow. One that mixes numbers and text becomes text."""
    kinds = {type(cells[0])} if cells and type(cells[0]) is list else set(map(type, cells))
    if any(map(is_collection, kinds)):
        if start_nested(cells) and (nested := events_of(cells)):
            return list_array(nested[0], to_column(nested[1], name))
        offsets, coded = encode_baskets(cells, None)
        codes = coded.codes()
        items = pa.DictionaryArray.from_arrays(codes, coded.names, mask=codes < 0, safe=False)
        return list_array(offsets, items)
    if {str, bytes} <= kinds:
        raise InputError(f"The column {name!r} holds both text and bytes. Decode the bytes.")
    if _would_lose_time(cells, kinds):
        return _written_out(cells, name)
    try:
        column = pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        return _written_out(cells, name)
    if isinstance(column, pa.ChunkedArray):  # Over 2 GiB of text.
        return column.cast(pa.large_string()).combine_chunks()
    return ordinary(column)


def start_nested(cells: list[Any]) -> bool:
    lists = (cell for cell in cells[:100] if isinstance(cell, list | tuple | np.ndarray))
    kinds = {type(one) for cell in lists if np.iterable(cell) for one in cell}
    return any(map(is_collection, kinds))


def _would_lose_time(cells: list[Any], kinds: set[type]) -> bool:
    """Arrow cuts times down to dates if a date comes first, and drops pandas' nanoseconds."""
    if not any(issubclass(kind, datetime) for kind in kinds):
        return False
    times = [cell for cell in cells if isinstance(cell, datetime) and not is_null(cell)]
    return bool(times) and (date in kinds or any(getattr(time, "nanosecond", 0) for time in times))


def _written_out(cells: list[Any], name: object) -> pa.Array:
    texts = {str(cell) for cell in cells if isinstance(cell, str) and cell}
    for cell in cells:
        if not isinstance(cell, str) and text_of(cell) in texts:
            raise InputError(
                f"The column {name!r} holds both {cell!r} and {text_of(cell)!r}. "
                "Make it all text or all numbers."
            ) from None
    return from_items(list(map(text_of, cells)), pa.string())


def ordinary(column: pa.Array) -> pa.Array:
    """The column in a type that Arrow's functions take. UUIDs and pandas' periods become text."""
    kind = column.type
    if pa.types.is_run_end_encoded(kind):
        return ordinary(pc.run_end_decode(column))
    if kind == pa.binary_view():
        return column.cast(pa.large_binary())
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    if kind == pa.uuid():
        indices, values = distinct(column.storage)
        texts = ["" if one is None else str(UUID(bytes=one)) for one in values.to_pylist()]
        return from_items(texts, pa.string()).take(from_numpy(indices))
    if kind.extension_name.startswith("pandas."):
        return from_items(list(map(text_of, column.to_pandas())), pa.string())
    return ordinary(column.storage)


def as_text(column: pa.Array) -> pa.Array:
    """`text_of` for a whole column, except that a null may stay one."""
    column = decoded(column)
    if not is_text(column.type):
        column = from_items(list(map(text_of, column.to_pylist())), pa.string())
    return column.cast(pa.large_string())


def text_of(cell: Any) -> str:
    """A cell as a person would write it: 7 rather than 7.0, and nothing for a null."""
    if is_null(cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    try:
        return str(cell)
    except ValueError as error:  # An integer of thousands of digits.
        raise InputError(f"A cell cannot be read as text: {error}.") from error
