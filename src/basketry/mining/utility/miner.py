"""The public miner of high-utility sets."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from basketry.common.checks import number
from basketry.common.errors import InputError, option, quoted
from basketry.common.limits import NEVER
from basketry.common.notes import Note
from basketry.data import Dataset
from basketry.data.vocabulary import as_item, recode, vocabulary_of
from basketry.kernels.arrays import Floats
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import at_hand
from basketry.mining.utility.query import UtilityQuery
from basketry.options.declaration import takes
from basketry.options.mining import DEFAULT_TOP
from basketry.options.utility import UtilityOptions
from basketry.results import Itemsets

_BEST_LENGTH = 4


@takes(UtilityOptions)
def mine_utility_itemsets(data: Any, options: UtilityOptions) -> Itemsets:
    """Find the itemsets of highest value, best first, with a `utility` column.

    A set's utility is what its items bring in over the transactions that hold all of them: the sum
    of quantity times price, for data read with those columns.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.
    """
    data, is_open = at_hand(data, options), options.min_utility is None
    if not data.counts.any():
        raise InputError("There are no items to mine.")
    query = UtilityQuery(
        data=data,
        per_unit=None if options.item_weights is None else _per_unit(data, options.item_weights),
        min_utility=options.min_utility or 0.0,
        top=options.top or (DEFAULT_TOP if is_open else None),
        min_count=options.min_count or 1,
        min_length=1,
        max_length=options.max_length or (_BEST_LENGTH if is_open else NEVER),
        included=np.zeros(len(data.names), bool),
        usable=np.ones(len(data.names), bool),
    )
    limit = Note(f"Looked for sets of up to {_BEST_LENGTH} items.", "Change that with $max_length.")
    return Run.of(query, options, *[limit] * (is_open and not options.max_length)).whole()


def _per_unit(data: Dataset, item_weights: Mapping[Any, float]) -> Floats:
    if not hasattr(item_weights, "items"):
        raise InputError(f"{option('item_weights')} maps each item to its value.")
    given = {as_item(item): value for item, value in item_weights.items()}
    given.pop(None, None)
    places = recode(data.names, vocabulary_of(given)[0])
    names = data.names.to_pylist()
    if lacking := [name for name, place in zip(names, places, strict=True) if place < 0]:
        raise InputError(
            f"{option('item_weights')} has no value for {len(lacking):,} of the items, such as "
            f"{quoted(lacking)}. Give 0 for those that bring in nothing."
        )
    for name in names:
        if not 0 <= number("item_weights", given[name]) < math.inf:
            raise InputError(f"The value of {name!r} is {given[name]}, but none may be negative.")
    return np.array([given[name] for name in names], np.float64)
