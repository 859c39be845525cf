"""The public miner: it checks the options, and warns of sets that mean little."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from basketry.common.checks import number, whole_number
from basketry.common.errors import InputError, TooManyResults, counted, option, quoted, spell
from basketry.data import Transactions
from basketry.data.disk.scanned import Scanned
from basketry.data.vocabulary import as_item, recode, vocabulary_of
from basketry.kernels.arrays import Floats
from basketry.mining import options
from basketry.mining.eclat.search import at_hand
from basketry.mining.framework.resources import Resources
from basketry.mining.utility.query import UtilityQuery
from basketry.results import Itemsets
from basketry.results.display import percent

_BEST_LENGTH = 4
_LARGE_SHARE = 0.25
_OUTSIZE = 5  # Times the mean.


def mine_utility_itemsets(
    data: Any,
    *,
    min_utility: float | None = None,
    top: int | None = None,
    min_count: int | None = None,
    item_weights: Mapping[Any, float] | None = None,
    max_length: int | None = None,
    threads: int | None = None,
    max_memory: float | str | None = None,
    progress: bool = True,
) -> Itemsets:
    """Find the itemsets of highest value, best first, with a `utility` column.

    A set's utility is what its items bring in over the transactions that hold all of them: the sum
    of quantity times price, for data read with those columns.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.
        min_utility: The least utility, inclusive.
        top: Return only this many. It is 1,000 when there is no `min_utility`.
        min_count: The least number of transactions that hold a set. 2 rules out one-off orders.
        item_weights: Each item's value per unit, such as its margin, in place of the price.
        max_length: The most items in a set. It is 4 when there is no `min_utility`.
        threads: How many cores to use. By default, all.
        max_memory: The most that the result may take, in bytes or as text such as "2GB".
        progress: Whether long work shows a bar on a terminal or in a notebook.
    """
    resources = options.resources(threads, max_memory, progress)
    data, notes = at_hand(data, resources), []
    if min_utility is None:
        top = options.DEFAULT_TOP if top is None else top
        if max_length is None:
            max_length = _BEST_LENGTH
            notes.append(
                f"Looked for sets of up to {max_length} items. "
                f"Change that with {option('max_length')}."
            )
    elif not 0 <= (min_utility := number("min_utility", min_utility)) < math.inf:
        raise InputError(f"{option('min_utility')} is an amount from 0, not {min_utility!r}.")
    query = UtilityQuery(
        data,
        _per_unit(data, item_weights),
        min_utility or 0.0,
        None if top is None else whole_number("top", top),
        options.threshold(None, min_count, data.total) or 1,
        options.lengths(None, max_length, 1)[1],
    )
    try:
        found = query.answer(resources)
    except TooManyResults as refusal:
        raise TooManyResults(f"{refusal} {query.what_fits(resources)}") from None
    if len(found) == 0:
        notes.append(query.why_empty(resources))
    elif len(found) >= 20:
        notes += _sameness(found.head(100), query, resources)
    settings = {
        "min_utility": min_utility,
        "top": query.top,
        "min_count": query.min_count,
        "max_length": None if max_length is None else query.max_length,
    }
    return replace(found, origin=replace(found.origin, settings=settings, notes=tuple(notes)))


def _sameness(best: Itemsets, query: UtilityQuery, resources: Resources) -> list[str]:
    """A warning, if the best sets owe their places to one-off or outsize orders."""
    if (once := int((best.counts == 1).sum())) > len(best) / 2:
        return [
            f"{once} of the best {len(best)} sets were bought only once. "
            f"{spell(min_count=2)} leaves those out."
        ]
    data = query.data
    # Among a few transactions, each is bound to supply much.
    least = max(_LARGE_SHARE, _OUTSIZE / data.total)
    share, length = query.chief_supplier(best, least, resources)
    if share < least:
        return []
    note = (
        f"One transaction of {counted(length, 'item')} supplies {percent(share)} of the value of "
        f"the best {len(best)} sets."
    )
    if length >= _OUTSIZE * data.counts.sum() / data.total:
        note += f" Reading with {spell(max_basket_size=length - 1)} leaves it out."
    return [note]


def _per_unit(
    data: Transactions | Scanned, item_weights: Mapping[Any, float] | None
) -> Floats | None:
    if not data.counts.any():
        raise InputError("There are no items to mine.")
    if item_weights is None:
        return None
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
