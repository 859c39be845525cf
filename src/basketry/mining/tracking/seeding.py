"""Mining the sets to keep: the frequent ones, and as wide a margin below them as is cheap."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.errors import TooManyResults
from basketry.common.memory import Budget
from basketry.data import Dataset
from basketry.data.rows import lengths_of, take_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Flags
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import Resources
from basketry.mining.itemsets.query import ItemsetQuery
from basketry.mining.tracking.kept import Kept, Level, recoded
from basketry.results import Itemsets

_FLOORS = (0.5, 0.6, 0.7, 0.8, 0.9)
"""Shares of the threshold, of which the first that is cheap is taken."""
_CHEAP_BYTES = 4_000_000
_CHEAP_GROWTH = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class _AllSets(ItemsetQuery):
    def ways_out(self) -> dict[str, object]:
        return {"max_length": 3} if self.max_length > 3 else {}


def seeded(data: Dataset, min_count: int, max_length: int, resources: Resources) -> Kept:
    query = _query(data, np.ones(len(data.names), bool), min_count, 1, max_length)
    sets, floor = Run(query, resources.afresh(), {}, ()).whole(), min_count
    room = min(max(_CHEAP_BYTES, _CHEAP_GROWTH * sets.nbytes), resources.budget.limit)
    for lower in sorted({max(int(share * min_count), 1) for share in _FLOORS} - {min_count}):
        with suppress(TooManyResults):
            sets = replace(query, min_count=lower).whole(replace(resources, budget=Budget(room)))
            floor = lower
            break
    return Kept(data.total, (Level.of_items(data.counts), *_longer_levels(sets, data)), floor - 1)


def pairs_in(data: Dataset, items: Flags, min_count: int, resources: Resources) -> list[Level]:
    """The level of frequent pairs among these items, if there is any."""
    return _longer_levels(_query(data, items, min_count, 2, 2).whole(resources.afresh()), data)


def check_room(data: Dataset, min_count: int, max_length: int, resources: Resources) -> None:
    """Eclat refuses too many sets at once, where a level-wise search first fills the memory."""
    if min_count <= data.total:
        _query(data, data.counts > 0, min_count, 1, max_length).whole(resources.afresh())


def _query(data: Dataset, items: Flags, min_count: int, shortest: int, longest: int) -> _AllSets:
    return _AllSets(
        data=data,
        min_count=min_count,
        min_length=shortest,
        max_length=longest,
        included=np.zeros_like(items),
        usable=items,
    )


def _longer_levels(found: Itemsets, data: Dataset) -> list[Level]:
    """From pairs on, in the data's codes."""
    code_of, lengths = recode(found.origin.names, data.names), lengths_of(found.sets)
    levels = []
    for length in range(2, int(lengths.max(initial=0)) + 1):
        rows = np.flatnonzero(lengths == length)
        sets = take_rows(found.sets, rows).items.reshape(-1, length)
        levels.append(Level.exact(recoded(sets, code_of), found.counts[rows]))
    return levels
