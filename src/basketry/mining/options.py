"""Checking the options that miners share, and turning them into counts and codes."""

import math
from collections.abc import Collection, Iterable
from numbers import Real

import numpy as np

from basketry.common.checks import as_percentage, fraction, number, whole_number
from basketry.common.errors import InputError, option, spell, unknown
from basketry.common.limits import NEVER
from basketry.common.memory import Budget
from basketry.common.threads import usable_cores
from basketry.data.vocabulary import Item, Items, codes_of, with_column_values
from basketry.kernels.arrays import Flags
from basketry.mining.eclat.plan import Data
from basketry.mining.framework.resources import Resources
from basketry.results.filtering import as_list

DEFAULT_TOP = 1000
MAX_THREADS = 1024


def least_count(share: float, total: int) -> int:
    """The least count whose quotient by `total` meets `share`, and at least 1.

    Multiplying alone would be wrong at the edge: 0.07 * 100 is a little over 7.
    """
    count = max(math.ceil(share * total), 1)
    while count > 1 and (count - 1) / total >= share:
        count -= 1
    while total and count / total < share:
        count += 1
    return count


def threshold(min_support: float | None, min_count: int | None, total: int) -> int | None:
    """The support threshold as a count, if one was given."""
    if min_support is not None and min_count is not None:
        raise InputError(f"Give {option('min_support')} or {option('min_count')}, not both.")
    if min_support is not None:
        return least_count(support(min_support), total)
    if isinstance(min_count, Real) and 0 < float(min_count) < 1:
        raise InputError(
            f"{option('min_count')} is a number of transactions. "
            f"For a share of them, use {spell(min_support=min_count)}."
        )
    return None if min_count is None else whole_number("min_count", min_count)


def support(value: float) -> float:
    share = number("min_support", value)
    if 0 < share <= 1:
        return share
    message = f"{option('min_support')} is a fraction above 0 and up to 1, not {value!r}."
    message += as_percentage("min_support", share)
    if share == 0 or (share > 1 and share.is_integer()):
        message += f" For a number of transactions, use {spell(min_count=max(int(share), 1))}."
    raise InputError(message)


def confidence(value: float | None) -> float:
    return 0.0 if value is None else fraction("min_confidence", value)


def lengths(min_length: int | None, max_length: int | None, shortest: int) -> tuple[int, int]:
    """The least and greatest number of items, with `shortest` as the default least."""
    least = shortest if min_length is None else whole_number("min_length", min_length)
    most = NEVER if max_length is None else whole_number("max_length", max_length)
    if least > most:
        raise InputError(
            f"{spell(max_length=most)} leaves nothing, as {option('min_length')} is {least}."
        )
    return least, most


def choice(name: str, value: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise unknown(option(name), value, choices)
    return value


def any_of(data: Data, named: Items | None, default: bool) -> Flags:
    """Which items are named, themselves or by their column. With None, all are `default`."""
    if named is None:
        return np.full(len(data.names), default)
    return _flags(data, with_column_values(data.names, as_list(named)))


def _flags(data: Data, items: Iterable[object]) -> Flags:
    flags = np.zeros(len(data.names), bool)
    flags[codes_of(data.names, items)] = True
    return flags


def included_and_usable(
    data: Data, include: Items | None, exclude: Items | None
) -> tuple[Flags, Flags]:
    excluded = any_of(data, exclude, False)
    included = np.zeros_like(excluded) if include is None else _flags(data, as_list(include))
    if both := names_of(data, included & excluded):
        raise InputError(f"{both[0]!r} is in both {option('include')} and {option('exclude')}.")
    return included, ~excluded


def names_of(data: Data, flags: Flags) -> list[Item]:
    return sorted(data.names[code].as_py() for code in np.flatnonzero(flags).tolist())


def resources(threads: int | None, max_memory: float | str | None, progress: bool) -> Resources:
    threads = (
        usable_cores() if threads is None else min(whole_number("threads", threads), MAX_THREADS)
    )
    return Resources(threads, Budget(max_memory), bool(progress))
