"""All that the page's script shows. It chooses and orders rows, but computes no figure."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.common.errors import label
from basketry.patterns.ordering import sort_key
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.scales import Scale, round_number, scale_of, spread
from basketry.plot.parts.text import heading
from basketry.plot.parts.theme import RAMP
from basketry.plot.scatter import usual_axes
from basketry.results.display.preview import column_of
from basketry.results.patterns import Patterns

_STOPS = 40


class Explorer(NamedTuple):
    columns: list[str]
    sliders: dict[str, list[float]]
    axes: dict[str, tuple[str, Scale]]
    data: dict[str, object]


def columns_of(rows: Patterns, by: str) -> list[str]:
    """The table's numeric columns."""
    usual = ["count", *rows.usual_measures, rows.shown_too]
    return list(dict.fromkeys([*usual, by, *(n for n in rows.extra if not n.endswith("_count"))]))


def explorer_of(ranking: Ranking) -> Explorer:
    rows = ranking.rows
    values = {name: rows[name] for name in columns_of(rows, ranking.by)}
    plotted = dict(zip(("x", "y", "shade"), ("support", *usual_axes(rows)), strict=True))
    drawn = {role: values[name] for role, name in plotted.items()}
    drawn["y"] = spread(plotted["y"], drawn["y"])
    axes = {role: (name, scale_of(name, drawn[role])) for role, name in plotted.items()}
    stops = {name: found for name in plotted.values() if (found := _stops(values[name]))}
    data: dict[str, object] = {
        "noun": rows.noun,
        "sideNames": rows.side_names,
        "names": ranking.names,
        "literals": {
            code: json.dumps(item, ensure_ascii=False, default=label)
            for code, item in ranking.vocabulary.items()
        },
        "sides": ranking.sides,
        "by": ranking.by,
        "columns": {name: _column(rows, name) for name in values},
        "stops": {
            name: [[-np.inf, "any"], *_labelled(name, found)] for name, found in stops.items()
        },
        "dots": {
            role: scale.shares(drawn[role]).round(4).tolist() for role, (_, scale) in axes.items()
        },
        "ramp": RAMP,
    }
    return Explorer(list(values), stops, axes, data)


def _column(rows: Patterns, name: str) -> dict[str, object]:
    values = rows[name]
    return {
        "heading": heading(name),
        "values": values.tolist(),
        "cells": column_of(name, values.tolist()).cells,
        "descending": not np.array_equal(sort_key(rows, name), values, equal_nan=True),
    }


def _stops(values: NDArray[Any]) -> list[float]:
    """Round limits for a slider, spaced so that each drops about as many rows."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return []
    limits = np.quantile(finite, np.linspace(0, 1, _STOPS), method="lower")
    rounded = {float(f"{limit:.2g}") for limit in limits}
    return sorted(limit for limit in rounded if finite.min() < limit <= finite.max())


def _labelled(name: str, stops: list[float]) -> list[list[object]]:
    return [[stop, f"≥ {round_number(name, stop)}"] for stop in stops]
