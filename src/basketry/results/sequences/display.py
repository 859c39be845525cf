"""Showing sequential patterns and rules so that their order is plain."""

from basketry.patterns.tables import PatternTable
from basketry.results.display.preview import Column, Preview, preview_of

_RULES = "The consequent comes later than the whole antecedent."
_SETS = "Items in brackets are in one event."


def ordered_preview(first_rows: PatternTable, total: int) -> Preview:
    table = first_rows.to_arrow()
    preview, legend = preview_of(table, total), []
    if len(first_rows.sides) > 1:
        preview.columns.insert(1, Column("", ["⇒"] * len(table), numeric=True))
        legend.append(_RULES)
    if any(event[1:] for pattern in table.column(0).to_pylist() for event in pattern):
        legend.append(_SETS)
    return preview._replace(legend=" ".join(legend))
