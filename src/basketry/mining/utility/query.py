"""A call to the utility miner with its options checked, and its amounts as integers."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from basketry.common.errors import InputError, option, spell
from basketry.common.limits import NEVER
from basketry.common.threads import spans
from basketry.data import Transactions
from basketry.data.disk.scanned import Scanned
from basketry.data.rows import join_rows, lengths_of, offsets_of, slice_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Rows
from basketry.kernels.efim.root import Root
from basketry.kernels.efim.search import Goal
from basketry.mining import options
from basketry.mining.eclat.on_disk import timed
from basketry.mining.eclat.plan import Scope
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.utility.search import ROWS_AT_A_TIME, UtilitySearch, size_of
from basketry.mining.utility.shards import search_in_shards
from basketry.results import Itemsets

_DIGITS = 14  # Of the largest amount. What a float holds beyond them is rounding noise.
_LOT, _WORK = 1 << 16, 5_000_000


@dataclass(frozen=True, eq=False)
class UtilityQuery:
    data: Transactions | Scanned
    per_unit: Floats | None
    """Each item's value, where it replaces the price."""
    min_utility: float
    top: int | None
    min_count: int
    max_length: int

    def answer(self, resources: Resources) -> Itemsets:
        data = self.data
        sums = np.array([self._largest_and_total(chunk) for chunk in self._chunks(resources)])
        scale = _scale(sums[:, 0].max(), sums[:, 1].sum())
        floor = math.ceil(min(self.min_utility * scale * (1 - 10 ** (1 - _DIGITS)), 2.0**62))
        reach = np.zeros(len(data.names))
        for chunk in self._chunks(resources):
            values, owners, weights = self._values(chunk, scale)
            totals = np.bincount(owners, values, len(chunk))
            if self.top is None and self.max_length == NEVER:
                resources.budget.check(self._least_size(values, owners, totals - floor, weights))
            reach += np.bincount(chunk.rows.items, totals[owners], len(reach))

        # EFIM's order: items in the least valuable transactions first, so their subtrees die early.
        scope = Scope.of(data, data.counts >= self.min_count)
        by_rank = np.argsort(reach[scope.codes], kind="stable").astype(np.int32)
        rank_of, items = np.full(len(data.names), -1, np.int32), len(by_rank)
        rank_of[scope.codes[by_rank]] = np.arange(items)
        ranked = (self._ranked(chunk, scale, rank_of) for chunk in self._chunks(resources))

        goal = Goal(floor, self.min_count, self.max_length, min(self.top or _LOT, _LOT), _WORK)
        search = UtilitySearch(goal, self.top, resources)
        if isinstance(data, Scanned):
            search_in_shards(search, ranked, reach[scope.codes[by_rank]], data, resources)
        else:
            search.run(_joined(ranked), items, range(items))
        found = search.result()
        sets = _ascending(Rows(found.sets.offsets, by_rank[found.sets.items]), items)
        return Itemsets(scope.origin, sets, found.counts, {"utility": found.utilities / scale})

    def _chunks(self, resources: Resources) -> Iterator[Transactions]:
        data = self.data
        return timed(data.chunks() if isinstance(data, Scanned) else _slices(data), resources)

    def _amounts(self, chunk: Transactions) -> Floats:
        """What each entry brings in, in one transaction."""
        if self.per_unit is not None:
            return self.per_unit[chunk.rows.items] * chunk.amounts.get("quantity", 1)
        amounts = chunk.amounts.get("revenue", chunk.amounts.get("quantity"))
        if amounts is None:
            raise InputError(
                f"Utility needs values: read order lines with {option('quantity')} and "
                f"{option('price')}, or give {option('item_weights')}."
            )
        return amounts

    def _largest_and_total(self, chunk: Transactions) -> tuple[float, float]:
        amounts = self._amounts(chunk)
        return amounts.max(initial=0), float(
            amounts @ _weights(chunk).repeat(lengths_of(chunk.rows))
        )

    def _values(self, chunk: Transactions, scale: float) -> tuple[Counts, Counts, Counts]:
        """Each entry's utility as an integer, each entry's row, and each row's weight."""
        owners, weights = np.arange(len(chunk)).repeat(lengths_of(chunk.rows)), _weights(chunk)
        return (
            np.rint(self._amounts(chunk) * scale).astype(np.int64) * weights[owners],
            owners,
            weights,
        )

    def _ranked(self, chunk: Transactions, scale: float, rank_of: ItemCodes) -> Root:
        (values, owners, weights), ranks = self._values(chunk, scale), rank_of[chunk.rows.items]
        kept = np.flatnonzero(ranks >= 0)
        kept = kept[np.argsort(owners[kept] * len(rank_of) + ranks[kept])]
        rows = Rows(offsets_of(np.bincount(owners[kept], minlength=len(chunk))), ranks[kept])
        return Root(rows, values[kept], weights)

    def _least_size(self, values: Counts, owners: Counts, slack: Floats, weights: Counts) -> float:
        """A transaction that passes the floor without k of its items yields 2^k sets alone."""
        spare = (values < slack[owners] / 64) & (weights[owners] >= self.min_count)
        most = min(int(np.bincount(owners[spare]).max(initial=0)), 64)
        return size_of(2.0**most - 1, 2.0**most * most / 2)

    def chief_supplier(
        self, best: Itemsets, least: float, resources: Resources
    ) -> tuple[float, int]:
        """The greatest share of the sets' utility that one transaction supplies, and its length.

        A share under `least` may be missed.
        """
        codes = recode(best.origin.names, self.data.names)[best.sets.items]
        uses, starts = np.bincount(codes, minlength=len(self.data.names)), best.sets.offsets[:-1]
        total, chief = float(best["utility"].sum()), (0.0, 0)
        for chunk in self._chunks(resources):
            (offsets, items), amounts = chunk.rows, self._amounts(chunk)
            # What each would supply if it held every set. That leaves few to look at.
            owners = np.arange(len(chunk)).repeat(lengths_of(chunk.rows))
            bounds = np.bincount(owners, amounts * uses[items], len(chunk))
            for row in np.flatnonzero((bounds > 0) & (bounds >= least * total)):
                entries = slice(offsets[row], offsets[row + 1])
                amount_of = np.full(len(uses), np.nan)  # A set that lacks an item sums to NaN.
                amount_of[items[entries]] = amounts[entries]
                supplied = float(np.nansum(np.add.reduceat(amount_of[codes], starts)))
                chief = max(chief, (supplied / total, len(items[entries])))
        return chief

    def what_fits(self, resources: Resources) -> str:
        ways = {"top": 100, "max_length": 3, "min_count": 2}
        helps = ((self.top or NEVER) > 100, self.max_length > 3, self.min_count < 2)
        others = advice.or_try(dict(compress(ways.items(), helps)))
        longest = min(
            self.max_length, max(lengths_of(one.rows).max() for one in self._chunks(resources))
        )
        top = int(min(options.DEFAULT_TOP, resources.budget.limit / size_of(2, 2 * longest)))
        best = self._quickly(resources, top=top + 1)
        fitting = [] if best is None else best["utility"][best["utility"] > best["utility"][-1]]
        if not len(fitting):
            return f"Raise {option('min_utility')}.{others}"
        threshold = spell(min_utility=float(fitting[-1]))
        return f"{threshold} fits, with {len(fitting):,} rows.{others}"

    def why_empty(self, resources: Resources) -> str:
        if not (self.data.counts >= self.min_count).any():
            most = int(self.data.counts.max(initial=0))
            return f"No item is frequent enough: {spell(min_count=most)} gives something."
        best = self._quickly(resources, min_utility=0.0, top=1) or replace(
            self, min_utility=0.0, top=1, max_length=1
        ).answer(Resources(resources.threads))
        threshold = spell(min_utility=float(best["utility"][0]))
        return f"No set brings in that much: {threshold} gives something."

    def _quickly(self, resources: Resources, **changes: Any) -> Itemsets | None:
        return advice.quickly(replace(self, **changes).answer, resources)


def _slices(data: Transactions) -> Iterator[Transactions]:
    """Small enough for their working arrays to stay in the processor's cache."""
    # Each slice costs a pass over the names too, so very many of those call for larger slices.
    for start, stop in spans(len(data), max(ROWS_AT_A_TIME, len(data.names) // 4)):
        entries = slice(data.rows.offsets[start], data.rows.offsets[stop])
        yield Transactions(
            slice_rows(data.rows, start, stop),
            data.names,
            None if data.weights is None else data.weights[start:stop],
            amounts={name: each[entries] for name, each in data.amounts.items()},
        )


def _joined(parts: Iterable[Root]) -> Root:
    rows, values, weights = zip(*parts, strict=True)
    return Root(join_rows(rows), np.concatenate(values), np.concatenate(weights))


def _weights(data: Transactions) -> Counts:
    return np.ones(len(data), np.int64) if data.weights is None else data.weights


def _scale(largest: float, total: float) -> float:
    """A power of ten that turns amounts into integers, so that 0.1 + 0.2 meets 0.3."""
    if not total < 1e290:
        raise InputError("The amounts are too large to add up.")
    if total < 1e-290:
        return 1.0
    return 10.0 ** math.floor(min(_DIGITS - math.log10(largest), 18 - math.log10(total)))


def _ascending(sets: Rows, items: int) -> Rows:
    keys = (np.arange(len(sets.offsets) - 1) * items).repeat(lengths_of(sets))
    keys += sets.items
    keys.sort()
    keys %= max(items, 1)
    return Rows(sets.offsets, keys.astype(np.int32))
