"""Small tables that say something of each item, and which of their rows is whose."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

from basketry.common.errors import InputError, quoted
from basketry.data.catalogue import Catalogue
from basketry.data.vocabulary import Item, as_item

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Lookup:
    """Each row starts with an item or its code."""

    label: str
    """What messages call it."""
    header: Row | None
    rows: Sequence[Row]
    is_guessed: bool = False
    """Whether only its looks told if the first row is a header."""

    @property
    def width(self) -> int:
        return len(self.header or next(iter(self.rows), (None, None)))

    def settled(self, items: Sequence[Item], catalogue: Catalogue) -> "Lookup":
        """With the header that the items show: a row that starts with one of them is none."""
        if not self.is_guessed:
            return self
        first, *rest = [self.header, *self.rows] if self.header else self.rows or [()]
        if not first:
            return self
        is_data = replace(self, rows=[first]).matches(items, catalogue) or any(
            row[1:] == first[1:] for row in rest
        )
        header, rows = (None, [first, *rest]) if is_data else (first, rest)
        return Lookup(self.label, header, rows)

    def matches(self, items: Sequence[Item], catalogue: Catalogue) -> dict[Item, list[Row]]:
        """The rows of each item that has any, by its code or else by its name."""

        def key_of(cell: object) -> str:
            return spelling(cell).casefold() if catalogue.is_folded else spelling(cell)

        rows = defaultdict(list)
        for row in self.rows:
            rows[key_of(row[0])].append(row)
        rows.pop("", None)
        found = {
            item: rows.get(key_of(catalogue.codes.get(item))) or rows.get(key_of(item))
            for item in items
        }
        return {item: own for item, own in found.items() if own}

    def unmatched(self, items: Sequence[Item]) -> InputError:
        if not self.rows:
            return InputError(f"There are no rows in {self.label}.")
        return InputError(
            f"No item is in {self.label}. It starts with {quoted(row[0] for row in self.rows)}, "
            f"and the items are such as {quoted(items)}. Put the items in its first column."
        )


@singledispatch
def lookup_of(table: object) -> Lookup:
    """`basketry.reading`, which makes all transactions, registers files and frames here."""
    raise InputError(f"An object of type {type(table).__name__} is no table of items.")


@lookup_of.register
def _(table: Mapping) -> Lookup:  # type: ignore[type-arg]
    return Lookup("the mapping", None, list(table.items()))


@lookup_of.register
def _(table: Lookup) -> Lookup:
    return table


def spelling(cell: object) -> str:
    """A cell as text, so that 58, 58.0 and "58" agree. An empty one has none."""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, Collection) and not isinstance(cell, str):
        raise InputError(
            f"A table of items holds one value in a cell, not {quoted([cell])}. "
            "Give each item a row, or a key, of its own."
        )
    with suppress(InputError):  # A fraction or a date is no item, but may name a category.
        cell = as_item(cell)
    return "" if cell is None else str(cell)


def new_names(table: object, items: Sequence[Item], catalogue: Catalogue) -> list[Item | None]:
    """What a table of two columns calls each item. One that it lacks keeps its name."""
    lookup = lookup_of(table).settled(items, catalogue)
    if lookup.width != 2:
        raise InputError(
            f"To rename items, {lookup.label} needs two columns: an item and its new name. "
            f"It has {lookup.width}."
        )
    matches = lookup.matches(items, catalogue)
    if items and not matches and not isinstance(table, Mapping):
        raise lookup.unmatched(items)
    renamed = {}
    for item, rows in matches.items():
        renamed[item], *others = names = list(dict.fromkeys(as_item(row[1]) for row in rows))
        if others:
            raise InputError(f"In {lookup.label}, {item!r} has several new names: {quoted(names)}.")
    to_text = any(isinstance(new, str) for new in renamed.values())
    kept = {item: str(item) if to_text and isinstance(item, int) else item for item in items}
    return [renamed.get(item, kept[item]) for item in items]
