"""What to try instead, when a result is too large or empty. Every threshold named was tried."""

import math
import time
from collections.abc import Callable, Mapping, Sized
from typing import TypeVar

from basketry.common.errors import TooManyResults, series, spell
from basketry.common.memory import Budget
from basketry.common.notes import Call, Note
from basketry.mining.framework.resources import OutOfTime, Resources

Outcome = TypeVar("Outcome")

_SECONDS = 1.0
_TRIAL_BYTES = 200_000_000
"""Trials stay this small, so that they are quick, and so is the result that they recommend."""


def or_try(options: Mapping[str, object]) -> str:
    """A sentence to append that offers each of the options, if there are any."""
    ways = [spell(**{name: value}) for name, value in options.items()]
    return f" Or try {series(ways, 'or')}." if ways else ""


def fitting_count(
    answer_at: Callable[[int], Callable[[Resources], Sized]], low: int, high: int, given: Resources
) -> tuple[int, int]:
    """A least count at which the answer fits, and its rows. Bisects from one that is too `low`."""

    def rows_at(count: int, seconds: float) -> int | None:
        budget = Budget(min(given.budget.limit, _TRIAL_BYTES))
        found = _trial(answer_at(count), given.threads, budget, seconds)
        return None if found is None else len(found)

    started = time.monotonic()
    if (rows := rows_at(high, math.inf)) is None:
        return high + 1, 0
    # That trial did little but read the data, so it shows how long any must take.
    patience = _SECONDS + 5 * (time.monotonic() - started)
    deadline = time.monotonic() + 2 * patience
    while high > low + 1 and (rows == 0 or (high > 1.1 * low and time.monotonic() < deadline)):
        middle = max(math.isqrt(low * high), low + 1)
        if (found := rows_at(middle, patience)) is None:
            low = middle
        else:
            high, rows = middle, found
    return high, rows


def quickly(answer: Callable[[Resources], Outcome], given: Resources) -> Outcome | None:
    """The answer, unless it is too large or too slow to be worth a hint."""
    return _trial(answer, given.threads, Budget(), _SECONDS)


def _trial(
    answer: Callable[[Resources], Outcome], threads: int, budget: Budget, seconds: float
) -> Outcome | None:
    try:
        return answer(Resources(threads, budget, deadline=time.monotonic() + seconds))
    except (TooManyResults, OutOfTime):
        return None


def best_support(count: int, total: int) -> Note:
    fact = f"the best support is {count:,}/{total:,} ({count / total:.3g}), so $it gives something"
    return Note(fact, it=as_threshold(count, total))


def as_threshold(count: int, total: int) -> Note:
    return Note(
        "$count ($share)", count=Call(min_count=count), share=Call(min_support=_share(count, total))
    )


def _share(count: int, total: int) -> float:
    """The shortest decimal that means `count` as a threshold."""
    for places in range(1, 18):
        share = count * 10**places // total / 10**places
        if share > (count - 1) / total:
            return float(share)
    return count / total


def gives_something(**options: object) -> Note:
    return Note("$these gives something", these=Call(options))


def round_down(value: float) -> float:
    """Three significant digits that are still met."""
    scale = 10 ** max(2 - math.floor(math.log10(value)), 0)
    return float(math.floor(value * scale) / scale)
