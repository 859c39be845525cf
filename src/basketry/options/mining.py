"""The options of the miners."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from basketry.common.checks import as_percentage, fraction, number, one_of, several, whole_number
from basketry.common.errors import InputError, option, spell
from basketry.options.declaration import Options, declared

Items = str | int | bytes | Iterable[str | int | bytes]

GROUPS = THRESHOLDS, SHAPE, MACHINE = "Thresholds", "What to look for", "How to search"
DEFAULT_TOP = 1000
KINDS = ("frequent", "closed", "maximal", "generators")


def _support(name: str, value: Any) -> float:
    share = number(name, value)
    if 0 < share <= 1:
        return share
    message = f"{option('min_support')} is a fraction above 0 and up to 1, not {value!r}."
    message += as_percentage("min_support", share)
    if share == 0 or (share > 1 and share.is_integer()):
        message += f" For a number of transactions, use {spell(min_count=max(int(share), 1))}."
    raise InputError(message)


def least_count(name: str, value: Any) -> int:
    if isinstance(value, Real) and 0 < float(value) < 1:
        raise InputError(
            f"{option(name)} is a number of transactions. "
            f"For a share of them, use {spell(min_support=value)}."
        )
    return whole_number(name, value)


def _each(check: Callable[[str, Any], Any]) -> Callable[[str, Any], list[Any]]:
    return lambda name, values: [check(name, value) for value in several(values)]


def _or_none(text: str) -> int | None:
    if not (text.isdecimal() or text.lower() == "none"):
        raise InputError(f"--max-consequent is a whole number or none, not {text!r}.")
    return int(text) if text.isdecimal() else None


def _level(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{option(name)} is the name of a level of categories, not {value!r}.")
    return value


def declared_items(help: str) -> Any:
    return declared(help, SHAPE, check=lambda _, items: list(several(items)), metavar="ITEM...")


@dataclass(frozen=True, kw_only=True)
class ResourceOptions(Options):
    threads: int | None = declared(
        "How many cores to use. By default, all.", MACHINE, check=whole_number
    )
    max_memory: float | str | None = declared(
        "The most that the result may take, in bytes or as text such as 2GB. By default, half of "
        "what is available.",
        MACHINE,
        metavar="SIZE",
    )
    progress: bool = declared("Show a bar on a terminal or in a notebook.", MACHINE, True)


@dataclass(frozen=True, kw_only=True)
class Support(Options):
    min_support: float | None = declared(
        "The least share of transactions, such as 0.01 for 1%.", THRESHOLDS, check=_support
    )
    min_count: int | None = declared(
        "The least number of transactions.", THRESHOLDS, check=least_count
    )


@dataclass(frozen=True, kw_only=True)
class Top(Options):
    top: int | None = declared(
        "Find only this many, best first. It is 1,000 when there is no threshold.",
        THRESHOLDS,
        check=whole_number,
    )


@dataclass(frozen=True, kw_only=True)
class MinLength(Options):
    min_length: int | None = declared(
        "The fewest items in a result. At 1, rules may have an empty antecedent.",
        SHAPE,
        check=whole_number,
    )


@dataclass(frozen=True, kw_only=True)
class MaxLength(Options):
    max_length: int | None = declared(
        "The most items in a result. With no threshold it is 4 for rules and for utility.",
        SHAPE,
        check=whole_number,
    )


@dataclass(frozen=True, kw_only=True)
class Level(Options):
    level: str | None = declared(
        "Mine the categories of this level in place of the items, or with all, the items and "
        "every level together.",
        SHAPE,
        check=_level,
        metavar="LEVEL",
    )


@dataclass(frozen=True, kw_only=True)
class _Confidence(Options):
    min_confidence: float | None = declared(
        "The least share of the antecedent's transactions that hold the consequent.",
        THRESHOLDS,
        check=fraction,
    )


@dataclass(frozen=True, kw_only=True)
class PatternOptions(ResourceOptions, Level, MaxLength, MinLength, Support):
    exclude: Items | None = declared_items(
        "Items to ignore. A table's column, or a level, stands for all its values."
    )


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Top, PatternOptions):
    include: Items | None = declared_items("Items that every result must hold.")
    algorithm: str = declared(
        "auto, or apriori for the classic level-wise search. The rows are the same.",
        MACHINE,
        "auto",
        check=one_of("auto", "apriori"),
        metavar="NAME",
    )

    @property
    def is_levelwise(self) -> bool:
        return self.algorithm == "apriori"


@dataclass(frozen=True, kw_only=True)
class ItemsetOptions(SearchOptions):
    kind: str = declared(
        "frequent; closed (no superset is as frequent); maximal (no superset is frequent); or "
        "generators (every subset is more frequent).",
        SHAPE,
        "frequent",
        check=one_of(*KINDS),
    )
    trace: Callable[[str], None] | None = declared(
        "With the algorithm apriori, called with a line of text for each step.", None
    )


@dataclass(frozen=True, kw_only=True)
class HyperedgeOptions(_Confidence, PatternOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class RuleFilters(_Confidence, MinLength):
    """What a rule must meet, however it is found. Each min_MEASURE here is a floor on that."""

    min_lift: float | None = declared(
        "The least ratio of confidence to the consequent's own support.", THRESHOLDS, check=number
    )
    max_consequent: int | None = declared(
        "The most items in a consequent. None lifts the limit.",
        SHAPE,
        1,
        check=whole_number,
        metavar="N|none",
        parse=_or_none,
    )
    antecedent: Items | None = declared_items(
        "The items, or a table's columns, allowed in an antecedent."
    )
    consequent: Items | None = declared_items("The same for a consequent.")


@dataclass(frozen=True, kw_only=True)
class RuleOptions(RuleFilters, SearchOptions):
    by: str | None = declared(
        "The measure that ranks the best: leverage, support, or with a threshold any other.",
        THRESHOLDS,
        metavar="MEASURE",
    )
    redundant: bool | None = declared(
        "Keep rules that a simpler one matches in confidence. By default, only with a threshold.",
        THRESHOLDS,
    )
    support_of: str = declared(
        "rule, or antecedent to apply the support threshold to that side alone.",
        THRESHOLDS,
        "rule",
        check=one_of("rule", "antecedent"),
        metavar="PART",
    )
    across: str | None = declared(
        "Find only rules whose two sides share no category of this level.",
        SHAPE,
        check=_level,
        metavar="LEVEL",
    )


@dataclass(frozen=True, kw_only=True)
class SurveyOptions(ResourceOptions, Level, MaxLength):
    min_supports: float | Iterable[float] | None = declared(
        "The supports to try.",
        THRESHOLDS,
        check=_each(_support),
        metavar="FLOAT...",
        flags=("--min-support", "--min-supports"),
    )
    min_counts: int | Iterable[int] | None = declared(
        "The counts to try.",
        THRESHOLDS,
        check=_each(whole_number),
        metavar="INTEGER...",
        flags=("--min-count", "--min-counts"),
    )
