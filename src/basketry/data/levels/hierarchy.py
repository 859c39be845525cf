"""How items and categories are related, by name and by code."""

from collections.abc import Sequence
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


def completed(catalogue: Catalogue) -> Levels:
    """The levels by the items' text, with each category as an item that is in itself.

    Whatever is in a category is also in that category's parent, even if its own row left that out.
    """
    levels: Levels = {}
    for level, given in catalogue.levels.items():
        own: dict[Item, str] = {str(item): category for item, category in given.items()}
        for finer in reversed(levels.values()):
            parents = {category: own[item] for item, category in finer.items() if item in own}
            own = {item: parents[one] for item, one in finer.items() if one in parents} | own
        levels[level] = own | {Cell(level, category).item: category for category in own.values()}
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


def below(ancestors: ItemCodes, items: Sequence[int]) -> Flags:
    """Which items are descendants of any of these."""
    return np.asarray(np.isin(ancestors, items).any(axis=1))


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
    mined, order = level_of(catalogue), list(catalogue.levels)
    if mined in order[order.index(level) + 1 :]:
        raise InputError(
            f"{spell(across=level)} is finer than {spell(level=mined)}. "
            f"Give a coarser level as {option('across')}."
        )
    of, items = completed(catalogue)[level], map(str, names.to_pylist())
    numbers = {category: number for number, category in enumerate(dict.fromkeys(of.values()))}
    return np.array([numbers[of[item]] if item in of else -1 for item in items], np.int32)
