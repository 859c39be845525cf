"""Dates and times, as people write them.

Texts that differ only in their digits share a spelling. A pattern is matched once for each
spelling, and tells where in all of its texts the year, the month and so on stand.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.common.errors import InputError, option, quoted, spell
from basketry.data.arrow import from_numpy, spread, to_numpy
from basketry.kernels.arrays import Flags

_Numbers = NDArray[np.int64]
_Fields = dict[str, _Numbers]
"""For each named part of a time, such as `year`, its value in each text, or `_ABSENT`."""

_ABSENT = -1
_TIMESTAMP = pa.timestamp("us")
_SECOND = 1_000_000
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # Juin or juillet.
}
_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_HALF = r"[ap]\.?\s?m\.?"
_OFFSET = r"(?P<sign>[-+])(?P<zonehour>\d\d?)(?::?(?P<zoneminute>\d\d))?"
# A group's name can be used only once, so digits tell those of one field apart.
_TIME = re.compile(
    rf"""
    (?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?\s+)?
    (?:
        (?P<year1>\d{{4}}) (?P<mark1>[-/]|\.\ ?) (?P<month1>\d\d?) (?P=mark1) (?P<day1>\d\d?) \.?
      | (?P<left>\d\d?) (?P<mark2>[-/]|\.\ ?) (?P<right>\d\d?) (?P=mark2) (?P<year2>\d{{4}}|\d\d)
      | (?P<year3>\d{{4}}) \s?[年년]\s? (?P<month3>\d\d?) \s?[月월]\s? (?P<day3>\d\d?) \s?[日号일]
      | (?P<day4>\d\d?) (?:st|nd|rd|th|er|º|\.)? (?:[-/]|\s+(?:de\s|of\s)?)? (?P<name4>{_MONTH})\.?
        (?P<mark4>[-/]|,?\s+(?:del?\s)?)? (?P<year4>\d{{4}}|\d\d)
      | (?P<name5>{_MONTH})\.? (?:[-/]|\s+) (?P<day5>\d\d?) (?:st|nd|rd|th)?
        (?P<mark5>[-/]|,\s*|\s+) (?P<year5>\d{{4}}|\d\d)
      | (?P<year6>\d{{4}}) [-/\ ] (?P<name6>{_MONTH})\.? [-/\ ] (?P<day6>\d\d?)
      | (?P<year7>\d{{4}}) (?P<month7>\d\d) (?P<day7>\d\d)
        (?:[T\ ]? (?P<hour7>\d\d) (?P<minute7>\d\d) (?P<second7>\d\d)? (?P<utc7>Z)?)?
    )?
    (?:
        (?: ^ | (?<=[日号일]) | (?!^)(?:[T:_]|,?\s+(?:(?:at|um|à|om|-)\s)?) )
        (?:(?P<half1>[上下]午)\s?)?
        (?P<hour>\d\d?) [:时時] (?P<minute>\d\d) 分?
        (?:(?::|(?<=分)) (?P<second>\d\d) 秒? (?:[.,](?P<fraction>\d+))?)?
        (?:\s?(?P<half2>{_HALF})|\sUhr)?
        (?:\s?(?P<utc>Z|UTC|GMT) | \s(?-i:[A-Z]{{1,2}}[SDE]T))? (?:\s?{_OFFSET})?
    )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_NOTHING = re.compile(r"|-+|\?|#?n/?a|<na>|na[nt]|null|none|\\n", re.IGNORECASE)
_DIGIT_DIRECTIVES = {
    "Y": ("year", 4),
    "y": ("year", 2),
    "m": ("month", 2),
    "d": ("day", 2),
    "e": ("day", 2),
    "j": ("yearday", 3),
    "H": ("hour", 2),
    "I": ("hour", 2),
    "M": ("minute", 2),
    "S": ("second", 2),
}
_OTHER_DIRECTIVES = {
    **dict.fromkeys("bBh", rf"(?P<name>{_MONTH})\.?"),
    **dict.fromkeys("aAZ", r"[^\W\d_]+"),
    "f": r"(?P<fraction>\d+)",
    "p": rf"(?P<half>{_HALF}|[上下]午)",
    "z": rf"(?:(?P<utc>Z)|{_OFFSET})",
    "%": "%",
}
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%D": "%m/%d/%y", "%R": "%H:%M"}


class _Spelling(NamedTuple):
    example: str
    rows: _Numbers


class _Column(NamedTuple):
    name: str | int
    texts: pa.Array
    """Trimmed, and none of them null."""
    spellings: list[_Spelling]

    def shown(self, rows: Flags) -> str:
        return quoted([self.texts[int(rows.argmax())].as_py()])


def is_time(text: str) -> bool:
    """Whether a cell is evidently a date, a date with a time, or a time of day."""
    found = _TIME.fullmatch(text := text.strip())
    if not found or not text or text.isdecimal():
        return False
    parts = {field: found[group] for field, group in _groups(found).items()}
    day, month = parts.get("day", parts.get("left", "01")), parts.get("month", parts.get("right"))
    year, mark = parts.get("year", "00"), parts.get("mark")
    # Versions and codes, such as 1.2.10, 2024.1.5 and 12DEC25, lack a date's zeros or marks.
    doubtful = mark != "/" if len(year) == 2 else mark == "." and "day" in parts
    if doubtful and "hour" not in parts and (len(day + month) < 4 if month else not mark):
        return False
    numbers = [int(month or 1), int(day)]
    low, high = sorted(numbers) if "left" in parts else numbers
    return (
        1 <= low <= 12
        and 1 <= high <= 31
        and (len(year) == 2 or 1800 <= int(year) < 2200)
        and int(parts.get("hour", 0)) < 24
        and max(int(parts.get("minute", 0)), int(parts.get("second", 0))) < 60
    )


def parse_times(values: pa.Array, name: str | int, time_format: str | None) -> pa.Array:
    """The values of a whole column as timestamps without a zone, or as numbers if they are such.

    The wall clock is kept, unless offsets from UTC differ. A time of day falls on 1 January 1970.
    """
    if pa.types.is_dictionary(values.type):
        return parse_times(values.dictionary, name, time_format).take(values.indices)
    kind = values.type
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        if time_format is not None:
            raise InputError(
                f"{option('time_format')} does not apply, as the column {name!r} holds times "
                "already, not text."
            )
        return _from_temporal(values)
    if pa.types.is_nested(kind):
        raise InputError(f"The column {name!r} holds {kind}, which is not a time.")
    if pa.types.is_floating(kind):
        values = values.cast(pa.float64())
        values = pc.if_else(pc.is_finite(values), values, pa.nulls(len(values), values.type))
    column, filled = _column_of(_whole(values) if pa.types.is_floating(kind) else values, name)
    if time_format is not None:
        times = _timestamps(column, *_fields(column, _pattern_of(time_format)), time_format)
    elif column.spellings and all(_NUMBER.fullmatch(one.example) for one in column.spellings):
        numbers = values.drop_null() if pa.types.is_floating(kind) else _whole(column.texts)
        times = _from_numbers(numbers, name)
    else:
        times = _from_text(column)
    return spread(times, np.flatnonzero(filled), len(filled))


def _from_temporal(values: pa.Array) -> pa.Array:
    if pa.types.is_duration(values.type):
        return values.view(pa.int64())
    if pa.types.is_time(values.type):
        return values.cast(pa.time64("us"), safe=False).view(_TIMESTAMP)
    if getattr(values.type, "tz", None):
        local, utc = pc.local_timestamp(values), values.view(pa.timestamp(values.type.unit))
        values = utc if len(pc.subtract(local, utc).drop_null().unique()) > 1 else local
    return pc.cast(values, options=pc.CastOptions(_TIMESTAMP, allow_time_truncate=True))


def _whole(numbers: pa.Array) -> pa.Array:
    """Numbers, or their texts, as integers if they all are, and else as floats."""
    try:
        return numbers.cast(pa.int64())
    except pa.ArrowInvalid:
        return numbers.cast(pa.float64())


def _from_numbers(numbers: pa.Array, name: str | int) -> pa.Array:
    """Dates if most are like 20250301, perhaps with a time. Other numbers only give an order."""
    column, _ = _column_of(_whole(numbers), name)
    fields, fitting = _fields(column, _TIME)
    fitting &= _instants(fields)[1] & (fields["year"] >= 1900) & (fields["year"] < 2100)
    if fitting.mean() < 0.5:
        return numbers
    return _timestamps(column, fields, fitting, None)


def _from_text(column: _Column) -> pa.Array:
    fields, fitting = _fields(column, _TIME)
    open_order = fields["left"] != _ABSENT
    if not fitting.all():
        raise _unreadable(column, ~fitting, None)
    if (undated := fields["year"] == _ABSENT).any() and not undated.all():
        raise InputError(
            f"The column {column.name!r} holds dates, such as {column.shown(~undated)}, but "
            f"{column.shown(undated)} is only a time of day. Give it a date."
        )
    if open_order.any():
        _refuse_year_first(column, fields, open_order)
        _refuse_swapped(column, fields, open_order)
        fields = _ordered(fields, _is_day_first(column, fields))
    return _timestamps(column, fields, fitting, None)


def _pattern_of(time_format: str) -> re.Pattern[str]:
    """A strptime format as a pattern whose groups are named as those of `_TIME` are."""
    faulty = InputError(
        f"{option('time_format')} takes a format such as '%d/%m/%Y %H:%M', "
        f"not {quoted([time_format])}."
    )
    if not isinstance(time_format, str) or "%" not in time_format:
        raise faulty
    pattern, after_digits = "", False
    expanded = re.sub("%.", lambda found: _SHORTHANDS.get(found[0], found[0]), time_format.strip())
    for directive, literal in re.findall(r"%-?(.)|(\s+|.)", expanded):
        if directive in _DIGIT_DIRECTIVES:
            field, width = _DIGIT_DIRECTIVES[directive]
            # Where numbers touch, only the first can have lost its zero.
            least = width if after_digits or field == "year" else 1
            pattern += rf"(?P<{field}>\d{{{least},{width}}})"
        elif directive in _OTHER_DIRECTIVES:
            pattern += _OTHER_DIRECTIVES[directive]
        elif directive:
            raise InputError(f"{option('time_format')} does not take {'%' + directive!r}.")
        else:
            pattern += r"\s+" if literal.isspace() else re.escape(literal)
        after_digits = directive in _DIGIT_DIRECTIVES
    try:
        return re.compile(pattern, re.IGNORECASE)
    except re.error:  # A field is given twice.
        raise faulty from None


def _column_of(values: pa.Array, name: str | int) -> tuple[_Column, Flags]:
    """The values that are filled in, as text, and which those are."""
    texts = pc.utf8_trim_whitespace(values.cast(pa.large_string()))
    nothing = pc.match_substring_regex(texts, f"^(?:{_NOTHING.pattern})$", ignore_case=True)
    filled = ~to_numpy(nothing, null=True)
    texts = texts.filter(from_numpy(filled))
    return _Column(name, texts, list(_spellings(texts))), filled


def _spellings(texts: pa.Array) -> Iterator[_Spelling]:
    if not len(texts):
        return
    masking = bytes.maketrans(b"123456789", b"000000000")
    _, offsets, letters = texts.buffers()
    buffers = [None, offsets, pa.py_buffer(letters.to_pybytes().translate(masking))]
    masked = pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset)
    codes = to_numpy(masked.dictionary_encode().indices)
    order, counts = np.argsort(codes, kind="stable"), np.bincount(codes)
    for stop, count in zip(counts.cumsum(), counts, strict=True):
        yield _Spelling(texts[order[stop - count]].as_py(), order[stop - count : stop])


def _groups(found: re.Match[str]) -> dict[str, str]:
    """The group that holds each field of a match."""
    return {group.rstrip("1234567"): group for group, text in found.groupdict().items() if text}


def _fields(column: _Column, pattern: re.Pattern[str]) -> tuple[_Fields, Flags]:
    """The fields of each text, and which texts fit the pattern."""
    texts = column.texts
    fields: _Fields = defaultdict(lambda: np.full(len(texts), _ABSENT))
    fitting = np.zeros(len(texts), bool)
    for example, rows in column.spellings:
        found = pattern.fullmatch(example)
        if not found or re.search(r"(?![0-9])\d", example):
            continue
        # Texts of one spelling are equally long, so their bytes form a matrix.
        stored, width = texts.take(from_numpy(rows)).buffers()[2], len(example.encode())
        letters = np.frombuffer(stored, np.uint8, len(rows) * width).reshape(-1, width)
        fixed = np.ones(width, bool)
        for field, group in _groups(found).items():
            span = slice(*(len(example[:at].encode()) for at in found.span(group)))
            fixed[span] = False
            field, value = _read_field(field, found[group], letters[:, span])
            fields[field][rows] = value
        fitting[rows] = (letters[:, fixed] == letters[0, fixed]).all(axis=1)
    return fields, fitting


def _read_field(field: str, example: str, letters: NDArray[np.uint8]) -> tuple[str, _Numbers | int]:
    match field:
        case "name":
            return "month", MONTHS.get(example.lower(), 0)
        case "half":
            return "afternoon", example[0] in "pP下"
        case "mark":
            return "dotted", example[0] == "."
        case "sign" | "utc":
            return field, example == "-"
    digits = letters[:, :6].astype(np.int64) - ord("0")
    places = 6 if field == "fraction" else len(example)
    numbers = digits @ 10 ** (places - 1 - np.arange(digits.shape[1]))
    if field == "year" and places == 2:  # As strptime has it, 69 is 1969 and 68 is 2068.
        return field, numbers + np.where(numbers < 69, 2000, 1900)
    return field, numbers


def _ordered(fields: _Fields, day_first: bool) -> _Fields:
    """The fields, with the first two numbers of a date such as 1/2/2025 as its day and month."""
    left, right, ordered = fields["left"], fields["right"], fields.copy()
    first = (fields["dotted"] == 1) | day_first
    ordered["day"] = np.where(left == _ABSENT, fields["day"], np.where(first, left, right))
    ordered["month"] = np.where(left == _ABSENT, fields["month"], np.where(first, right, left))
    return ordered


def _is_day_first(column: _Column, fields: _Fields) -> bool:
    left, right, undotted = fields["left"], fields["right"], fields["dotted"] != 1
    (by_day, day_valid), (by_month, month_valid) = (
        _instants(_ordered(fields, day_first)) for day_first in (True, False)
    )
    if not (day_valid | month_valid).all():
        raise _unreadable(column, ~(day_valid | month_valid), None)
    only_day, only_month = left > 12, right > 12
    if only_day.any() and only_month.any():
        raise InputError(
            f"In the column {column.name!r}, {column.shown(only_day)} has the day first, but "
            f"{column.shown(only_month)} has the month first. Write all dates in one order."
        )
    doubtful = undotted & (left != right)
    if only_day.any() or only_month.any() or not doubtful.any():
        return not only_month.any()
    row = int(doubtful.argmax())
    text = column.texts[row].as_py()
    readings, formats = [], [_format_of(text, *order) for order in (("%d", "%m"), ("%m", "%d"))]
    for instants in (by_day, by_month):
        date = np.datetime64(int(instants[row]), "us").item()
        readings.append(f"{date.day} {_MONTH_NAMES[date.month - 1].split()[0].title()} {date.year}")
    alike = _fields(column, _pattern_of(formats[0]))[1]
    raise InputError(
        f"{quoted([text])} in the column {column.name!r} could be {' or '.join(readings)}. Say "
        f"which with {' or '.join(spell(time_format=one) for one in formats)}"
        + ("." if alike.all() else f", once dates such as {column.shown(~alike)} are spelt alike.")
    )


def _format_of(text: str, left: str, right: str, year: str | None = None) -> str:
    """The strptime format of a date such as 1/2/2025, and of the time that follows it."""
    found = _TIME.fullmatch(text)
    assert found
    groups = _groups(found)
    directives = {
        "left": left,
        "right": right,
        "year": year or ("%Y" if len(found[groups["year"]]) == 4 else "%y"),
        "hour": "%I" if "half" in groups else "%H",
        "minute": "%M",
        "second": "%S",
        "fraction": "%f",
        "half": "%p",
    }
    if "sign" in groups:
        text = text[: found.start("sign")] + "%z"
    spans = {found.span(groups[field]): new for field, new in directives.items() if field in groups}
    for (start, stop), directive in sorted(spans.items(), reverse=True):
        text = text[:start] + directive + text[stop:]
    return re.sub(r"^[A-Za-z]+", "%a", text)


def _refuse_year_first(column: _Column, fields: _Fields, rows: Flags) -> None:
    """25/03/01, 25/03/02 and so on are days of one year, not one day of many years."""
    left, right, years = (fields[field][rows] for field in ("left", "right", "year"))
    if right.max() > 12 or years.min() < 2001 or years.max() > 2031:
        return
    text = column.texts[int(rows.argmax())].as_py()
    usual = _format_of(text, "%d", "%m")
    if "%y" in usual and len(np.unique(years)) > 2 * len(np.unique(left)):
        raise InputError(
            f"{quoted([text])} in the column {column.name!r} could begin or end with its year. Say "
            f"which with {spell(time_format=_format_of(text, '%y', '%m', '%d'))} or "
            f"{spell(time_format=usual)}."
        )


def _refuse_swapped(column: _Column, fields: _Fields, as_typed: Flags) -> None:
    """A spreadsheet that expects the other order retypes just the dates that it can misread."""
    days = np.maximum(fields["left"], fields["right"])[as_typed]
    months = fields["month"][~as_typed]
    if days.min() <= 12 or fields["day"].max() > 12:
        return
    if min(len(np.unique(days)), len(np.unique(months))) >= 5:
        raise InputError(
            f"In the column {column.name!r}, days after the 12th are written like "
            f"{column.shown(as_typed)} and all others like {column.shown(~as_typed)}, so a "
            "spreadsheet has probably swapped their day and month. Read the original export."
        )


def _instants(fields: _Fields) -> tuple[_Numbers, Flags]:
    """Microseconds from 1970 by the wall clock, and which of them calendar and clock have."""

    def given(field: str, default: int = 0) -> _Numbers:
        return np.where(fields[field] == _ABSENT, default, fields[field])

    def first_day(months: _Numbers) -> _Numbers:
        return months.astype("M8[M]").astype("M8[D]").astype(np.int64)

    year, month, day = given("year", 1970), given("month", 1), given("day", 1)
    hour, minute, second = given("hour"), given("minute"), given("second")
    months = (year - 1970) * 12 + month - 1
    days = first_day(months) + day - 1 + given("yearday", 1) - 1
    end = first_day(months + np.where(fields["yearday"] == _ABSENT, 1, 12))
    valid = (year > 0) & (month >= 1) & (month <= 12) & (days < end)
    valid &= (day > 0) & (fields["yearday"] != 0) & (hour < 24) & (minute < 60) & (second < 60)
    valid &= (fields["zonehour"] < 24) & (fields["zoneminute"] < 60)
    afternoon = fields["afternoon"]
    valid &= (afternoon != 0) | (hour <= 12)
    hour = np.where(afternoon == _ABSENT, hour, hour % 12 + 12 * afternoon)
    return (((days * 24 + hour) * 60 + minute) * 60 + second) * _SECOND + given("fraction"), valid


def _timestamps(
    column: _Column, fields: _Fields, fitting: Flags, time_format: str | None
) -> pa.Array:
    instants, valid = _instants(fields)
    if not (valid & fitting).all():
        raise _unreadable(column, ~(valid & fitting), time_format)
    minutes = fields["zonehour"].clip(0) * 60 + fields["zoneminute"].clip(0)
    minutes = np.where(fields["sign"] == 1, -minutes, minutes)
    if len(np.unique(minutes[(fields["sign"] != _ABSENT) | (fields["utc"] != _ABSENT)])) > 1:
        instants -= minutes * 60 * _SECOND
    return from_numpy(instants).view(_TIMESTAMP)


def _unreadable(column: _Column, rows: Flags, time_format: str | None) -> InputError:
    start = f"The column {column.name!r} holds {column.shown(rows)}, which"
    if time_format is not None:
        return InputError(f"{start} does not fit {spell(time_format=time_format)}.")
    return InputError(
        f"{start} cannot be read as a date or time. Correct it, or if the whole column is written "
        f"so, give its {option('time_format')}."
    )
