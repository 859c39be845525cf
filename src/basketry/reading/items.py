"""Columns of raw values, turned into item codes and clean names."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.kernels.arrays import Flags, ItemCodes, Offsets
from basketry.kernels.recoding import mark_present
from basketry.transactions.arrow import from_numpy, to_numpy
from basketry.transactions.rows import for_kernel, offsets_of
from basketry.transactions.vocabulary import Item, as_item, vocabulary_of


class Coded(NamedTuple):
    """A column whose cell i is names[code_of[values[i]]], or holds no item if that code is -1."""

    values: NDArray[Any]
    code_of: ItemCodes
    names: pa.Array

    def codes(self) -> ItemCodes:
        return self.code_of.take(self.values)

    def filled(self) -> Flags:
        return (self.code_of >= 0).take(self.values)


def is_list(kind: pa.DataType) -> bool:
    return hasattr(kind, "value_field") and not pa.types.is_map(kind)


def unpack(lists: pa.Array) -> tuple[Offsets, pa.Array]:
    """The offsets, from 0, and the values of any kind of list array. A null is an empty list."""
    if isinstance(lists, pa.ListArray | pa.LargeListArray) and len(lists) and not lists.null_count:
        offsets = to_numpy(lists.offsets)
        values = lists.values[offsets[0] : offsets[-1]]
        return np.subtract(offsets, offsets[0], dtype=np.int64), values
    return offsets_of(to_numpy(lists.value_lengths())), lists.flatten()


def distinct(column: pa.Array) -> tuple[ItemCodes, pa.Array]:
    """Each cell's position among the column's values, and those values. A null is one of them."""
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode("encode")
    values = column.dictionary
    if column.indices.null_count:
        values = pa.concat_arrays([values, pa.nulls(1, values.type)])
    indices = column.indices if column.indices.type == pa.int32() else column.indices.cast("int32")
    return to_numpy(indices, null=len(values) - 1), values


def encode(column: pa.Array, missing: Collection[Item] = ()) -> Coded:
    """The column's items. Only distinct values are cleaned, and only if one needs it."""
    if column.type in (pa.int32(), pa.int64()) and not column.null_count and not missing:
        coded = encode_small_integers(to_numpy(column))
        if coded:
            return coded
    indices, values = distinct(column)
    if not missing and not pa.types.is_dictionary(column.type) and _already_clean(values):
        return Coded(indices, np.arange(len(values), dtype=np.int32), values)
    return name_values(indices, values.to_pylist(), missing)


def name_values(indices: NDArray[Any], values: list[Any], missing: Collection[Item]) -> Coded:
    """The items of a column whose cell i is values[indices[i]]."""
    items = map(as_item, values)
    names, code_of = vocabulary_of(None if item in missing else item for item in items)
    return Coded(indices, code_of, names)


def encode_small_integers(values: NDArray[Any]) -> Coded | None:
    """Integers that can index a table need no hashing. Others give None."""
    largest = int(values.view(f"u{values.itemsize}").max(initial=0))  # Negatives come out huge.
    if largest > 4 * len(values) + 4096:
        return None
    values = for_kernel(values, values.dtype.type)
    present = np.zeros(largest + 1, bool)
    mark_present(values, present)
    names = np.flatnonzero(present)
    code_of = np.empty(len(present), np.int32)
    code_of[names] = np.arange(len(names))
    return Coded(values, code_of, from_numpy(names))


def _already_clean(values: pa.Array) -> bool:
    if values.null_count or values.type != pa.string() or not len(values):
        return values.type == pa.int64() and not values.null_count
    _, offsets, data = values.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(values) + 1)
    if not np.diff(bounds).all():
        return False
    text = np.frombuffer(data, np.int8, bounds[-1])  # Signed, so that all but ASCII is negative.
    return bool(text.min() >= 0 and min(text[bounds[:-1]].min(), text[bounds[1:] - 1].min()) > 32)
