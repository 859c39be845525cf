"""The query for high-utility sets."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from basketry.common.errors import option, spell
from basketry.common.limits import NEVER
from basketry.common.notes import Note
from basketry.data.disk.chunk_store import stacked
from basketry.data.disk.scanned import Scanned
from basketry.data.rows import lengths_of
from basketry.data.selection import sorted_rows
from basketry.kernels.arrays import Counts, Floats
from basketry.kernels.efim.search import Goal
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.framework.thresholds import names_of
from basketry.mining.utility import remarks
from basketry.mining.utility.amounts import Amounts, floor_of
from basketry.mining.utility.conditions import LOOSEST, Conditions, why_none
from basketry.mining.utility.redundancy import utility_lists
from basketry.mining.utility.search import UtilitySearch, size_of
from basketry.mining.utility.shards import search_on_disk
from basketry.options.mining import DEFAULT_TOP
from basketry.results import Itemsets

_LOT, _WORK = 1 << 16, 5_000_000


class _ItemTotals(NamedTuple):
    rows: Counts
    utility: Counts
    weighted: Floats
    """Transaction-weighted utility."""


@dataclass(frozen=True, eq=False, kw_only=True)
class UtilityQuery(Query[Itemsets]):
    min_count: int
    amounts: Amounts
    min_utility: float
    redundant: bool
    """Whether a set may be worth no more than one of its subsets."""

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.min_length, self.redundant, self.min_count, self.min_utility)

    def whole(self, resources: Resources) -> Itemsets:
        data, scale = self.data, self.amounts.scale(resources)
        goal = self._goal(scale)
        totals = self._item_totals(scale, goal.floor, resources)
        scope = Scope.of(data, (self.usable & (data.counts >= self.min_count)) | self.included)
        # EFIM puts the items of the least valuable transactions first, so their subtrees die early.
        # Where subsets must be beaten, the most valuable item sets the highest bar, so it leads.
        order = totals.weighted if self.redundant else -totals.utility
        by_rank = np.lexsort((order[scope.codes], ~self.included[scope.codes])).astype(np.int32)
        codes = scope.codes[by_rank]

        firsts = range(1 if goal.included else len(codes))
        ranked, lists = partial(self.amounts.ranked, codes, scale, resources), None
        if not self.redundant:
            folder = data.spool.folder if isinstance(data, Scanned) else None
            lists = utility_lists(ranked(), totals.rows[codes], totals.utility[codes], folder)
        search = UtilitySearch(goal, self.top, lists, scope.origin, resources)
        if isinstance(data, Scanned):
            search_on_disk(search, ranked(), firsts, totals.weighted[codes], data)
        else:
            search.run(stacked(list(ranked())), firsts)
        found = search.result()
        sets = sorted_rows(found.sets, by_rank)
        return Itemsets(scope.origin, sets, found.counts, {"utility": found["utility"] / scale})

    def _goal(self, scale: float) -> Goal:
        included = int(self.included.sum())
        return Goal(
            floor=floor_of(self.min_utility, scale),
            min_count=self.min_count,
            min_length=max(self.min_length, included),
            max_length=self.max_length,
            included=included,
            redundant=self.redundant,
            batch=min(self.top or _LOT, _LOT),
            work=_WORK,
        )

    def _item_totals(self, scale: float, floor: int, resources: Resources) -> _ItemTotals:
        """The same pass refuses a result that one transaction would make too large."""
        size = len(self.data.names)
        totals = _ItemTotals(np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size))
        is_limited = self.top or self.max_length < NEVER or self.min_length > 1
        takes_all = self.redundant and not (is_limited or self.included.any())
        for chunk in self.amounts.chunks(resources):
            (values, owners), items = self.amounts.utilities(chunk, scale), chunk.rows.items
            is_usable = self.usable[items]
            worth = np.bincount(owners, values * is_usable, len(chunk)).astype(float)
            if takes_all:
                kept = is_usable & (chunk.row_weights[owners] >= self.min_count)
                resources.budget.check(_least_size(values[kept], owners[kept], worth - floor))
            np.add.at(totals.rows, items, 1)
            np.add.at(totals.utility, items, values)
            np.add.at(totals.weighted, items, worth[owners])
        return totals

    def settings(self) -> dict[str, object]:
        return super().settings() | {"redundant": self.redundant}

    def remarks_on(self, result: Itemsets, resources: Resources) -> list[str]:
        notes = remarks.bulk_orders(result, self.amounts, resources)
        if self.redundant:  # Then variations are what was asked for.
            return notes
        named = names_of(self.data, self.included), names_of(self.data, ~self.usable)
        return remarks.variations(result, *named) + notes

    def ways_out(self) -> dict[str, object]:
        fewer = {"top": 100} if (self.top or NEVER) > 100 else {}
        return super().ways_out() | fewer | ({"min_count": 2} if self.min_count < 2 else {})

    def what_fits(self, resources: Resources) -> tuple[str, None]:
        longest = max(lengths_of(chunk.rows).max() for chunk in self.amounts.chunks(resources))
        room = resources.budget.limit / size_of(2, 2 * min(self.max_length, longest))
        best = advice.quickly(replace(self, top=int(min(DEFAULT_TOP, room)) + 1).whole, resources)
        fitting = [] if best is None else best["utility"][best["utility"] > best["utility"][-1]]
        way = f"Raise {option('min_utility')}."
        if len(fitting):
            way = f"{spell(min_utility=float(fitting[-1]))} fits, with {len(fitting):,} rows."
        return way + advice.or_try(self.ways_out()), None

    def why_empty(self, resources: Resources) -> str:
        if not self.data.counts[self.usable].any():
            return Note("There are no items to mine.", "Name fewer in $exclude.")
        # This search does little but read the data, so it needs no time limit.
        shortest = max(int(self.included.sum()), 1)
        loosest = replace(self, top=1, max_length=shortest, **LOOSEST._asdict())
        if not (any_set := loosest.whole(Resources(resources.threads))):
            return Note("No transaction holds all the items in $include.", "Name fewer.")
        return why_none(self.conditions, any_set, partial(self._best_under, resources))

    def _best_under(self, resources: Resources, conditions: Conditions) -> Itemsets | None:
        """The best set, if any. None means that the search was too slow."""
        trial = partial(advice.quickly, replace(self, top=1, **conditions._asdict()).whole)
        # A second try, since the first may have spent its time compiling.
        return trial(resources) if (best := trial(resources)) is None else best


def _least_size(values: Counts, owners: Counts, slack: Floats) -> float:
    """A transaction that passes the floor without k of its items yields 2^k sets alone."""
    most = min(int(np.bincount(owners[values < slack[owners] / 64]).max(initial=0)), 64)
    return size_of(2.0**most - 1, 2.0**most * most / 2)
