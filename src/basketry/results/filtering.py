"""Choosing rows by their items and their numbers."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from basketry.common.errors import InputError, option, spell, unknown
from basketry.kernels.arrays import Flags, ItemCodes
from basketry.results.display import counted
from basketry.results.origin import Origin
from basketry.transactions.rows import offsets_of
from basketry.transactions.vocabulary import codes_of, recode

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns


def select(
    patterns: "Patterns", mask: ArrayLike | None, conditions: Mapping[str, Any]
) -> tuple[Flags, str]:
    """Which rows pass, and a sentence that says so or explains why none does."""
    kept = np.ones(len(patterns), bool) if mask is None else _checked(mask, len(patterns))
    given = {name: value for name, value in conditions.items() if value is not None}
    why_none = ""
    for name, value in given.items():
        before = kept
        if name.startswith(("min_", "max_")):
            values, is_least = patterns[name[4:]], name.startswith("min_")
            if not isinstance(value, Real) or value != value:
                raise InputError(f"{option(name)} must be a number, not {value!r}.")
            kept = kept & (values >= float(value) if is_least else values <= float(value))
            if before.any() and not kept.any():
                best = (np.fmax if is_least else np.fmin).reduce(values[before])
                why_none = f" The {'highest' if is_least else 'lowest'} {name[4:]} is {best}."
        else:
            given[name] = as_list(value)
            kept = kept & _holding(patterns, name, given[name])
    how = f" by {spell(**given)}" if given else ""
    of = counted(len(patterns), *patterns.noun)
    return kept, f"Filtering{how} kept {kept.sum():,} of {of}.{why_none}"


def as_list(items: object) -> list[object]:
    """One item or several, as a list."""
    several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
    return list(items) if several else [items]  # type: ignore[call-overload]


def codes_in(origin: Origin, items: list[object]) -> ItemCodes:
    """The codes of items that a user typed, with -1 for one that is in the data but too rare."""
    known = origin.source.names if origin.source else origin.names
    return recode(known, origin.names)[codes_of(known, items)]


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
    codes = np.unique(codes_in(patterns.origin, items))
    held = np.zeros(len(patterns), np.int64)
    for side in choices[condition]:
        held += np.diff(offsets_of(np.isin(side.items, codes).view(np.int8))[side.offsets])
    return np.equal(held, len(codes))
