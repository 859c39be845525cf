"""Growing a class rule: the rows that meet a condition, and the condition that gains most."""

import math
from typing import NamedTuple

from basketry.kernels.arrays import Floats, Offsets, RowIds, Rows
from basketry.kernels.jit.compiling import inlined, kernel


class Conditions(NamedTuple):
    """A row meets condition c if it holds an item in starts[c]:stops[c] other than barred[c].

    Those items belong to one column, so a row holds at most one of them. A run of a number's
    ranges makes a threshold, and a barred category a negation; -1 bars nothing.
    """

    starts: RowIds
    stops: RowIds
    barred: RowIds
    columns: Offsets
    """Where each column's conditions start, and where the last one's end."""


class Tallies(NamedTuple):
    """What `tally` gives for the rows of a rule's class, and for its other rows."""

    positive: Floats
    negative: Floats
    positive_total: float
    negative_total: float


class Best(NamedTuple):
    """For each column, its best condition and that one's gain."""

    conditions: RowIds
    gains: Floats


@kernel
def keep_meeting(
    rows: Rows, conditions: Conditions, condition: int, among: RowIds, kept: RowIds
) -> int:
    """Copy the rows that meet the condition to `kept`, and count them. A row's items ascend."""
    start, stop = conditions.starts[condition], conditions.stops[condition]
    barred, count = conditions.barred[condition], 0
    for row in among:
        item = _first_from(rows, row, start)
        kept[count] = row
        count += start <= item < stop and item != barred
    return count


@inlined
def _first_from(rows: Rows, row: int, least: int) -> int:
    """The row's lowest item that is at least `least`, or -1."""
    low, end = rows.offsets[row], rows.offsets[row + 1]
    size = end - low
    while size:  # A binary search with no branch to mispredict.
        half = size >> 1
        low += (size - half) * (rows.items[low + half] < least)
        size = half
    return rows.items[low] if low < end else -1


@kernel
def tally(rows: Rows, among: RowIds, weights: Floats, below: Floats) -> None:
    """Sum in below[i], which starts at 0, the row's weight for each item under i that it holds."""
    for row in among:
        weight = weights[row]
        for item in rows.items[rows.offsets[row] : rows.offsets[row + 1]]:
            below[item + 1] += weight
    for item in range(1, len(below)):
        below[item] += below[item - 1]


@inlined
def _weight_meeting(conditions: Conditions, condition: int, below: Floats) -> float:
    weight = below[conditions.stops[condition]] - below[conditions.starts[condition]]
    barred = conditions.barred[condition]
    return float(weight if barred < 0 else weight - (below[barred + 1] - below[barred]))


@kernel
def best_by_foil_gain(conditions: Conditions, tallies: Tallies, least: float, best: Best) -> None:
    """FOIL's gain is the positive weight that is kept, times the log of its rise in precision.

    A condition must keep a positive weight of `least`, shed a negative row and lose no precision.
    A column with no such condition gets a gain of -1.
    """
    precision = tallies.positive_total / (tallies.positive_total + tallies.negative_total)
    for column in range(len(best.gains)):
        most, first, last = -1.0, 0, 0
        for condition in range(conditions.columns[column], conditions.columns[column + 1]):
            positive = _weight_meeting(conditions, condition, tallies.positive)
            negative = _weight_meeting(conditions, condition, tallies.negative)
            if positive < least or negative == tallies.negative_total:
                continue
            rise = positive / (positive + negative) / precision
            if rise < 1 or positive * (rise - 1) < most:  # As log(x) <= x - 1, it cannot win.
                continue
            gain = positive * math.log(rise)
            if gain > most:
                most, first, last = gain, condition, condition
            elif gain == most and condition == last + 1:
                last = condition
        # Thresholds tie where no row lies between them, and the middle one has the widest margin.
        best.conditions[column], best.gains[column] = (first + last) >> 1, most
