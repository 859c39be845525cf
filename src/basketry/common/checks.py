"""Checks of numeric options, with errors that name the option as the user typed it."""

from numbers import Integral, Real

from basketry.common.errors import InputError, option


def whole_number(name: str, value: object, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{option(name)} is a whole number from {least}, not {value!r}.")
    return int(value)


def number(name: str, value: object) -> float:
    if not isinstance(value, Real) or value != value:
        raise InputError(f"{option(name)} must be a number, not {value!r}.")
    return float(value)


def fraction(name: str, value: object) -> float:
    share = number(name, value)
    if not 0 <= share <= 1:
        advice = f" For {share:g}%, write {share / 100:g}." if 1 < share <= 100 else ""
        raise InputError(f"{option(name)} lies between 0 and 1, not {value!r}.{advice}")
    return share
