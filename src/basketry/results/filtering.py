"""Choosing rows by their items and their numbers."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from basketry.common.checks import number
from basketry.common.errors import InputError, spell, unknown
from basketry.data.rows import offsets_of
from basketry.data.vocabulary import codes_of, recode
from basketry.kernels.arrays import Counts, Flags, ItemCodes, Rows
from basketry.results.origin import Origin

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns


def select(
    patterns: "Patterns", mask: ArrayLike | None, conditions: Mapping[str, Any]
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
            given[name] = as_list(value)
            kept = kept & _holding(patterns, name, given[name])
    how = f" by {spell(**given)}" if given else ""
    return kept, f"Filtering{how}", why_none


def as_list(items: object) -> list[object]:
    """One item or several, as a list."""
    several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
    return list(items) if several else [items]  # type: ignore[call-overload]


def codes_in(origin: Origin, items: list[object]) -> ItemCodes:
    """The codes of items that a user typed, with -1 for one that is in the data but too rare."""
    known = origin.names
    if origin.source and origin.source.names.type == known.type:
        known = pa.concat_arrays([known, origin.source.names])
    return recode(known, origin.names)[codes_of(known, items)]


def flagged_in(rows: Rows, flags: Flags) -> Counts:
    """How many items of each row are flagged, by code."""
    return np.diff(offsets_of(flags.take(rows.items).view(np.int8))[rows.offsets])


def holds_all(patterns: "Patterns", sides: Iterable[Rows], codes: ArrayLike) -> Flags:
    """Which rows have every one of the items on some of these sides."""
    distinct = np.unique(codes)
    wanted = np.isin(np.arange(len(patterns.origin.names)), distinct)
    return np.equal(sum(flagged_in(side, wanted) for side in sides), len(distinct))


def _checked(mask: ArrayLike, rows: int) -> Flags:
    flags = np.asarray(mask)
    if flags.shape != (rows,) or (rows and flags.dtype != bool):
        raise InputError(
            f"A mask needs one boolean for each of the {rows:,} rows, "
            f"but this has the shape {flags.shape} and the type {flags.dtype}."
        )
    return flags.astype(bool)


def _holding(patterns: "Patterns", condition: str, items: list[object]) -> Flags:
    choices = {"contains": patterns.sides}
    if len(patterns.sides) > 1:
        named = zip(patterns.side_names, patterns.sides, strict=True)
        choices |= {f"{name}_has": (side,) for name, side in named}
    if condition not in choices:
        bounds = [f"{end}_{name}" for name in patterns.numeric_names for end in ("min", "max")]
        raise unknown(f"filter of {patterns.noun[1]} called", condition, [*choices, *bounds])
    return holds_all(patterns, choices[condition], codes_in(patterns.origin, items))
