"""What a model's Item elements are called here, so that they match the items of data."""

from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from basketry.common.errors import quoted
from basketry.data.arrow import from_items
from basketry.data.catalogue import Cell
from basketry.data.vocabulary import Item, clean
from basketry.results.files.pmml.parsing import Attributes, Document


class Items(NamedTuple):
    """In ascending order of name, so that a position is a code."""

    names: pa.Array
    ids: pa.Array
    columns: set[str]
    """The fields of a table that gave items."""


def items_of(document: Document) -> Items:
    field = _item_field(document)
    are_integers = document.data_types.get(field or "") == "integer"
    named: list[tuple[Item, str]] = []
    columns = set()
    for item in document.items:
        name, column = _name_of(item, field)
        if document.description is None:  # Our own were cleaned when their data was read.
            name = clean(name)
        if not name:
            raise ValueError(f"the item with the id {quoted([item.get('id')])} has no value")
        named.append((_integer(name) if are_integers else name, item.get("id", "")))
        columns |= {clean(column)} if column else set()
    named.sort()
    names = [name for name, _ in named]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"several items are called {quoted(repeated[:1])}")
    return Items(
        from_items(names, pa.int64() if are_integers else pa.string()),
        from_items([one for _, one in named], pa.string()),
        columns,
    )


def _item_field(document: Document) -> str | None:
    """The field that holds every item, if the data had a line for each, and was not a table."""
    fields = [one for one in document.mining_fields if one.get("usageType") != "supplementary"]
    others = [one for one in fields if one.get("usageType") != "group"]
    return others[0].get("name") if len(fields) > len(others) == 1 else None


def _name_of(item: Attributes, item_field: str | None) -> tuple[str, str | None]:
    """With its column. As in `read`, a cell is `column=value`, and a flag is its column's name."""
    value, field = item.get("value", ""), item.get("field")
    if not field or field == item_field:
        return value, None
    category = item.get("category") or value.removeprefix(Cell(field, "").item)
    if value == field or category.lower() == "true":
        return field, None
    return Cell(field, clean(category)).item, field


def _integer(name: str) -> int:
    digits = name.removeprefix("-")
    if not (digits.isdecimal() and len(digits) < 20 and -(2**63) <= int(name) < 2**63):
        raise ValueError(f"its items are said to be integers, but one is {quoted([name])}")
    return int(name)
