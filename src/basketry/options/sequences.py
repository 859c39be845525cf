"""The options of the miners of sequences."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from basketry.common.checks import fraction, number, one_of, whole_number
from basketry.common.errors import InputError, option
from basketry.options.declaration import Options, declared
from basketry.options.mining import (
    MACHINE,
    SHAPE,
    THRESHOLDS,
    Items,
    ResourceOptions,
    Support,
    Top,
    declared_items,
)

Span = int | str | timedelta
"""A number of steps, or a time. Once checked, a time is text such as `30d`."""

_UNITS = {
    "d": (86_400_000_000, "day"),
    "h": (3_600_000_000, "hour"),
    "min": (60_000_000, "minute"),
    "s": (1_000_000, "second"),
    "ms": (1000, "millisecond"),
    "us": (1, "microsecond"),
}
_SPELLINGS = {
    spelling: size
    for short, (size, word) in (_UNITS | {"w": (7 * _UNITS["d"][0], "week")}).items()
    for spelling in (short, word, f"{word}s")
}
_TIME = re.compile(r"(\d{1,18}(?:\.\d{1,18})?) *([a-z]+)")


def microseconds(time: str) -> int | None:
    found = _TIME.fullmatch(time.strip().lower())
    return (
        int(Decimal(found[1]) * _SPELLINGS[found[2]]) if found and found[2] in _SPELLINGS else None
    )


def _span(name: str, value: Any) -> int | str:
    if isinstance(value, str) and value.strip().isdecimal():
        value = int(value)
    if not isinstance(value, str | timedelta):
        return whole_number(name, value, least=int(name != "window"))
    time = microseconds(value) if isinstance(value, str) else value // timedelta(microseconds=1)
    if time is None or time < 0:
        raise InputError(
            f"{option(name)} is a number of steps, or a time such as 30d, not {value!r}. "
            "The units are w, d, h, min, s and ms."
        )
    return next(f"{time // size}{unit}" for unit, (size, _) in _UNITS.items() if time % size == 0)


def _declared_span(help: str) -> Any:
    help += " A number counts steps, and text such as 30d or 12h is time."
    return declared(help, SHAPE, check=_span, metavar="N|TIME")


@dataclass(frozen=True, kw_only=True)
class GapOptions(Options):
    min_gap: Span | None = _declared_span("The least distance between neighbouring events.")
    max_gap: Span | None = _declared_span("The greatest distance between neighbouring events.")
    window: Span | None = _declared_span("The greatest distance from the first event to the last.")


@dataclass(frozen=True, kw_only=True)
class SequenceSearchOptions(ResourceOptions, GapOptions, Top, Support):
    min_length: int | None = declared("The fewest items in a result.", SHAPE, check=whole_number)
    max_length: int | None = declared(
        "The most items in a result. With no threshold it is 3 for rules.",
        SHAPE,
        check=whole_number,
    )
    include: Items | None = declared_items("Items that every result must hold.")
    exclude: Items | None = declared_items("Items to ignore. Their events still count as steps.")
    algorithm: str = declared(
        "auto, or gsp for the classic level-wise search. The rows are the same.",
        MACHINE,
        "auto",
        check=one_of("auto", "gsp"),
        metavar="NAME",
    )
    trace: Callable[[str], None] | None = declared(
        "With the algorithm gsp, called with a line of text for each step.", None
    )

    @property
    def is_levelwise(self) -> bool:
        return self.algorithm == "gsp"


@dataclass(frozen=True, kw_only=True)
class SequenceOptions(SequenceSearchOptions):
    kind: str = declared(
        "frequent; closed (no longer pattern that holds it is as frequent); or maximal (none is "
        "frequent).",
        SHAPE,
        "frequent",
        check=one_of("frequent", "closed", "maximal"),
    )


@dataclass(frozen=True, kw_only=True)
class SequenceRuleOptions(SequenceSearchOptions):
    min_confidence: float | None = declared(
        "The least share of the antecedent's sequences in which the consequent follows.",
        THRESHOLDS,
        check=fraction,
    )
    min_lift: float | None = declared(
        "The least ratio of confidence to the consequent's own support.", THRESHOLDS, check=number
    )
    by: str | None = declared(
        "The measure that ranks the best: leverage, support, or with a threshold any other.",
        THRESHOLDS,
        metavar="MEASURE",
    )
    consequent: Items | None = declared_items("The items allowed as a consequent.")
    repeats: bool | None = declared(
        "Keep rules whose consequent is in their antecedent. By default, only with a threshold.",
        SHAPE,
    )
