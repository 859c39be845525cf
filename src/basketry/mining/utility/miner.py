"""The public miner of high-utility sets."""

import math
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from basketry.common.checks import number
from basketry.common.errors import InputError, counted, option, quoted, series, spell
from basketry.common.notes import Call, Note
from basketry.data import Dataset
from basketry.data.vocabulary import as_item, recode, vocabulary_of
from basketry.kernels.arrays import Flags, Floats
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import at_hand
from basketry.mining.framework.thresholds import limits_of
from basketry.mining.utility.amounts import Amounts
from basketry.mining.utility.query import UtilityQuery
from basketry.options.declaration import takes
from basketry.options.mining import DEFAULT_TOP, SearchOptions
from basketry.options.utility import UtilityOptions
from basketry.results import Itemsets

_BUNDLE_LENGTH, _BUNDLE_COUNT = 4, 5
_WITH_DEFAULTS = ("min_length", "max_length", "min_count", "redundant")


@takes(UtilityOptions)
def mine_utility_itemsets(data: Any, options: UtilityOptions) -> Itemsets:
    """Find the itemsets of highest value, best first, with a `utility` column.

    A set's utility is what its items bring in over the transactions that hold all of them: the sum
    of quantity times price, for data read with those columns.

    With no `min_utility` it finds bundles: sets of two to four items that occur in five
    transactions or more, and are worth more than each of their subsets.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.
    """
    if options.level == "all":
        raise InputError(f"{spell(level='all')} would count each sale once for every level.")
    data, is_open = at_hand(data, options), options.min_utility is None
    if not data.counts.any():
        raise InputError("There are no items to mine.")
    limits, weights = _limits(data, options), options.item_weights
    per_unit = None if weights is None else _per_unit(data, weights, limits["usable"])
    query = UtilityQuery(
        amounts=Amounts(data, per_unit),
        min_utility=options.min_utility or 0.0,
        top=options.top or (DEFAULT_TOP if is_open else None),
        redundant=not is_open if options.redundant is None else options.redundant,
        **limits,
    )
    return Run.of(query, options, *_looked_for(query, options)).whole()


def _limits(data: Dataset, options: UtilityOptions) -> dict[str, Any]:
    """The fields that all queries have. A default length gives way to what was asked for."""
    is_open = options.min_utility is None
    asked = SearchOptions(
        min_count=options.min_count or (_BUNDLE_COUNT if is_open else 1),
        min_length=options.min_length,
        max_length=options.max_length,
        include=options.include,
        exclude=options.exclude,
    )
    limits = limits_of(data, asked, shortest=2 if is_open and options.max_length != 1 else 1)
    included = int(limits["included"].sum())
    if included > limits["max_length"]:
        raise InputError(
            f"{spell(max_length=options.max_length)} leaves nothing, as {option('include')} "
            f"names {included:,} items."
        )
    if is_open and not options.max_length:
        limits["max_length"] = max(_BUNDLE_LENGTH, limits["min_length"], included)
    return limits


def _looked_for(query: UtilityQuery, options: UtilityOptions) -> list[Note]:
    """What the defaults have decided."""
    ways = [f"${name}" for name in _WITH_DEFAULTS if getattr(options, name) is None]
    if options.min_utility is not None or not ways:
        return []
    least, most = query.min_length, query.max_length
    size = counted(most, "item") if least == most else f"{least:,} to {most:,} items"
    fact = f"Looked for the most valuable sets of {size}"
    fact += f" in {query.min_count:,} transactions or more" * (query.min_count > 1)
    fact += ", each worth more than any of its subsets" * (not query.redundant)
    how = f"Change that with {series(ways, 'or')}."
    return [Note(f"{fact}.", how, redundant=Call(redundant=True))]


def _per_unit(data: Dataset, item_weights: Mapping[Any, float], usable: Flags) -> Floats:
    if not hasattr(item_weights, "items"):
        raise InputError(f"{option('item_weights')} maps each item to its value.")
    given = {as_item(item): value for item, value in item_weights.items()}
    given.pop(None, None)
    places = recode(data.names, vocabulary_of(given)[0])[usable]
    names = list(compress(data.names.to_pylist(), usable))
    if lacking := [name for name, place in zip(names, places, strict=True) if place < 0]:
        raise InputError(
            f"{option('item_weights')} has no value for {len(lacking):,} of the items, such as "
            f"{quoted(lacking)}. Give 0 for those that bring in nothing."
        )
    for name in names:
        if not 0 <= number("item_weights", given[name]) < math.inf:
            raise InputError(f"The value of {name!r} is {given[name]}, but none may be negative.")
    values = np.zeros(len(usable))
    values[usable] = [given[name] for name in names]
    return values
