"""Baskets that are Python objects."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import chain, count, filterfalse
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data.arrow import from_items, from_numpy
from basketry.data.rows import offsets_of
from basketry.data.vocabulary import Item, as_item, is_null
from basketry.kernels.arrays import Offsets, Rows, pooled
from basketry.kernels.encoding.python_lists import (
    FREE_THREADED,
    Objects,
    measure_baskets,
    number_items,
)
from basketry.reading.encoding.items import Coded, encode, name_values


def encode_baskets(baskets: list[Any], missing: Collection[Item] | None) -> tuple[Offsets, Coded]:
    """Where each basket starts, and the items of all."""
    if FREE_THREADED:  # Copies keep their items alive, whatever other threads do.
        baskets = [one.copy() if type(one) is list else as_list(one) for one in baskets]
    recent = np.zeros((1 << min(len(baskets).bit_length() + 4, 16), 2), np.int64)
    objects = Objects(id(baskets), id(list), id(int), id(str), 0, recent)
    offsets = np.zeros(len(baskets) + 1, np.int64)
    if not measure_baskets(objects, offsets):
        return encode_baskets(list(map(as_list, baskets)), missing)
    rows = Rows(offsets, pooled(offsets[-1], np.int32))
    if number_items(objects, rows) and len(rows.items):
        return offsets, encode(from_numpy(rows.items), missing)
    numbering: dict[str, int] = {}
    if not number_items(objects._replace(numbering=id(numbering)), rows):
        return _encode_any(baskets, missing)
    if numbering and "".join(numbering).isascii():
        coded = encode(from_items(list(numbering), pa.string()), missing)
        return offsets, Coded(rows.items, coded.codes(), coded.names)
    return offsets, name_values(rows.items, list(numbering), missing)


def _encode_any(
    baskets: list[list[Any]], missing: Collection[Item] | None
) -> tuple[Offsets, Coded]:
    """The same for items of any type, whose own methods may do anything."""
    offsets = offsets_of(np.fromiter(map(len, baskets), np.int64))
    items = list(chain.from_iterable(baskets))
    if len(items) != offsets[-1]:
        raise InputError("The baskets changed while they were being read.")
    for example in dict(zip(map(type, items), items, strict=True)).values():
        as_item(example)  # Refuses a list, and True, which a dict would take for 1.
    numbering: dict[Any, int] = defaultdict(count().__next__)
    try:
        numbers = np.fromiter(map(numbering.__getitem__, items), np.int32, len(items))
    except TypeError as error:
        raise InputError(f"An item cannot be told from others: {error}.") from error
    return offsets, name_values(numbers, list(numbering), missing)


def events_of(sequences: list[Any]) -> tuple[Offsets, list[Any]] | None:
    """Where each sequence starts, and the events of all, or None if they list only items.

    An item beside lists is an event of its own.
    """
    kinds = set(map(type, sequences))
    if any(issubclass(kind, Set) for kind in kinds):
        raise InputError("A set has no order, so it is not a sequence. Give each as a list.")
    if kinds - {list, tuple}:
        sequences = list(map(as_list, sequences))
    events = list(chain.from_iterable(sequences))
    kinds = set(map(type, events))
    if not (of_items := set(filterfalse(is_collection, kinds))) < kinds:
        return None
    if of_items:
        events = [[one] if type(one) in of_items else one for one in events]
    return offsets_of(np.fromiter(map(len, sequences), np.int64)), events


def is_collection(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes | bytearray | Mapping)


def as_list(basket: Any) -> list[Any]:
    if isinstance(basket, list | tuple | set | frozenset):
        return list(basket)
    if isinstance(basket, np.ndarray) and basket.ndim:
        return list(basket.tolist())
    if isinstance(basket, pa.Array | pa.ChunkedArray):
        return list(basket.to_pylist())
    if isinstance(basket, pa.Scalar):
        return as_list(basket.as_py())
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
