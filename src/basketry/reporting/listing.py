"""Any result as a plain table for a page, under headings that need no manual."""

from typing import NamedTuple

import pyarrow as pa

from basketry.plot.parts.text import heading
from basketry.results import Result
from basketry.results.display.preview import preview_of

# Each column's heading, and what it means.
_COLUMNS = {
    "antecedent": ("If", ""),
    "consequent": ("Then", ""),
    "items": ("Items", ""),
    "other": ("Or", ""),
    "sequence": ("In this order", "Items in brackets come at the same time."),
    "count": ("Count", "How many {unit} hold all of the row's items."),
    "support": ("Share", "The count as a share of all {unit}."),
    "confidence": (
        "How often",
        "Of the {unit} with the “if” items, the share with the “then” item. "
        "After (anything), it is that item's share of all.",
    ),
    "other_confidence": ("Against", "The same share on the other side."),
    "reverse_count": (
        "Other order",
        "How many {unit} have the last two steps the other way round.",
    ),
    "expected_count": ("Expected", "The count that {unit} of like size would give."),
    "adjusted_lift": ("Times expected", "The count over the expected count."),
    "likeness": (
        "Likeness",
        "From -1 to 1: how alike the other items are that each comes with. "
        "True alternatives are above 0.",
    ),
    "utility": ("Sales", "What the items brought in, where all were bought."),
    "revenue": ("Sales", "What the “then” item brought in, where the “if” items were bought too."),
    "extra_revenue": (
        "Extra sales",
        "The part of that beyond what {unit} of like size would give.",
    ),
    "audience": ("Lacking it", "How many {unit} have the “if” items and not the “then” item."),
    "opportunity": (
        "Gap",
        "What those would bring if they took it as often: "
        "a guide to a campaign's size, not a forecast.",
    ),
    "group": ("Group", ""),
    "change": ("Change", ""),
}


class Column(NamedTuple):
    heading: str
    meaning: str
    cells: list[str]
    values: list[object] | None
    """What it sorts by, if it holds numbers."""


class Table(NamedTuple):
    columns: list[Column]
    rows: int
    total: int
    noun: tuple[str, str]


def table_of(result: Result, rows: int, unit: str, *without: str) -> Table:
    """The first rows. Test statistics and counts that only lead to a share are left out."""
    first: pa.Table = result.head(rows).to_arrow()
    names = [
        name for name in first.column_names if name in (*_COLUMNS, "item") and name not in without
    ]
    labels = [name for name in names if name in ("item", "other", "group")]
    shown = first.select(names).rename_columns(
        [n.replace("other_confidence", "mined_confidence") for n in names]
    )

    def column(name: str, cells: list[str]) -> Column:
        title, meaning = _COLUMNS.get(name, (heading(name), ""))
        kind = first.schema.field(name).type
        is_figure = name not in labels and (pa.types.is_integer(kind) or pa.types.is_floating(kind))
        return Column(
            title, meaning.format(unit=unit), cells, first[name].to_pylist() if is_figure else None
        )

    cells = (one.cells for one in preview_of(shown, len(first), labels).columns)
    return Table(list(map(column, names, cells)), len(first), len(result), result.noun)
