"""What to try instead, when a result is too large or empty. Every threshold named was tried."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from basketry.common.errors import TooManyResults, series, spell
from basketry.common.memory import Budget
from basketry.mining.framework.resources import OutOfTime, Resources

if TYPE_CHECKING:
    from basketry.mining.framework.query import Answer, Query

Outcome = TypeVar("Outcome")

_SECONDS = 1.0
_TRIAL_BYTES = 200_000_000
"""Trials stay this small, so that they are quick, and so is the result that they recommend."""


def too_many(query: "Query[Any]", resources: Resources, refusal: str) -> TooManyResults:
    if query.min_count is None:
        return TooManyResults(f"{refusal} Ask for fewer or shorter results, or set a threshold.")
    count, rows = _fitting_threshold(query, resources, query.min_count)
    if rows == 0:
        advice = f"{spell(min_count=count)} fits, but leaves nothing."
    else:
        advice = f"{as_threshold(count, query)} fits, with {rows:,} rows."
    return TooManyResults(f"{refusal} {advice}{or_try(query.ways_out())}", count)


def or_try(options: Mapping[str, object]) -> str:
    """A sentence to append that offers each of the options, if there are any."""
    ways = [spell(**{name: value}) for name, value in options.items()]
    return f" Or try {series(ways, 'or')}." if ways else ""


def _fitting_threshold(query: "Query[Any]", resources: Resources, low: int) -> tuple[int, int]:
    """Bisect between a count that is too low and that of the commonest item."""
    high, started = int(query.data.counts.max(initial=0)), time.monotonic()
    if (rows := _rows_at(query, resources, high, math.inf)) is None:
        return high + 1, 0
    # That trial did little but read the data, so it shows how long any must take.
    patience = _SECONDS + 5 * (time.monotonic() - started)
    deadline = time.monotonic() + 2 * patience
    while high > low + 1 and (rows == 0 or (high > 1.1 * low and time.monotonic() < deadline)):
        middle = max(math.isqrt(low * high), low + 1)
        if (found := _rows_at(query, resources, middle, patience)) is None:
            low = middle
        else:
            high, rows = middle, found
    return high, rows


def _rows_at(query: "Query[Any]", resources: Resources, count: int, seconds: float) -> int | None:
    budget = Budget(min(resources.budget.limit, _TRIAL_BYTES))
    found = _trial(
        replace(query, min_count=count).whole, Resources(resources.threads, budget), seconds
    )
    return None if found is None else len(found)


def quickly(answer: Callable[[Resources], Outcome], resources: Resources) -> Outcome | None:
    """The answer, unless it is too large or too slow to be worth a hint."""
    return _trial(answer, Resources(resources.threads), _SECONDS)


def _trial(
    answer: Callable[[Resources], Outcome], resources: Resources, seconds: float
) -> Outcome | None:
    try:
        return answer(replace(resources, deadline=time.monotonic() + seconds))
    except (TooManyResults, OutOfTime):
        return None


def best_of(query: "Query[Answer]", resources: Resources, **changes: Any) -> "Answer | None":
    """The one best result of a changed query, if there is one and it is found quickly."""
    return quickly(replace(query, top=1, algorithm="auto", **changes).whole, resources) or None


def best_support(count: int, query: "Query[Any]") -> str:
    total = query.data.total
    return (
        f"the best support is {count:,}/{total:,} ({count / total:.3g}), "
        f"so {as_threshold(count, query)} gives something"
    )


def as_threshold(count: int, query: "Query[Any]") -> str:
    return f"{spell(min_count=count)} ({spell(min_support=_share(count, query.data.total))})"


def _share(count: int, total: int) -> float:
    """The shortest decimal that means `count` as a threshold."""
    for places in range(1, 18):
        share = count * 10**places // total / 10**places
        if share > (count - 1) / total:
            return float(share)
    return count / total


def round_down(value: float) -> float:
    """Three significant digits that are still met."""
    scale = 10 ** max(2 - math.floor(math.log10(value)), 0)
    return float(math.floor(value * scale) / scale)
