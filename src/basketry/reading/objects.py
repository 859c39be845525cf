"""Baskets and columns that are Python objects."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.kernels.arrays import Offsets, Rows
from basketry.kernels.python_lists import Objects, measure_baskets, number_items
from basketry.reading.items import Coded, encode, name_values
from basketry.transactions.arrow import from_items, from_numpy, list_array, scratch
from basketry.transactions.vocabulary import Item, as_item, is_null

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def encode_baskets(baskets: list[Any], missing: Collection[Item] | None) -> tuple[Offsets, Coded]:
    """Where each basket starts, and the items of all."""
    recent = np.zeros((1 << min(len(baskets).bit_length() + 4, 16), 2), np.int64)
    objects = Objects(id(baskets), id(list), id(int), id(str), id(bool), 0, recent)
    offsets = np.zeros(len(baskets) + 1, np.int64)
    if not measure_baskets(objects, offsets):
        return encode_baskets(list(map(as_list, baskets)), missing)
    rows = Rows(offsets, scratch(offsets[-1], np.int32))
    if number_items(objects, rows) < 0 and len(rows.items):
        return offsets, encode(from_numpy(rows.items), missing)
    numbering: dict[Any, int] = defaultdict(count().__next__)
    failed = number_items(objects._replace(numbering=id(numbering)), rows)
    if failed >= 0:
        for item in baskets[failed]:
            as_item(item)  # Says what is wrong with it.
        raise InputError(f"Basket {failed} changed while it was being read.")
    spellings = list(numbering)
    if set(map(type, spellings)) == {str} and "".join(spellings).isascii():
        coded = encode(from_items(spellings, pa.string()), missing)
        return offsets, Coded(rows.items, coded.codes(), coded.names)
    return offsets, name_values(rows.items, spellings, missing)


def as_list(basket: Any) -> list[Any]:
    if isinstance(basket, list | tuple | set | frozenset):
        return list(basket)
    if isinstance(basket, np.ndarray) and basket.ndim:
        return list(basket.tolist())
    if is_null(basket):
        return []
    if isinstance(basket, str | bytes):
        raise InputError(
            f"A string is not a basket, but one of the baskets is {basket!r:.60}. Give each "
            "basket as a list of items, or say what separates them, as in split=','."
        )
    if isinstance(basket, Mapping) or not isinstance(basket, Iterable):
        raise InputError(f"A basket is a list of items, which {basket!r:.60} is not.")
    return list(basket)


def to_column(cells: list[Any], name: object) -> pa.Array:
    """A column of Python objects in Arrow. One that mixes numbers and text becomes text."""
    if any(issubclass(kind, _COLLECTIONS) for kind in set(map(type, cells))):
        offsets, coded = encode_baskets(cells, None)
        codes = coded.codes()
        return list_array(offsets, coded.names.take(pa.array(codes, mask=codes < 0)))
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        texts = {cell for cell in cells if isinstance(cell, str) and cell}
        for cell in cells:
            if not isinstance(cell, str) and text_of(cell) in texts:
                raise InputError(
                    f"The column {name!r} holds both {cell!r} and {text_of(cell)!r}. "
                    "Make it all text or all numbers."
                ) from None
        return from_items(list(map(text_of, cells)), pa.string())


def text_of(cell: Any) -> str:
    """A cell as a person would write it: 7 rather than 7.0, and nothing for a null."""
    if is_null(cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)
