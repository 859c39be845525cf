"""Numbers as a file spells them, with how far rounding may have moved each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import quoted
from basketry.data.arrow import from_items, to_numpy
from basketry.kernels.arrays import Floats

_NUMBER = r"^[+-]?(?:\d+\.?|\d*\.(?P<decimals>\d+))(?:[eE]\+?(?P<power>-?\d{1,3}))?$"
_UNDEFINED = ["", "na", "nan", "inf", "infinity"]
_RANGES = {"lift": (0, 2.0**53), "leverage": (-1, 1)}
_NOISE = 1e-6  # Single precision may take a confidence just past 1.


class Figure(NamedTuple):
    """One attribute of many elements. It is NaN where it is not given.

    Writers drop final zeros, so 0.5 beside 0.1234 is taken for 0.5000. They keep either so many
    decimals or so many significant digits, and the longest figures show how many.
    """

    values: Floats
    decimals: float
    digits: float

    def bounds(self, digit: float, share: float) -> tuple[Floats, Floats]:
        """If each is off by at most this much of its last digit, plus this share of itself."""
        last = np.maximum(-self.decimals, _whole_digits(self.values) - self.digits)
        error = digit * 10.0**last + share * np.abs(self.values)
        return self.values - error, self.values + error


def figure_of(name: str, texts: pa.Array) -> Figure:
    values, texts = numbers_in(name, texts)
    parts = pc.extract_regex(texts, _NUMBER)
    powers = pc.replace_substring_regex(pc.struct_field(parts, "power"), "^$", "0").cast(pa.int32())
    decimals = to_numpy(pc.binary_length(pc.struct_field(parts, "decimals"))) - to_numpy(powers)
    digits = (_whole_digits(values) + decimals)[np.abs(values) > 0]
    return Figure(values, float(decimals.max(initial=0)), float(digits.max(initial=1)))


def lengthened(figures: Mapping[str, Figure]) -> dict[str, Figure]:
    """Hardly any writer keeps under two decimals, so a 1 or a 0.5 may be as exact as the rest."""
    decimals = max(one.decimals for one in figures.values())
    digits = max(one.digits for one in figures.values())
    return {
        name: Figure(one.values, decimals, digits) if one.decimals < 2 else one
        for name, one in figures.items()
    }


def _whole_digits(values: Floats) -> Floats:
    """2 for 12.5, and -1 for 0.05."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.floor(np.log10(np.abs(values))) + 1)


def numbers_in(name: str, texts: pa.Array) -> tuple[Floats, pa.Array]:
    """The values, which must be in the range of the measure, and the texts of those given."""
    texts = pc.ascii_trim_whitespace(texts)
    is_undefined = pc.is_in(pc.ascii_lower(texts), from_items(_UNDEFINED, pa.string()))
    texts = pc.if_else(is_undefined, pa.nulls(len(texts), pa.string()), texts)
    faulty = texts.filter(pc.invert(pc.match_substring_regex(texts, _NUMBER)))
    if len(faulty):
        raise ValueError(f"the {name} {quoted([faulty[0].as_py()])} is not a number")
    values = to_numpy(texts.cast(pa.float64()), null=np.nan)
    least, most = _RANGES.get(name, (0, 1))
    if (is_outside := (values < least) | (values > most + _NOISE)).any():
        raise ValueError(f"a {name} of {values[is_outside][0]:g} is impossible")
    return values, texts
