"""Which transactions `where` asks for, in the spellings that people use."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.checks import several
from basketry.common.errors import InputError, option, quoted, unknown
from basketry.data.arrow import from_items, to_numpy
from basketry.data.attributes import ordered_values
from basketry.data.times import MONTHS, parse_times
from basketry.data.vocabulary import clean, is_null
from basketry.kernels.arrays import Flags

Attribute = Callable[[str], pa.Array]

NO_MATCH = "No transaction meets all the conditions."
_TYPED_PERIOD = re.compile(
    r"(?:(\d{4})(?:[-/. ]|(?=[qw])))?(?:([qw]?)(\d\d?)|([^\W\d]+)\.?)(?:[-/., ]+(\d{4}))?"
)
_MARKS = {"month": "", "quarter": "Q", "week": "W"}


def meeting(
    attribute: Attribute, size: int, mask: Any, since: Any, until: Any, values: Mapping[str, Any]
) -> Flags:
    """Which of `size` transactions meet every condition."""
    kept = np.ones(size, bool) if mask is None else _flags(mask, size)
    if since is not None or until is not None:
        kept = kept & _between(attribute("time"), since, until)
    for name, wanted in values.items():
        distinct, positions = ordered_values(attribute(name))
        is_wanted = np.zeros(len(distinct) + 1, bool)  # The last is for nulls.
        finder = _Finder(name, distinct)
        for one in [wanted] if is_null(wanted) else several(wanted):
            one = one.as_py() if isinstance(one, pa.Scalar) else one
            found = [-1] if is_null(one) else finder.positions_of(one)
            if not found and not isinstance(wanted, range):
                raise finder.unknown(one)
            is_wanted[found] = True
        kept = kept & is_wanted[positions]
    return kept


def _flags(mask: Any, size: int) -> Flags:
    with suppress(pa.ArrowException, TypeError, OverflowError):
        flags = pa.chunked_array([pa.array(mask, from_pandas=True)]).combine_chunks()
        if len(flags) == size and (flags.type == pa.bool_() or not size):
            return to_numpy(flags.cast(pa.bool_()))
    raise InputError(
        f"A mask is True or False for each of the {size:,} transactions. To choose by an "
        "attribute, name it, as in where(store='north')."
    )


def _between(times: pa.Array, since: Any, until: Any) -> Flags:
    are_dates = pa.types.is_timestamp(times.type)
    numbers = to_numpy(times.cast(pa.timestamp("us")).view(pa.int64()) if are_dates else times)
    start, stop = (
        default if typed is None else _bound(name, typed, are_dates)
        for name, typed, default in (("since", since, -np.inf), ("until", until, np.inf))
    )
    if start >= stop:
        raise InputError(
            f"{option('until')} is exclusive and must come after {option('since')}, "
            f"but they are {until!r} and {since!r}."
        )
    is_inside: Flags = to_numpy(times.is_valid()) & (numbers >= start) & (numbers < stop)
    return is_inside


def _bound(name: str, typed: Any, are_dates: bool) -> float:
    if are_dates:
        return int(np.datetime64(_instant(option(name), typed), "us").astype(np.int64))
    with suppress(TypeError, ValueError):
        return int(typed) if str(typed).isdecimal() else float(typed)
    raise InputError(f"These times are plain numbers, so {option(name)} cannot be {typed!r}.")


def _instant(name: str, typed: Any) -> datetime:
    """A date or a time by the wall clock. A period, such as 2011-03, stands for its start."""
    if isinstance(typed, datetime) and not is_null(typed):
        return typed.replace(tzinfo=None)
    text = _text_of(typed)
    with suppress(ValueError):  # An InputError is one.
        if re.fullmatch(r"\d{4}", text):
            return datetime(int(text), 1, 1)
        match _period(text):
            case (int(year), "W", number):
                return datetime.fromisocalendar(year, number, 1)
            case (int(year), mark, number):
                return datetime(year, 3 * number - 2 if mark else number, 1)
        found = parse_times(from_items([text], pa.string()), name, None)[0].as_py()
        if isinstance(found, datetime) and not re.match(r"\d\d?:", text):
            return found
    is_unclear = re.match(r"(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])[-/]\d\d", text)
    raise InputError(
        f"{name} takes a date such as '2025-03-01' or '1 March 2025', but {quoted([typed])} "
        + ("could have its day or its month first." if is_unclear else "is none.")
    )


def _period(text: str) -> tuple[int | None, str, int] | None:
    """The year if there is one, Q or W or nothing, and the number: of 2011-Q1, March, or 3."""
    if not (found := _TYPED_PERIOD.fullmatch(text.casefold())):
        return None
    before, mark, digits, month, after = found.groups()
    if (before and after) or (month and month not in MONTHS):
        return None
    year = before or after
    return int(year) if year else None, (mark or "").upper(), int(digits or MONTHS[month])


def _text_of(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else clean(str(value))


class _Finder:
    """Finds what a user typed among an attribute's distinct values."""

    def __init__(self, name: str, values: list[Any]) -> None:
        self._name, self._unit, self._values = name, name.casefold(), values
        self._exact: dict[str, list[int]] = {}
        self._folded: dict[str, list[int]] = {}
        for at, text in enumerate(map(_text_of, values)):
            self._exact.setdefault(text, []).append(at)
            self._folded.setdefault(text.casefold(), []).append(at)

    def positions_of(self, typed: object) -> list[int]:
        text = _text_of(typed)
        if self._values and isinstance(self._values[0], date):
            return self._of_date(typed, is_day=":" not in text)
        if found := self._exact.get(text) or self._folded.get(text.casefold()):
            return found
        if self._unit == "weekday" and len(text) >= 3:
            days = self._folded.items()
            return [at for day, own in days if day.startswith(text.casefold()) for at in own]
        if self._unit in _MARKS and (period := _period(text)):
            return self._of_period(*period)
        return self._exact.get(text.lstrip("0") or "0", []) if text.isdecimal() else []

    def unknown(self, typed: object) -> InputError:
        values = self._values
        are_words = all(isinstance(one, str) and not one.isdecimal() for one in values[:1])
        if len(values) > 12 and (self._unit in _MARKS or not are_words):
            return InputError(
                f"There is no {self._name} {typed!r}. They run from {_text_of(values[0])} to "
                f"{_text_of(values[-1])}."
            )
        return unknown(self._name, typed, map(_text_of, values))

    def _of_date(self, typed: object, is_day: bool) -> list[int]:
        if _period(text := _text_of(typed)) or re.fullmatch(r"\d{4}", text):
            raise InputError(f"{self._name} takes a day or a time, but {typed!r} is a period.")
        wanted = _instant(self._name, typed).timetuple()[: 3 if is_day else 6]
        return [
            at for at, one in enumerate(self._values) if one.timetuple()[: len(wanted)] == wanted
        ]

    def _of_period(self, year: int | None, mark: str, number: int) -> list[int]:
        """With no year, those of every year. A kept column may hold bare numbers, such as 03."""
        if mark not in ("", _MARKS[self._unit]):
            return []
        periods = (_period(_text_of(one)) for one in self._values)
        return [
            at
            for at, period in enumerate(periods)
            if period and period[2] == number and year in (None, period[0])
        ]
