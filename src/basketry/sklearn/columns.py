"""The items that one column of a table stands for, learnt once and applied to any later rows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.data.catalogue import Cell
from basketry.kernels.arrays import Floats, RowIds

_MOST_CODES = 16
"""A column of at most this many different whole numbers is taken to hold categories."""
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
_MOMENTS = ("date", "datetime", "datetime64")
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_FLAGS = {"True": "1", "False": "0"}


class Column(Protocol):
    def __len__(self) -> int:
        """The number of items."""

    def items(self, name: str) -> list[str]: ...

    def codes(self, values: pd.Series) -> RowIds:
        """Each value's place among the items, or -1."""


@dataclass(frozen=True)
class Categories:
    known: list[str]

    def __len__(self) -> int:
        return len(self.known)

    def items(self, name: str) -> list[str]:
        return [Cell(name, value).item for value in self.known]

    def codes(self, values: pd.Series) -> RowIds:
        # A gap turns a column of flags into numbers, so each spelling also finds the other.
        code_of = {_FLAGS.get(text, text): code for code, text in enumerate(self.known)}
        code_of |= {text: code for code, text in enumerate(self.known)}
        places, texts = _texts(values)
        codes = [code_of.get(text, code_of.get(_FLAGS.get(text, text), -1)) for text in texts]
        return np.asarray(np.array([*codes, -1], np.int64)[places])


@dataclass(frozen=True)
class Ranges:
    cuts: Floats
    of_moments: bool

    def __len__(self) -> int:
        return len(self.cuts) + 1 if len(self.cuts) else 0

    def spelt(self, cut: float) -> str:
        return _moment(cut) if self.of_moments else f"{cut:.15g}"

    def items(self, name: str) -> list[str]:
        cuts = list(map(self.spelt, self.cuts.tolist()))
        between = [f"{low}<{name}<={high}" for low, high in pairwise(cuts)]
        return [f"{name}<={cuts[0]}", *between, f"{name}>{cuts[-1]}"] if cuts else []

    def codes(self, values: pd.Series) -> RowIds:
        try:
            numbers = _numbers(values, self.of_moments)
        except (TypeError, ValueError) as error:
            held = "dates" if self.of_moments else "numbers"
            raise InputError(f"The column {values.name!r} held {held} in fit: {error}.") from error
        return np.where(
            np.isnan(numbers) | (not len(self.cuts)), -1, self.cuts.searchsorted(numbers)
        )


def learn(values: pd.Series, bins: int) -> Categories | Ranges:
    """Numbers and dates are cut at quantiles."""
    if found := numbers_in(values, _MOST_CODES):
        numbers, are_moments = found
        low, high = neighbours(numbers, np.arange(1, bins) / bins)
        return Ranges(low / 2 + high / 2, are_moments)
    return categories_in(values)


def categories_in(values: pd.Series) -> Categories:
    return Categories(sorted(set(_texts(values)[1])))


def numbers_in(values: pd.Series, most_codes: int) -> tuple[Floats, bool] | None:
    """The finite numbers, and whether they are dates. None for text, or for a few whole numbers."""
    kind = pd.api.types.infer_dtype(values)
    if (are_moments := kind in _MOMENTS) or kind in (*_NUMBERS, "timedelta", "timedelta64"):
        numbers = _numbers(values, are_moments)
        numbers = numbers[np.isfinite(numbers)]
        if are_moments or (numbers % 1).any() or len(pd.unique(numbers)) > most_codes:
            return numbers, are_moments
    return None


def neighbours(numbers: Floats, quantiles: Floats) -> tuple[Floats, Floats]:
    """The values on either side of each quantile. A cut between them leaves no range empty."""
    different, ranks = np.unique(numbers, return_inverse=True)
    if len(different) < 2:
        return different[:0], different[:0]
    at = np.sort(ranks)[(quantiles * (len(ranks) - 1)).astype(np.int64)]
    # A cut above the highest value moves below it, or a column that is mostly that would be lost.
    below = np.unique(np.minimum(at, len(different) - 2))
    return different[below], different[below + 1]


def _numbers(values: pd.Series, are_moments: bool) -> Floats:
    """Dates and durations count in seconds, and a gap is NaN."""
    if are_moments:
        values = pd.to_datetime(values, utc=True) - _EPOCH
    if (values := values.infer_objects()).dtype.kind == "m":
        values = values.dt.total_seconds()
    return np.asarray(values.to_numpy(np.float64, na_value=np.nan))


def _moment(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s")).removesuffix("T00:00:00")


def _texts(values: pd.Series) -> tuple[NDArray[Any], list[str]]:
    """Each value's place among the different ones, or -1 for a gap, and those as text.

    In that text 3 and 3.0 agree.
    """

    def text(value: object) -> str:
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)

    places, different = pd.factorize(values)
    return places, list(map(text, different.tolist()))
