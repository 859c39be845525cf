"""Options, turned into the counts and codes of the data at hand."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from basketry.common.checks import several
from basketry.common.errors import InputError, option, spell
from basketry.common.limits import NEVER
from basketry.data import Dataset
from basketry.data.catalogue import Cell
from basketry.data.levels.hierarchy import above, ancestors_among, level_of
from basketry.data.vocabulary import Item, codes_of
from basketry.kernels.arrays import Flags
from basketry.measures import lookup
from basketry.options.mining import DEFAULT_TOP, PatternOptions, SearchOptions
from basketry.options.sequences import SequenceSearchOptions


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


def limits_of(
    data: Dataset, options: PatternOptions | SequenceSearchOptions, shortest: int
) -> dict[str, Any]:
    """The fields that all queries have. `shortest` is the default for `min_length`."""
    if options.min_support is not None and options.min_count is not None:
        raise InputError(f"Give {option('min_support')} or {option('min_count')}, not both.")
    least, most = options.min_length or shortest, options.max_length or NEVER
    if least > most:
        raise InputError(
            f"{spell(max_length=most)} leaves nothing, as {option('min_length')} is {least}."
        )
    excluded = named(data, options.exclude or ())
    included = _included(data, several(getattr(options, "include", None)))
    if both := names_of(data, included & excluded):
        raise InputError(f"{both[0]!r} is in both {option('include')} and {option('exclude')}.")
    share = options.min_support
    return {
        "data": data,
        "min_count": options.min_count if share is None else least_count(share, data.total),
        "min_length": least,
        "max_length": most,
        "included": included,
        "usable": ~excluded,
    }


def searched(
    data: Dataset, options: SearchOptions | SequenceSearchOptions, shortest: int
) -> dict[str, Any]:
    """The same with `top`, which stands in for a threshold."""
    fields = limits_of(data, options, shortest)
    if fields["min_count"] is None and options.is_levelwise:
        name = {"apriori": "Apriori", "gsp": "GSP"}[options.algorithm]
        raise InputError(f"{name} needs {option('min_support')} or {option('min_count')}.")
    return fields | {"top": options.top or (None if fields["min_count"] else DEFAULT_TOP)}


def ranking_measure(by: str | None, is_open: bool, top: int | None) -> str:
    """What ranks the best rules. A query is open if it has no support threshold."""
    name = "leverage" if by is None else lookup(by).name
    if is_open and name not in ("leverage", "support"):
        raise InputError(
            f"Ranking by {name} needs {option('min_support')} or {option('min_count')}: "
            "with no support threshold, rare coincidences would win."
        )
    if by is not None and top is None:
        raise InputError(
            f"{option('by')} ranks the best rules, so say how many, as in {spell(top=100)}."
        )
    return name


def named(data: Dataset, items: object) -> Flags:
    """Which items are named, themselves or by their column. With None, all are."""
    if items is None:
        return np.ones(len(data.names), bool)
    named = data.catalogue.columns.expanded(several(items), data.names) if items else ()
    return _flags(data, tuple(named))


def names_of(data: Dataset, flags: Flags) -> list[Item]:
    return sorted(data.names[code].as_py() for code in np.flatnonzero(flags).tolist())


def _included(data: Dataset, items: tuple[object, ...]) -> Flags:
    if not (items and level_of(data.catalogue)):
        return _flags(data, items)
    known = data.names.to_pylist()
    for level in (one for one in data.catalogue.levels if one in items and one not in known):
        raise InputError(
            f"Every result must hold all of {option('include')}, so it cannot name the level "
            f"{level!r}. Name a category, or give the level as {option('antecedent')} or "
            f"{option('consequent')}."
        )
    flags = _flags(data, items)
    if both := names_of(data, flags & above(ancestors_among(data.names, data.catalogue), flags)):
        raise InputError(
            f"{option('include')} has {both[0]!r} and an item within it, but no result holds an "
            "item with its own category. Keep one of them."
        )
    return flags


def _flags(data: Dataset, items: tuple[object, ...]) -> Flags:
    flags = np.zeros(len(data.names), bool)
    if items:
        flags[codes_of(data.names, _as_mined(data, items))] = True
    return flags


def _as_mined(data: Dataset, items: tuple[object, ...]) -> tuple[object, ...]:
    """Beside categories, integers have become text. At one level, plain items are gone."""
    if (level := level_of(data.catalogue)) is None:
        return items
    items = tuple(str(item) if isinstance(item, Integral) else item for item in items)
    for item, category in data.catalogue.levels.get(level, {}).items():
        if item in items and (own := Cell(level, category).item) != item:
            raise InputError(
                f"With {spell(level=level)} the items are categories, and {item!r} counts as "
                f"{own!r}. Name that, or leave it out by reading with {option('missing')}."
            )
    return items
