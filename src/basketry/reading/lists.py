"""Baskets that are Python objects."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np

from basketry.common.errors import InputError
from basketry.kernels.arrays import Offsets, Rows
from basketry.kernels.python_lists import Objects, measure_baskets, number_items
from basketry.reading.items import Coded, encode, name_values
from basketry.transactions.arrow import from_numpy
from basketry.transactions.vocabulary import Item, as_item, is_null


def encode_baskets(baskets: list[Any], missing: Collection[Item]) -> tuple[Offsets, Coded]:
    """Where each basket starts, and the items of all."""
    objects = Objects(id(baskets), id(list), id(int), id(bool), numbering=0)
    offsets = np.zeros(len(baskets) + 1, np.int64)
    if not measure_baskets(objects, offsets):
        return encode_baskets(list(map(_as_list, baskets)), missing)
    rows = Rows(offsets, np.empty(offsets[-1], np.int32))
    if number_items(objects, rows) < 0 and len(rows.items):
        return offsets, encode(from_numpy(rows.items), missing)
    numbering: dict[Any, int] = defaultdict(count().__next__)
    failed = number_items(objects._replace(numbering=id(numbering)), rows)
    if failed >= 0:
        for item in baskets[failed]:
            as_item(item)  # Says what is wrong with it.
        raise InputError(f"Basket {failed} changed while it was being read.")
    return offsets, name_values(rows.items, list(numbering), missing)


def _as_list(basket: Any) -> list[Any]:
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
