"""Named lanes under headings, and the figure around them. A unit down the page is a pixel."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from basketry.plot.parts.text import ems, literal, shortened, wrapped
from basketry.plot.parts.theme import MUTED, Figure, Spec, figure, named_axis

LINE, GAP = 17, 12
ROOM = 24
"""The most ems in a line of a label."""
_CAPTION_ROOM = 54


class Lanes(NamedTuple):
    places: list[float]
    """The middle of each row's lane."""
    labels: dict[float, str]
    """The rows' names and the headings, by place."""
    height: float


def lanes_of(labels: Sequence[list[str]], headings: Sequence[str] = ()) -> Lanes:
    """A lane for each label's lines. Rows with one heading come together under it."""
    sections: dict[str, list[int]] = {}
    for row in range(len(labels)):
        sections.setdefault(headings[row] if headings else "", []).append(row)
    places, texts, top = [0.0] * len(labels), {}, 0.0
    for heading, rows in sections.items():
        if heading:
            texts[top + LINE + GAP / 2] = f"<b>{as_lines([heading])}</b>"
            top += LINE + 1.5 * GAP
        for row in rows:
            height = LINE * len(labels[row]) + GAP
            places[row] = top + height / 2
            texts[places[row]] = as_lines(labels[row])
            top += height
    return Lanes(places, texts, top)


def lines_of(*sides: Sequence[str]) -> list[str]:
    """A set or a rule on one line, or on one for each item if it is long."""
    parts = [
        ("+ " if at else "→ " if number else "") + name
        for number, side in enumerate(filter(None, sides))
        for at, name in enumerate(side)
    ]
    return [whole] if ems(whole := " ".join(parts)) <= ROOM else parts


def as_lines(lines: Iterable[str], room: float = ROOM) -> str:
    return "<br>".join(literal(shortened(line, room)) for line in lines)


def muted(markup: str) -> str:
    return f'<span style="font-size:13px;color:{MUTED}">{markup}</span>'


def lane_figure(
    title: str,
    sentences: Sequence[str],
    traces: list[Spec],
    lanes: Lanes,
    right: Sequence[str] = (),
    **layout: Any,
) -> Figure:
    """Traces between the lanes' names and the markup to their `right`, under a caption."""
    first, *more = chain(*(wrapped(one, _CAPTION_ROOM) for one in sentences if one))
    has_key = any("name" in trace for trace in traces)
    caption = 84 + 23 * len(more)
    above, below = caption + 32 * has_key, 64
    height = above + lanes.height + below

    def side(labels: dict[float, str]) -> Spec:
        ticks = {"tickvals": list(labels), "ticktext": list(labels.values())}
        return named_axis([]) | ticks | {"range": [lanes.height, 0], "fixedrange": True}

    key = {"orientation": "h", "x": 0, "yanchor": "bottom", "y": 1}
    drawn = figure(
        title,
        first,
        [*traces, {"type": "scatter", "yaxis": "y2"}],  # Plotly hides an axis that has no trace.
        height,
        yaxis=side(lanes.labels),
        yaxis2=side(dict(zip(lanes.places, right, strict=False)))
        | {"overlaying": "y", "side": "right"},
        margin={"t": above, "b": below},
        showlegend=has_key,
        legend=key | {"itemclick": False, "itemdoubleclick": False},
        **layout,
    )
    drawn.layout.title.text += "".join(f"<br>{muted(literal(line))}" for line in more)
    return drawn
