"""One look for every figure and page, in colours that survive colour blindness."""

import textwrap
from typing import Any

from basketry.common.extras import require
from basketry.plot.parts.scales import Scale
from basketry.plot.parts.text import heading, literal, shortened
from basketry.results import Result

Figure = Any
Spec = dict[str, Any]

FONT = (
    '-apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, '
    '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif'
)
INK, MUTED, RULE, ACCENT = "#1b2733", "#5a6775", "#e3e8ed", "#0b6aa2"
# Okabe and Ito's hues for groups, with a wine in place of their pale yellow.
GROUPS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#882255")
# Low to high. It darkens all the way, so it also reads in grey.
RAMP = ("#f2cf63", "#8fc47a", "#35a79c", "#1f78ab", "#28479a", "#231a5c")

_AXIS = {
    "gridcolor": RULE,
    "zeroline": False,
    "automargin": True,
    "title_standoff": 12,
    "title_font_size": 14,
}
_LOOK = {
    "font": {"family": FONT, "size": 13, "color": INK},
    "title": {"font_size": 18, "x": 0, "yanchor": "top", "pad": {"l": 24}},
    "margin": {"l": 84, "r": 24, "t": 92, "b": 68},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
    "hoverlabel": {"bgcolor": "white", "bordercolor": RULE, "font_color": INK, "align": "left"},
    "showlegend": False,
}


def figure(title: str, subtitle: str, traces: list[Spec], height: float, **layout: Any) -> Figure:
    small = f'<span style="font-size:13px;color:{MUTED}">{literal(subtitle)}</span>'
    titles = {"text": f"<b>{literal(title)}</b><br>{small}", "y": 1 - 36 / height}
    return require("plotly.graph_objects", "viz").Figure(
        traces, {"template": {"layout": _LOOK}, "title": titles, "height": height, **layout}
    )


def blank(title: str, result: Result, why: str = "") -> Figure:
    """The figure of a result with nothing to draw, which says why."""
    lines = textwrap.wrap(why or " ".join(result.origin.notes), 80)
    note = {"text": "<br>".join(map(literal, lines)), "showarrow": False, "font_color": MUTED}
    hidden = {"visible": False}
    return figure(
        title, "Nothing to draw", [], annotations=[note], xaxis=hidden, yaxis=hidden, height=260
    )


def axis(column: str, scale: Scale) -> Spec:
    return {
        "title": literal(heading(column)),
        "type": "log" if scale.logarithmic else "linear",
        "tickvals": list(scale.ticks),
        "ticktext": list(scale.ticks.values()),
    }


def colour_axis(column: str, scale: Scale) -> Spec:
    """The key to colours given as `scale.shares`."""
    bar = {
        "title": literal(heading(column)),
        "tickvals": scale.shares(list(scale.ticks)),
        "ticktext": list(scale.ticks.values()),
    }
    size = {"thickness": 12, "lenmode": "pixels", "len": 240, "outlinewidth": 0}
    return {"colorscale": RAMP, "cmin": 0, "cmax": 1, "colorbar": bar | size}


def named_axis(names: list[str], room: float = 27) -> Spec:
    """Names at 0, 1, 2 and so on. As Plotly's categories, two that shorten alike would merge."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(shortened(name, room)) for name in names],
        "ticks": "outside",
        "tickcolor": "white",
        "showgrid": False,
    }
