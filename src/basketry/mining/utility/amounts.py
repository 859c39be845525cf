"""What items bring in. Amounts are summed as integers, so that thresholds and ties are exact."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.threads import spans
from basketry.data import Dataset, Transactions
from basketry.data.rows import lengths_of, offsets_of, slice_rows
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Rows
from basketry.mining.framework.resources import Resources
from basketry.mining.utility.search import ROWS_AT_A_TIME

_DIGITS = 14  # Of the largest amount. What a float holds beyond them is rounding noise.


@dataclass(frozen=True, eq=False)
class Amounts:
    data: Dataset
    per_unit: Floats | None
    """Each item's value, where it replaces the price."""

    def chunks(self, resources: Resources) -> Iterator[Transactions]:
        return resources.timed(part for chunk in self.data.chunks() for part in _slices(chunk))

    def of(self, chunk: Transactions) -> Floats:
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

    def scale(self, resources: Resources) -> float:
        """A power of ten that turns amounts into integers, so that 0.1 + 0.2 meets 0.3."""
        largest = total = 0.0
        for chunk in self.chunks(resources):
            amounts = self.of(chunk)
            largest = max(largest, amounts.max(initial=0))
            total += float(amounts @ chunk.row_weights.repeat(lengths_of(chunk.rows)))
        if not total < 1e290:
            raise InputError("The amounts are too large to add up.")
        if total < 1e-290:
            return 1.0
        return 10.0 ** math.floor(min(_DIGITS - math.log10(largest), 18 - math.log10(total)))

    def utilities(self, chunk: Transactions, scale: float) -> tuple[Counts, Counts]:
        """Each entry's utility as an integer, and its row."""
        owners = owners_of(chunk)
        values = np.rint(self.of(chunk) * scale).astype(np.int64)
        return values * chunk.row_weights[owners], owners

    def ranked(
        self, codes: ItemCodes, scale: float, resources: Resources
    ) -> Iterator[Transactions]:
        """The rows, as ascending places in `codes`, with their `utility`."""
        rank_of, names = np.full(len(self.data.names), -1, np.int32), pa.nulls(len(codes))
        rank_of[codes] = np.arange(len(codes))
        for chunk in self.chunks(resources):
            (values, owners), ranks = self.utilities(chunk, scale), rank_of[chunk.rows.items]
            kept = np.flatnonzero(ranks >= 0)
            kept = kept[np.argsort(owners[kept] * len(rank_of) + ranks[kept])]
            rows = Rows(offsets_of(np.bincount(owners[kept], minlength=len(chunk))), ranks[kept])
            yield Transactions(rows, names, chunk.row_weights, amounts={"utility": values[kept]})


def floor_of(min_utility: float, scale: float) -> int:
    """The least integer that meets the threshold, but for rounding."""
    return math.ceil(min(min_utility * scale * (1 - 10 ** (1 - _DIGITS)), 2.0**62))


def owners_of(chunk: Transactions) -> Counts:
    """Each entry's row."""
    return np.arange(len(chunk)).repeat(lengths_of(chunk.rows))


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
