"""Choosing rows by their items and their numbers."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from basketry.common.checks import number, several
from basketry.common.errors import InputError, unknown
from basketry.common.notes import Call, Note
from basketry.data.rows import flagged_in
from basketry.data.vocabulary import codes_of, recode
from basketry.kernels.arrays import Flags, ItemCodes, Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import PatternTable


def select(
    patterns: PatternTable, mask: ArrayLike | None, conditions: Mapping[str, Any]
) -> tuple[Flags, str, str]:
    """Which rows pass, the conditions in words, and why none passes if that is so."""
    kept = np.ones(len(patterns), bool) if mask is None else _checked(mask, len(patterns))
    given = {name: value for name, value in conditions.items() if value is not None}
    why_none = ""
    for name, value in given.items():
        before = kept
        if name.startswith(("min_", "max_")):
            values, is_least = patterns[name[4:]], name.startswith("min_")
            bound = number(name, value)
            kept = kept & (values >= bound if is_least else values <= bound)
            if before.any() and not kept.any():
                best = (np.fmax if is_least else np.fmin).reduce(values[before])
                why_none = f"The {'highest' if is_least else 'lowest'} {name[4:]} is {best}."
        else:
            given[name] = list(several(value))
            kept = kept & _holding(patterns, name, given[name])
    return kept, Note("Filtering by $how", how=Call(given)) if given else "Filtering", why_none


def codes_in(origin: Origin, items: list[object]) -> ItemCodes:
    """The codes of items that a user typed, with -1 for one that is in the data but too rare."""
    known = origin.names
    if origin.source and origin.source.names.type == known.type:
        known = pa.concat_arrays([known, origin.source.names])
    return recode(known, origin.names)[codes_of(known, items)]


def flags_in(origin: Origin, items: object) -> Flags:
    """Which items are named, themselves or by their column. With None, all are."""
    if items is None:
        return np.ones(len(origin.names), bool)
    codes = codes_in(origin, list(origin.item_columns.expanded(several(items), origin.names)))
    return np.isin(np.arange(len(origin.names)), codes)


def holds_all(patterns: PatternTable, sides: Iterable[Rows], codes: ArrayLike) -> Flags:
    """Which rows have every one of the items on some of these sides."""
    distinct = np.unique(codes)
    sides, codes_here = list(sides), np.arange(len(patterns.origin.names))
    holds = np.ones(len(patterns), bool)
    for code in distinct:  # One at a time, since a sequence may hold an item twice.
        holds &= np.greater(sum(flagged_in(side, codes_here == code) for side in sides), 0)
    return holds


def _checked(mask: ArrayLike, rows: int) -> Flags:
    flags = np.asarray(mask)
    if flags.shape != (rows,) or (rows and flags.dtype != bool):
        raise InputError(
            f"A mask needs one boolean for each of the {rows:,} rows, "
            f"but this has the shape {flags.shape} and the type {flags.dtype}."
        )
    return flags.astype(bool)


def _holding(patterns: PatternTable, condition: str, items: list[object]) -> Flags:
    choices = {"contains": patterns.sides}
    if len(patterns.sides) > 1:
        named = zip(patterns.side_names, patterns.sides, strict=True)
        choices |= {f"{name}_has": (side,) for name, side in named}
    if condition not in choices:
        bounds = [f"{end}_{name}" for name in patterns.numeric_names for end in ("min", "max")]
        raise unknown(f"filter of {patterns.noun[1]} called", condition, [*choices, *bounds])
    return holds_all(patterns, choices[condition], codes_in(patterns.origin, items))
