"""Columns of raw values, turned into item codes and clean names."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.data.arrow import concatenated, from_items, from_numpy, to_numpy
from basketry.data.item_codes import small_values
from basketry.data.rows import offsets_of
from basketry.data.vocabulary import TRIMMED, Item, as_item, clean, type_of, vocabulary_of
from basketry.kernels.arrays import Flags, ItemCodes, Offsets
from basketry.reading.encoding.numbering import is_plain, letters_of, numbered

_FEW_CELLS = 50_000
"""These do not repay compiling or loading the kernels that number them."""


class Coded(NamedTuple):
    """A column whose cell i is names[code_of[values[i]]], or holds no item if that code is -1."""

    values: NDArray[Any]
    code_of: ItemCodes
    names: pa.Array

    def codes(self) -> ItemCodes:
        return self.code_of.take(self.values)

    def filled(self) -> Flags:
        return (self.code_of >= 0).take(self.values)

    def without(self, unwanted: Flags) -> "Coded":
        """The cells that held one of the flagged names then hold no item."""
        is_gone = np.append(unwanted, True)[self.code_of]
        return self._replace(code_of=np.where(is_gone, np.int32(-1), self.code_of))


class Caseless(frozenset[Item]):
    """Items that are matched in any case."""

    @cached_property
    def _folded(self) -> set[Item]:
        return {item.casefold() if isinstance(item, str) else item for item in self}

    def __contains__(self, item: object) -> bool:
        return (item.casefold() if isinstance(item, str) else item) in self._folded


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
    if pa.types.is_null(column.type):
        column = column.cast(pa.string())
    if not pa.types.is_dictionary(column.type):
        if len(column) > _FEW_CELLS and is_plain(column):
            return numbered([column])
        column = column.dictionary_encode()
    values = column.dictionary
    if values.type == pa.string_view():  # Few of Arrow's functions take views.
        values = values.cast(pa.string())
    if column.indices.null_count:
        values = pa.concat_arrays([values, pa.nulls(1, values.type)])
    indices = column.indices if column.indices.type == pa.int32() else column.indices.cast("int32")
    return to_numpy(indices, null=len(values) - 1), values


def decoded(column: pa.Array) -> pa.Array:
    """The column with its values spelled out, if it is dictionary-coded."""
    if not pa.types.is_dictionary(column.type):
        return column
    indices, values = distinct(column)
    return values.take(from_numpy(indices))


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def cleaned(texts: pa.Array) -> pa.Array:
    """`clean`, for a whole array. One that is clean already is returned as it is."""
    texts = texts if texts.type == pa.string() else texts.cast(pa.string())
    if letters_of(texts).view(np.int8).min(initial=127) > ord(" "):  # Visible ASCII.
        return texts
    trimmed = pc.utf8_trim(texts, TRIMMED)
    whole = f"({str(trimmed.buffers()[2] or b'', 'utf-8')})"
    if clean(whole) == whole:
        return texts if trimmed.equals(texts) else trimmed
    return from_items([clean(text or "") for text in trimmed.to_pylist()], pa.string())


def encode(column: pa.Array, missing: Collection[Item] | None = None) -> Coded:
    """The column's items. Only its distinct values are cleaned."""
    if column.type in (pa.int32(), pa.int64()) and not column.null_count and not missing:
        coded = _encode_small_integers(to_numpy(column))
        if coded:
            return coded
    indices, values = distinct(column)
    spellings = None if pa.types.is_dictionary(column.type) else values
    if is_text(values.type):
        values = cleaned(values)
        kept = to_numpy(pc.binary_length(values)) > 0
    elif pa.types.is_signed_integer(values.type):
        values = values.cast(pa.int64())
        kept = to_numpy(values.is_valid())
    else:
        return name_values(indices, values.to_pylist(), missing)
    if missing:
        kept &= ~among(values, missing)
    code_of = np.full(len(values), -1, np.int32)
    names = values.filter(from_numpy(kept))
    if values is spellings:  # No two can have become equal.
        code_of[kept] = np.arange(len(names))
    else:
        code_of[kept], names = distinct(names)
    return Coded(indices, code_of, names)


def among(names: pa.Array, items: Collection[Item]) -> Flags:
    """Which of the names are one of these items."""
    if isinstance(items, Caseless):
        return np.array([name in items for name in names.to_pylist()], bool)
    alike = [item for item in items if type_of(item) == names.type]
    if not alike:  # Nor may there be an array of items in that type.
        return np.zeros(len(names), bool)
    return to_numpy(pc.is_in(names, from_items(alike, names.type)))


def merge_names(
    vocabularies: Sequence[pa.Array], mixed: bool = False
) -> tuple[pa.Array, list[ItemCodes]]:
    """One vocabulary for several, and the new codes of each one's names.

    With `mixed`, integers beside text become text, as they do within one column of a table.
    """
    filled = [names for names in vocabularies if len(names)] or [from_items([], pa.string())]
    if len({names.type for names in filled}) > 1 and not mixed:
        vocabulary_of(names[0].as_py() for names in filled)  # Refuses the mixture.
    codes, names = distinct(concatenated(filled))
    return names, np.split(codes, np.cumsum([len(names) for names in vocabularies[:-1]], dtype=int))


def name_values(
    indices: NDArray[Any], values: list[Any], missing: Collection[Item] | None
) -> Coded:
    """The items of a column whose cell i is values[indices[i]]."""
    items = map(as_item, values)
    names, code_of = vocabulary_of(None if missing and item in missing else item for item in items)
    return Coded(indices, code_of, names)


def _encode_small_integers(values: NDArray[Any]) -> Coded | None:
    """Integers that can index a table need no hashing. Others give None."""
    if (names := small_values(values)) is None:
        return None
    code_of = np.empty(names.max(initial=0) + 1, np.int32)
    code_of[names] = np.arange(len(names))
    return Coded(values, code_of, from_numpy(names))
