"""All that the page's script shows. It chooses and orders rows, but computes no figure."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.patterns.ordering import sort_key
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.scales import Scale, round_number, scale_of, spread
from basketry.plot.parts.text import heading, number
from basketry.plot.parts.theme import RAMP
from basketry.plot.scatter import usual_axes
from basketry.reporting.chance import Doubt, Verdicts, verdicts_on
from basketry.reporting.glossary import hints_of
from basketry.results import Rules
from basketry.results.display.preview import column_of
from basketry.results.patterns import Patterns

_STOPS = 40
_MONEY = {"utility", "revenue", "extra_revenue", "opportunity"}
_WORKINGS = {"leverage", "expected_count", "adjusted_p"}
_ROOMY = 6  # More columns than this crowd the names out.


class Explorer(NamedTuple):
    columns: list[str]
    folded: set[str]
    """The columns that are shown only on request."""
    hints: dict[str, str]
    sliders: dict[str, list[float]]
    axes: dict[str, tuple[str, Scale]]
    doubts: list[Doubt]
    """The kinds that some row is marked with."""
    size_unchecked: bool
    has_money: bool
    data: dict[str, object]


def columns_of(rows: Patterns, by: str) -> list[str]:
    """The table's numeric columns."""
    usual = ["count", *rows.usual_measures, rows.shown_too]
    extra = (name for name in rows.extra if name in _WORKINGS or not name.endswith("_count"))
    return list(dict.fromkeys([*usual, by, *extra]))


def explorer_of(ranking: Ranking) -> Explorer:
    rows = ranking.rows
    values = {name: rows[name] for name in columns_of(rows, ranking.by)}
    plotted = dict(zip(("x", "y", "shade"), ("support", *usual_axes(rows)), strict=True))
    drawn = {role: values[name] for role, name in plotted.items()}
    drawn["y"] = spread(plotted["y"], drawn["y"])
    axes = {role: (name, scale_of(name, drawn[role])) for role, name in plotted.items()}
    stops = {name: found for name in plotted.values() if (found := _stops(values[name]))}
    columns = {name: _column(rows, name) for name in values}
    verdicts = verdicts_on(rows, ranking.whole) if isinstance(rows, Rules) else Verdicts([], False)
    doubts = [doubt for doubt in Doubt if doubt in verdicts.doubts]
    data: dict[str, object] = {
        "noun": rows.noun,
        "total": ranking.total,
        "names": ranking.names,
        "totals": _totals(ranking),
        "fields": _fields(ranking),
        "sides": ranking.sides,
        "doubts": [doubts.index(doubt) + 1 if doubt else 0 for doubt in verdicts.doubts],
        "by": ranking.by,
        "columns": columns,
        "stops": {
            name: [_stop(name, limit, columns[name]) for limit in found]
            for name, found in stops.items()
        },
        "dots": {
            role: scale.shares(drawn[role]).round(4).tolist() for role, (_, scale) in axes.items()
        },
        "ramp": RAMP,
    }
    return Explorer(
        columns=list(values),
        folded=_WORKINGS & values.keys() - {ranking.by} if len(values) > _ROOMY else set(),
        hints=hints_of(rows),
        sliders=stops,
        axes=axes,
        doubts=doubts,
        size_unchecked=verdicts.size_unchecked,
        has_money=not _MONEY.isdisjoint(values),
        data=data,
    )


def _column(rows: Patterns, name: str) -> dict[str, Any]:
    values = rows[name]
    listed = values.tolist()
    return {
        "heading": heading(name),
        # Further digits would be a quarter of the page.
        "values": [float(f"{one:.10g}") for one in listed] if values.dtype.kind == "f" else listed,
        "cells": column_of(name, listed).cells,
        "descending": not np.array_equal(sort_key(rows, name), values, equal_nan=True),
    }


def _totals(ranking: Ranking) -> dict[int, int]:
    """How many rows of the whole result hold each item, if the page lacks some."""
    if ranking.whole is None or len(ranking.whole) == len(ranking.rows):
        return {}
    codes = len(ranking.whole.origin.names)
    totals = np.sum([np.bincount(side.items, minlength=codes) for side in ranking.whole.sides], 0)
    return {code: int(totals[code]) for code in ranking.names}


def _fields(ranking: Ranking) -> dict[int, str]:
    """Each item's column in a table, unless some row shows that its values can go together."""
    cell_of = ranking.rows.origin.item_columns.cell_of
    fields = {code: cell.column for code, name in ranking.names.items() if (cell := cell_of(name))}
    repeated = {
        field
        for items in (ranking.items if fields else ())
        for field, times in Counter(map(fields.get, items)).items()
        if times > 1
    }
    return {code: field for code, field in fields.items() if field not in repeated}


def _stops(values: NDArray[Any]) -> list[float]:
    """Round limits for a slider, spaced so that each drops about as many rows."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return []
    limits = np.quantile(finite, np.linspace(0, 1, _STOPS), method="lower")
    rounded = {float(f"{limit:.2g}") for limit in limits}
    return sorted(limit for limit in rounded if finite.min() < limit <= finite.max())


def _stop(name: str, limit: float, column: dict[str, Any]) -> dict[str, object]:
    """A row that is shown as the limit passes it, even if it was rounded up to that."""
    shown, cells = number(name, limit), zip(column["values"], column["cells"], strict=True)
    least = min([limit, *(value for value, cell in cells if cell == shown)])
    return {"limit": str(limit), "least": least, "label": f"≥ {round_number(name, limit)}"}
