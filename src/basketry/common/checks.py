"""Checks of options, with errors that name the option as the user typed it."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, SupportsInt, cast

from basketry.common.errors import InputError, option, spell, unknown
from basketry.common.limits import NEVER


def number(name: str, value: object) -> float:
    with suppress(OverflowError):
        if isinstance(value, Real | Decimal) and not (isinstance(value, bool) or math.isnan(value)):
            return float(value)
    raise InputError(f"{option(name)} must be a number, not {value!r:.60}.")


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0 or value < least:
        raise InputError(f"{option(name)} is a whole number from {least}, not {value!r}.")
    return min(int(cast(SupportsInt, value)), NEVER)  # Larger ones would not fit a kernel.


def fraction(name: str, value: object) -> float:
    share = number(name, value)
    if not 0 <= share <= 1:
        advice = as_percentage(name, share)
        raise InputError(f"{option(name)} lies between 0 and 1, not {value!r}.{advice}")
    return share


def one_of(*choices: str) -> Callable[[str, object], str]:
    def check(name: str, value: object) -> str:
        if not isinstance(value, str) or value not in choices:
            raise unknown(option(name), value, choices)
        return value

    return check


def several(value: Any) -> tuple[Any, ...]:
    """An option that takes one value or many, as a tuple."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return tuple(value)
    return () if value is None else (value,)


def as_percentage(name: str, value: float) -> str:
    """A sentence for someone who seems to have typed a percentage for a fraction."""
    if not 1 < value <= 100:
        return ""
    return f" For {value:g}%, write {spell(**{name: float(f'{value / 100:.12g}')})}."
