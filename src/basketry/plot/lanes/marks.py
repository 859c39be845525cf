"""Bars and dumbbells, one to a lane."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.plot.lanes.layout import Lanes
from basketry.plot.parts.scales import scale_of
from basketry.plot.parts.text import literal, number, shortened
from basketry.plot.parts.theme import ACCENT, MUTED, Spec

PALE = "#b9c7d3"


class Series(NamedTuple):
    name: str
    values: NDArray[Any]


def bars(lanes: Lanes, values: NDArray[Any], colour: str | list[str], hovers: list[str]) -> Spec:
    style = {"type": "bar", "orientation": "h", "width": 18}
    return _marks(lanes, values, hovers) | style | {"marker": {"color": colour, "cornerradius": 3}}


def dumbbells(
    lanes: Lanes, start: Series, end: Series, column: str, hovers: list[str]
) -> list[Spec]:
    """A line from a ring to a dot, with each value on its outer side, written as in `column`."""
    gaps = np.full(len(lanes.places), np.nan)
    lines = {
        "type": "scatter",
        "mode": "lines",
        "x": np.column_stack([start.values, end.values, gaps]).ravel(),
        "y": np.repeat(lanes.places, 3),
        "line": {"color": PALE, "width": 3},
        "hoverinfo": "skip",
        "showlegend": False,
    }

    def dots(series: Series, colour: str, fill: str, is_higher: NDArray[Any]) -> Spec:
        return _marks(lanes, series.values, hovers) | {
            "type": "scatter",
            "mode": "markers+text",
            "name": literal(shortened(series.name, 20)),
            "marker": {"size": 11, "color": fill, "line": {"color": colour, "width": 2}},
            "text": [number(column, value) for value in series.values.tolist()],
            "textposition": np.where(is_higher, "middle right", "middle left"),
            "textfont": {"color": colour, "size": 12},
            "cliponaxis": False,
        }

    rose = end.values >= start.values
    return [lines, dots(start, MUTED, "white", ~rose), dots(end, ACCENT, ACCENT, rose)]


def dumbbell_axis(title: str, start: Series, end: Series, column: str) -> Spec:
    """From 0, with room for the values at both ends but no ticks there."""
    most = max(start.values.max(), end.values.max())
    ticks = scale_of(column, np.array([0, most])).ticks
    return {
        "title": title,
        "range": [-0.14 * most, 1.14 * most],
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
    }


def _marks(lanes: Lanes, values: NDArray[Any], hovers: list[str]) -> Spec:
    return {"x": values, "y": lanes.places, "hoverinfo": "text", "hovertext": hovers}
