"""The options of `compare`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from basketry.common.checks import fraction, several, whole_number
from basketry.common.errors import InputError, option
from basketry.options.declaration import Option, declared
from basketry.options.mining import SHAPE, THRESHOLDS, RuleOptions

SIDES = "What to compare"


def _groups(name: str, values: Any) -> list[Any]:
    if not 1 <= len(groups := list(several(values))) <= 2:
        raise InputError(f"{option(name)} names one group or two, not {len(groups)}.")
    return groups


def _level(name: str, value: Any) -> float:
    if not (level := fraction(name, value)):
        raise InputError(f"{option(name)} must be above 0, such as 0.05.")
    return level


@dataclass(frozen=True, kw_only=True)
class CompareOptions(RuleOptions):
    other: Any = field(
        default=None,
        kw_only=False,
        metadata={"option": Option("Second or later data, to set against the first.", None)},
    )
    by: str | None = declared(
        "The attribute whose groups are each set against the rest, such as quarter or a column.",
        SIDES,
        metavar="ATTRIBUTE",
    )
    groups: Iterable[Any] | str | int | None = declared(
        "One group to set against the rest, or two: the second is set against the first.",
        SIDES,
        check=_groups,
        metavar="VALUE...",
    )
    alpha: float = declared(
        "The accepted chance of reporting any difference where there is none.",
        THRESHOLDS,
        0.05,
        check=_level,
    )
    top: int | None = declared(
        "Keep only this many, the most important first.", THRESHOLDS, check=whole_number
    )
    min_length: int | None = declared(
        "The fewest items in a row. At 2, single items are left out.", SHAPE, check=whole_number
    )
    redundant: bool | None = declared(
        "Keep rules whose change is only that of a simpler rule.", THRESHOLDS
    )
