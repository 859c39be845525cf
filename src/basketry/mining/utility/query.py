"""High-utility sets. Amounts are summed as integers, so that thresholds and ties are exact."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, counted, option, spell
from basketry.common.limits import NEVER
from basketry.common.notes import Call, Note
from basketry.common.threads import spans
from basketry.data import Transactions
from basketry.data.disk.chunk_store import stacked
from basketry.data.disk.scanned import Scanned
from basketry.data.rows import lengths_of, offsets_of, slice_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Rows
from basketry.kernels.efim.search import Goal
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.utility.search import ROWS_AT_A_TIME, UtilitySearch, size_of
from basketry.mining.utility.shards import search_on_disk
from basketry.options.mining import DEFAULT_TOP
from basketry.results import Itemsets
from basketry.results.display.preview import percent

_DIGITS = 14  # Of the largest amount. What a float holds beyond them is rounding noise.
_LARGE_SHARE = 0.25
_OUTSIZE = 5  # Times the mean.
_LOT, _WORK = 1 << 16, 5_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class UtilityQuery(Query[Itemsets]):
    min_count: int
    per_unit: Floats | None
    """Each item's value, where it replaces the price."""
    min_utility: float

    def whole(self, resources: Resources) -> Itemsets:
        data = self.data
        sums = np.array([self._largest_and_total(chunk) for chunk in self._chunks(resources)])
        scale = _scale(sums[:, 0].max(), sums[:, 1].sum())
        floor = math.ceil(min(self.min_utility * scale * (1 - 10 ** (1 - _DIGITS)), 2.0**62))
        weighted = np.zeros(len(data.names))  # Each item's transaction-weighted utility.
        for chunk in self._chunks(resources):
            values, owners, weights = self._values(chunk, scale)
            totals = np.bincount(owners, values, len(chunk))
            if self.top is None and self.max_length == NEVER:
                resources.budget.check(self._least_size(values, owners, totals - floor, weights))
            weighted += np.bincount(chunk.rows.items, totals[owners], len(weighted))

        # EFIM's order: items in the least valuable transactions first, so their subtrees die early.
        scope = Scope.of(data, data.counts >= self.min_count)
        by_rank = np.argsort(weighted[scope.codes], kind="stable").astype(np.int32)
        rank_of, items = np.full(len(data.names), -1, np.int32), len(by_rank)
        rank_of[scope.codes[by_rank]] = np.arange(items)
        ranked = (self._ranked(chunk, scale, rank_of, items) for chunk in self._chunks(resources))

        goal = Goal(floor, self.min_count, self.max_length, min(self.top or _LOT, _LOT), _WORK)
        search = UtilitySearch(goal, self.top, scope.origin, resources)
        if isinstance(data, Scanned):
            search_on_disk(search, ranked, weighted[scope.codes[by_rank]], data)
        else:
            search.run(stacked(list(ranked)), range(items))
        found = search.result()
        sets = _ascending(Rows(found.sets.offsets, by_rank[found.sets.items]), items)
        return Itemsets(scope.origin, sets, found.counts, {"utility": found["utility"] / scale})

    def _chunks(self, resources: Resources) -> Iterator[Transactions]:
        return resources.timed(part for chunk in self.data.chunks() for part in _slices(chunk))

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
        weights = chunk.row_weights.repeat(lengths_of(chunk.rows))
        return amounts.max(initial=0), float(amounts @ weights)

    def _values(self, chunk: Transactions, scale: float) -> tuple[Counts, Counts, Counts]:
        """Each entry's utility as an integer, each entry's row, and each row's weight."""
        owners, weights = np.arange(len(chunk)).repeat(lengths_of(chunk.rows)), chunk.row_weights
        values = np.rint(self._amounts(chunk) * scale).astype(np.int64)
        return values * weights[owners], owners, weights

    def _ranked(
        self, chunk: Transactions, scale: float, rank_of: ItemCodes, items: int
    ) -> Transactions:
        (values, owners, weights), ranks = self._values(chunk, scale), rank_of[chunk.rows.items]
        kept = np.flatnonzero(ranks >= 0)
        kept = kept[np.argsort(owners[kept] * len(rank_of) + ranks[kept])]
        rows = Rows(offsets_of(np.bincount(owners[kept], minlength=len(chunk))), ranks[kept])
        return Transactions(rows, pa.nulls(items), weights, amounts={"utility": values[kept]})

    def _least_size(self, values: Counts, owners: Counts, slack: Floats, weights: Counts) -> float:
        """A transaction that passes the floor without k of its items yields 2^k sets alone."""
        spare = (values < slack[owners] / 64) & (weights[owners] >= self.min_count)
        most = min(int(np.bincount(owners[spare]).max(initial=0)), 64)
        return size_of(2.0**most - 1, 2.0**most * most / 2)

    def remarks_on(self, result: Itemsets, resources: Resources) -> list[str]:
        """A warning, if the best sets owe their places to one-off or outsize orders."""
        if len(best := result.head(100)) < 20:
            return []
        if (once := int((best.counts == 1).sum())) > len(best) / 2:
            fact = f"{once} of the best {len(best)} sets were bought only once."
            return [Note(fact, "$twice leaves those out.", twice=Call(min_count=2))]
        # Among a few transactions, each is bound to supply much.
        least = max(_LARGE_SHARE, _OUTSIZE / self.data.total)
        share, length = self._chief_supplier(best, least, resources)
        fact = (
            f"One transaction of {counted(length, 'item')} supplies {percent(share)} of the value "
            f"of the best {len(best)} sets."
        )
        is_outsize = length >= _OUTSIZE * self.data.counts.sum() / self.data.total
        way_out = "Reading with $limit leaves it out." if is_outsize else ""
        return [Note(fact, way_out, limit=Call(max_basket_size=length - 1))] * (share >= least)

    def _chief_supplier(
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

    def ways_out(self) -> dict[str, object]:
        fewer = {"top": 100} if (self.top or NEVER) > 100 else {}
        return super().ways_out() | fewer | ({"min_count": 2} if self.min_count < 2 else {})

    def what_fits(self, resources: Resources) -> tuple[str, None]:
        longest = max(lengths_of(chunk.rows).max() for chunk in self._chunks(resources))
        room = resources.budget.limit / size_of(2, 2 * min(self.max_length, longest))
        best = advice.quickly(replace(self, top=int(min(DEFAULT_TOP, room)) + 1).whole, resources)
        fitting = [] if best is None else best["utility"][best["utility"] > best["utility"][-1]]
        way = f"Raise {option('min_utility')}."
        if len(fitting):
            way = f"{spell(min_utility=float(fitting[-1]))} fits, with {len(fitting):,} rows."
        return way + advice.or_try(self.ways_out()), None

    def why_empty(self, resources: Resources) -> str:
        if (most := int(self.data.counts.max(initial=0))) < self.min_count:
            return Note(
                "No item is frequent enough: $hint.", hint=advice.gives_something(min_count=most)
            )
        single = replace(self, min_utility=0.0, top=1, max_length=1)
        best = self.best(resources, min_utility=0.0) or single.whole(Resources(resources.threads))
        hint = advice.gives_something(min_utility=float(best["utility"][0]))
        return Note("No set brings in that much: $hint.", hint=hint)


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
