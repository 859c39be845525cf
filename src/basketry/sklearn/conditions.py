"""The conditions that a classifier may put on a column: thresholds, categories and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Floats, RowIds
from basketry.kernels.rules.conditions import Conditions
from basketry.sklearn.columns import Categories, Ranges, categories_in, neighbours, numbers_in

_WORTH_NEGATING = 0.05
"""The least share of a category that a rule may exclude. `name!=Ann` would only learn rows."""
_DAY = 86_400


@dataclass(frozen=True)
class Feature:
    """A column whose gaps, if `fit` saw any, are one more item after its values."""

    values: Categories | Ranges
    has_gaps: bool
    conditions: RowIds
    """A row for each, of a start, a stop and a barred item, as in `Conditions`."""

    def __len__(self) -> int:
        return len(self.values) + self.has_gaps

    def items(self, name: str) -> list[str]:
        return [*self.values.items(name), *[f"{name} is missing"] * self.has_gaps]

    def codes(self, values: pd.Series) -> RowIds:
        codes = self.values.codes(values)
        return np.where(values.isna(), len(self.values), codes) if self.has_gaps else codes

    def spelt(self, condition: int, name: str) -> str:
        start, stop, barred = map(int, self.conditions[condition])
        values = self.values
        if start == len(values):
            return self.items(name)[start]
        if barred >= 0 and isinstance(values, Categories):
            return f"{name}!={values.known[barred]}"
        if stop - start == len(values) > 1:
            return f"{name} is known"
        if isinstance(values, Categories):
            return values.items(name)[start]
        if start:
            return f"{name}>{values.spelt(values.cuts[start - 1])}"
        return f"{name}<={values.spelt(values.cuts[stop - 1])}"


def learn_feature(column: pd.Series, bins: int) -> Feature:
    """No label is looked at, so the rows that calibration holds out have had no say in the cuts."""
    values: Categories | Ranges
    if found := numbers_in(column, most_codes=2):
        values = _fine_ranges(*found, bins)
        size = len(values)
        inner = range(1, size)
        conditions = [*((0, at, -1) for at in inner), *((at, size, -1) for at in inner)]
    else:
        values = categories_in(column)
        size = len(values)
        conditions = [(at, at + 1, -1) for at in range(size)]
        if size > 2:
            counts = np.bincount(values.codes(column) + 1)[1:]
            common = np.flatnonzero(counts >= _WORTH_NEGATING * len(column))
            conditions += [(0, size, at) for at in common.tolist()]
    if has_gaps := bool(column.isna().any()):
        conditions += [(size, size + 1, -1), *[(0, size, -1)] * (size > 1)]
    return Feature(values, has_gaps, np.array(conditions, np.int64).reshape(-1, 3))


def conditions_on(features: Sequence[Feature]) -> Conditions:
    """Those of all columns, with the items numbered through."""
    counts = np.array([len(feature.conditions) for feature in features])
    firsts = offsets_of(np.array(list(map(len, features))))[:-1].repeat(counts)
    starts, stops, barred = np.concatenate([feature.conditions for feature in features]).T
    barred = np.where(barred < 0, -1, firsts + barred)
    return Conditions(firsts + starts, firsts + stops, barred, offsets_of(counts))


def _fine_ranges(numbers: Floats, are_moments: bool, bins: int) -> Ranges:
    """Cuts lie closer together towards both ends, where a rare class may be."""
    if len(different := np.unique(numbers)) <= bins:
        low, high = different[:-1], different[1:]
    else:
        low, high = neighbours(numbers, (1 - np.cos(np.pi * np.arange(1, bins) / bins)) / 2)
    if not are_moments:
        return Ranges(_roundest(low, high), are_moments)
    midnight = (low / 2 + high / 2) // _DAY * _DAY
    return Ranges(np.where(midnight >= low, midnight, low), are_moments)


def _roundest(low: Floats, high: Floats) -> Floats:
    """For each pair, a number of few digits near its middle, from `low` and under `high`."""
    middle, cuts = low / 2 + high / 2, low.copy()
    places = np.ceil(-np.log10(np.maximum(high / 2 - low / 2, 1e-300) * 2) - 1e-6).astype(np.int64)
    for at, (centre, digits) in enumerate(zip(middle.tolist(), places.tolist(), strict=True)):
        if low[at] <= (rounded := round(centre, digits) + 0.0) < high[at]:
            cuts[at] = rounded
    return cuts
