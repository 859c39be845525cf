"""Any result as a plain table for a page, under headings that need no manual."""

from typing import NamedTuple

import pyarrow as pa

from basketry.plot.parts.text import heading
from basketry.reporting.glossary import glossary_of
from basketry.results import Result
from basketry.results.display.preview import column_of

_HEADINGS = {
    "antecedent": "If",
    "consequent": "Then",
    "other": "Or",
    "sequence": "In this order",
    "other_confidence": "Against",
    "reverse_count": "Other order",
}
_LEFT_OUT = (
    "antecedent_count",
    "consequent_count",
    "other_count",
    "other_antecedent_count",
    "p",
    "adjusted_p",
)
_LABELS = ("item", "other", "group", "given")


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
        name
        for name in first.column_names
        if name.removeprefix("mined_") not in (*_LEFT_OUT, *without)
    ]
    meanings = glossary_of(result, names, unit)

    def column(name: str) -> Column:
        values, is_label = first[name].to_pylist(), name in _LABELS
        shown = column_of(name.removeprefix("other_"), values, is_label)
        figures = values if shown.numeric and not is_label else None
        return Column(
            _HEADINGS.get(name, heading(name)), meanings.get(name, ""), shown.cells, figures
        )

    return Table(list(map(column, names)), len(first), len(result), result.noun)
