"""Where numbers go on an axis."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from basketry.kernels.arrays import Floats
from basketry.plot.parts.text import number

_MOST_TICKS = 7
_TINY = 1e-300  # P-values go lower, where a float has too few digits for ticks.
_SKEWED = 0.15  # A logarithmic axis is for values whose median is this near their low end.


class Scale(NamedTuple):
    """The range of a column's finite values, with round numbers inside it."""

    low: float
    high: float
    logarithmic: bool
    ticks: dict[float, str]

    def shares(self, values: ArrayLike) -> Floats:
        """Each value's place from 0 to 1. Infinities go to the ends."""
        warp: Any = np.log if self.logarithmic else np.asarray
        start, stop = warp(self.low), warp(self.high)
        places = (warp(np.clip(values, self.low, self.high)) - start) / (stop - start)
        return np.asarray(places, np.float64)


def scale_of(column: str, values: NDArray[Any]) -> Scale:
    finite = values[np.isfinite(values)]
    low, middle, high = np.quantile(finite, [0, 0.5, 1]).tolist() if len(finite) else (0, 0, 1)
    if math.isclose(low, high, rel_tol=1e-4, abs_tol=_TINY):
        low, high = sorted((0, high if abs(high) > _TINY else 1))
    logarithmic = 0 < 8 * low < high and middle - low < _SKEWED * (high - low)
    whole = values.dtype.kind == "i" or column == "length"
    ticks = _powers(low, high) if logarithmic else _steps(low, high, whole)
    return Scale(low, high, logarithmic, {tick: round_number(column, tick) for tick in ticks})


def spread(column: str, values: NDArray[Any]) -> NDArray[Any]:
    """Values for an axis. Lengths are shaken a little, or their dots would lie in a few lines."""
    if column != "length":
        return values
    return np.asarray(values + np.random.default_rng(0).uniform(-0.3, 0.3, len(values)))


def round_number(column: str, value: float) -> str:
    """A value with few digits, shown with no more than those."""
    if number(column, value).endswith("%"):
        return f"{100 * value:g}%"
    return f"{value:,.0f}" if abs(value) >= 1e5 else f"{value:,g}"


def _steps(low: float, high: float, whole: bool) -> list[float]:
    least = max((high - low) / (_MOST_TICKS - 1), whole)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [times * step for times in range(first, last + 1)]


def _powers(low: float, high: float) -> list[float]:
    exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    digits = (1, 2, 5) if high < 200 * low else (1,)
    ticks = [digit * 10.0**exponent for exponent in exponents for digit in digits]
    ticks = [tick for tick in ticks if low <= tick <= high]
    return ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]
