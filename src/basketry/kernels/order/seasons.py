"""When two things sold, as rates by period and by whether an event is its customer's first."""

import math
from typing import NamedTuple

from basketry.kernels.arrays import Floats, ItemCodes
from basketry.kernels.jit.compiling import step


class Calendar(NamedTuple):
    """An event's cell is twice its period, plus 1 for a customer's first event."""

    cell_of: ItemCodes
    sizes: Floats
    """The events in each cell. It is empty if the calendar is to be ignored."""
    rounds: int
    """Of fitting periods and first events in turn. With 1, first events are like any other."""


@step
def fit_rates(calendar: Calendar, sales: Floats, sums: Floats, rates: Floats) -> None:
    """Each cell's rate is its period's, times one factor for all first events."""
    sizes, periods, factor = calendar.sizes, len(calendar.sizes) // 2, 1.0
    for _ in range(calendar.rounds):
        for period in range(periods):
            later, first = 2 * period, 2 * period + 1
            sums[0, period + 1] = sums[0, period] + sales[later] + sales[first]
            sums[1, period + 1] = sums[1, period] + sizes[later] + factor * sizes[first]
        smooth(sums[0], sums[1], rates)
        sold_first = sold_later = due_first = due_later = 0.5
        for later in range(0, len(sizes), 2):
            rates[later + 1] = factor * rates[later]
            sold_later += sales[later]
            sold_first += sales[later + 1]
            due_later += rates[later] * sizes[later]
            due_first += rates[later + 1] * sizes[later + 1]
        factor *= sold_first / due_first * due_later / sold_later


@step
def smooth(sold: Floats, events: Floats, rates: Floats) -> None:
    """From running totals, each period's rate over the nearest sales on either side.

    The stretch is short where sales are dense, and never passes the first or the last sale, so a
    launch stays sharp. It grows as the root of all sales, which balances blur against noise.
    """
    total = sold[-1]
    reach, start, stop = max(math.sqrt(total) / 3, 3.0), 0, 0
    for period in range(len(sold) - 1):
        rates[2 * period] = 0.0
        if sold[period + 1] > 0 and sold[period] < total:
            middle = (sold[period] + sold[period + 1]) / 2
            while start < period and sold[start + 1] <= max(middle - reach, 0.0):
                start += 1
            while stop <= period or sold[stop] < min(middle + reach, total):
                stop += 1
            rates[2 * period] = (sold[stop] - sold[start]) / (events[stop] - events[start])
