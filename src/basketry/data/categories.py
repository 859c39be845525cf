"""A table of categories, checked and matched with the items."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

import pyarrow as pa

from basketry.common.errors import InputError, counted, quoted
from basketry.common.notes import Note, Quote
from basketry.data.catalogue import Catalogue
from basketry.data.lookups import Lookup, lookup_of, spelling

Child = TypeVar("Child")

_UNPLACED = "No category is given for $number ($items)."


def categorised(
    table: object, names: pa.Array, catalogue: Catalogue, notes: Sequence[str]
) -> tuple[Catalogue, tuple[str, ...]]:
    """The catalogue with this table's levels in place of any others, and the notes to match."""
    items = names.to_pylist()
    lookup = lookup_of(table).settled(items, catalogue)
    levels = _level_names(lookup)
    lookup = replace(lookup, rows=[tuple(map(spelling, row)) for row in lookup.rows])
    matches = lookup.matches(items, catalogue)
    if items and not matches:
        raise lookup.unmatched(items)
    for (child, kind), (parent, level) in combinations(enumerate(["item", *levels]), 2):
        _one_parent(((row[child], row[parent]) for row in lookup.rows), kind, level, lookup)
    found = {
        level: _one_parent(
            ((item, row[at]) for item, rows in matches.items() for row in rows),
            "item",
            level,
            lookup,
        )
        for at, level in enumerate(levels, 1)
    }
    notes = [note for note in notes if getattr(note, "fact", None) != _UNPLACED]
    if unplaced := [item for item in items if not any(item in each for each in found.values())]:
        notes.append(Note(_UNPLACED, number=counted(len(unplaced), "item"), items=Quote(unplaced)))
    return replace(catalogue, levels=found), tuple(notes)


def _level_names(lookup: Lookup) -> list[str]:
    if lookup.width < 2:
        raise InputError(
            f"For categories, {lookup.label} needs the item and then a column for each level, "
            "but it has only one column."
        )
    if lookup.header is None:
        if lookup.width > 2:
            raise InputError(
                f"The levels in {lookup.label} have no names. Give it a header, such as "
                "item, category, department."
            )
        return ["category"]
    levels = list(map(spelling, lookup.header[1:]))
    if len({level.casefold() for level in levels} - {"", "all"}) < len(levels):
        raise InputError(
            f"Each level in {lookup.label} needs a name of its own, other than 'all', which "
            f"means every level. They are {quoted(levels, 12)}."
        )
    return levels


def _one_parent(
    pairs: Iterable[tuple[Child, str]], kind: str, level: str, lookup: Lookup
) -> dict[Child, str]:
    parents: dict[Child, str] = {}
    for child, parent in pairs:
        if child != "" and parent and parents.setdefault(child, parent) != parent:
            way_out = (
                "Keep one of its rows."
                if kind == "item"
                else "Order the levels from finest to broadest, and name each category apart."
            )
            raise InputError(
                f"In {lookup.label}, the {kind} {child!r} has more than one {level}: "
                f"{parents[child]!r} and {parent!r}. {way_out}"
            )
    return parents
