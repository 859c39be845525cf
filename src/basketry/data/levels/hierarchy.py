"""How items and categories are related, by name and by code."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, spell, unknown
from basketry.data.catalogue import Catalogue, Cell
from basketry.data.rows import lengths_of, offsets_of
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Flags, ItemCodes, Rows

ALL = "all"
"""As a level: the items together with their categories of every level."""
Levels = dict[str, dict[Item, str]]


@dataclass(frozen=True)
class Hierarchy(Catalogue):
    """The catalogue of data whose categories are items. Its `levels` place those too."""

    level: str = ALL


def level_of(catalogue: Catalogue) -> str | None:
    return catalogue.level if isinstance(catalogue, Hierarchy) else None


def check_level(catalogue: Catalogue, name: str, level: str, *others: str) -> None:
    """Refuse a value of the option `name` that is neither a level nor one of the `others`."""
    if not catalogue.levels:
        raise InputError(
            f"{spell(**{name: level})} needs categories, and this data has none. Add them with "
            "with_categories, or as categories in a command or on Spark."
        )
    if level not in (known := [*catalogue.levels, *others]):
        raise unknown("level", level, known)


def with_categories_placed(catalogue: Catalogue) -> Levels:
    """The levels by the items' text. A category is in itself, and in any that has all its items."""
    plain = {
        level: {str(item): category for item, category in categories.items()}
        for level, categories in catalogue.levels.items()
    }
    levels: Levels = {level: {**categories} for level, categories in plain.items()}  # type: ignore[dict-item]
    for at, (level, categories) in enumerate(plain.items()):
        for coarser in list(plain)[at:]:
            parents: dict[str, set[str | None]] = {}
            for item, category in categories.items():
                parents.setdefault(category, set()).add(plain[coarser].get(item))
            for category, (parent, *others) in parents.items():
                if parent is not None and not others:
                    levels[coarser][Cell(level, category).item] = parent
    return levels


def ancestors_among(names: pa.Array, catalogue: Catalogue) -> ItemCodes:
    """A row for each item, with the code of its ancestor at each level, or -1.

    There are no columns unless the data holds all levels.
    """
    if level_of(catalogue) != ALL:
        return np.empty((len(names), 0), np.int32)
    code_of = {name: code for code, name in enumerate(names.to_pylist())}
    ancestors = np.full((len(names), len(catalogue.levels)), -1, np.int32)
    for column, (level, categories) in enumerate(catalogue.levels.items()):
        for name, code in code_of.items():
            if name in categories and (above := Cell(level, categories[name]).item) != name:
                ancestors[code, column] = code_of.get(above, -1)
    return ancestors


def above(ancestors: ItemCodes, items: ItemCodes | Flags) -> Flags:
    """Which items are ancestors of any of these."""
    return np.isin(np.arange(len(ancestors)), ancestors[items])


def without_ancestors(sets: Rows, ancestors: ItemCodes) -> Rows:
    """Each set without the categories that its other items imply."""
    rows = (np.arange(len(sets.offsets) - 1) << 32).repeat(lengths_of(sets))
    keys, is_kept = rows | sets.items, np.ones(len(sets.items), bool)
    for column in ancestors.T:
        implied = (rows + column[sets.items])[column[sets.items] >= 0]
        places = np.searchsorted(keys, implied).clip(max=len(keys) - 1)
        is_kept[places[keys[places] == implied]] = False
    return Rows(offsets_of(is_kept.view(np.int8))[sets.offsets], sets.items[is_kept])


def categories_at(level: str, names: pa.Array, catalogue: Catalogue) -> ItemCodes:
    """A number for each item's category at the level that rules are to cross, or -1."""
    check_level(catalogue, "across", level)
    _check_nested(level, catalogue)
    categories, items = catalogue.levels[level], names.to_pylist()
    numbers = {category: number for number, category in enumerate(set(categories.values()))}
    return np.array([numbers[categories[i]] if i in categories else -1 for i in items], np.int32)


def _check_nested(across: str, catalogue: Catalogue) -> None:
    """A category that is mined as an item must not straddle those that its rules are to cross."""
    mined, order, parents = level_of(catalogue), list(catalogue.levels), catalogue.levels[across]
    finer = order[: order.index(across)]
    if mined not in (None, ALL, across, *finer):
        raise InputError(
            f"{spell(across=across)} is finer than {spell(level=mined)}. "
            f"Give a coarser level as {option('across')}."
        )
    for level in (one for one in finer if mined in (ALL, one)):
        for item, category in catalogue.levels[level].items():
            if item in parents and Cell(level, category).item not in parents:
                raise InputError(
                    f"{spell(across=across)} cannot be combined with {spell(level=mined)}, as "
                    f"the items of the {level} {category!r} are not all in one {across}."
                )
