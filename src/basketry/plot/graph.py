"""Rules, itemsets or hyperedges as a network."""

from collections.abc import Iterable, Sequence

from basketry.common.checks import whole_number
from basketry.common.errors import counted
from basketry.plot.kinds import check_kind
from basketry.plot.network import LABEL_SIZE, Network, network_of
from basketry.plot.parts.ranking import rank
from basketry.plot.parts.text import hover_labels, literal, shortened
from basketry.plot.parts.theme import Figure, Spec, blank, figure
from basketry.results import Itemsets, Rules

_TITLE = "How the items connect"
_CANDIDATES = 10_000
_SIDE, _ABOVE = 16, 92


def graph(
    result: Rules | Itemsets,
    *,
    by: str | None = None,
    thin: bool = True,
    width: int = 960,
    height: int = 720,
) -> Figure:
    """Items as dots, coloured by community, joined by as many rows as stay legible.

    Args:
        result: Rules, itemsets or hyperedges.
        by: What makes a row good: by default leverage for rules, confidence for hyperedges,
            and for itemsets utility if they have it, or else support.
        thin: Whether to skip rows that repeat a better one or would make a tangle. If not, the
            best 50 are drawn at most.
        width: The figure's width in pixels. A larger figure holds more rows.
        height: Its greatest height.
    """
    check_kind(result, "graph", "rules or itemsets", "Mine them first.")
    ranking = rank(result, by, _CANDIDATES)
    width, height = whole_number("width", width, 300), whole_number("height", height, 300)
    network = network_of(ranking, width - 2 * _SIDE, height - _ABOVE - _SIDE, thin)
    if not network.links:
        why = "No row both ties items together and fits. Try thin=False, or a larger figure."
        return blank(_TITLE, result, why if len(result) else "")
    hovers = hover_labels(ranking, ranking.by)
    dots, links = network.dots, network.links
    middles = _points(link.middle for link in links) | {
        "hovertext": [hovers[link.row] for link in links],
        "marker_color": [link.colour for link in links],
        "marker_size": [7 if len(link.lines) > 1 else 0.1 for link in links],
    }
    items = _points(dot.at for dot in dots) | {
        "hovertext": [
            f"<b>{literal(shortened(ranking.names[dot.item], 60))}</b>"
            f"<br>in {counted(dot.rows, *result.noun)}"
            for dot in dots
        ],
        "marker_color": [dot.colour for dot in dots],
        "marker_size": [2 * dot.radius for dot in dots],
    }
    markers = {"mode": "markers", "hoverinfo": "text", "marker_opacity": 1}
    labels = _points(dot.label_at for dot in dots) | {
        "mode": "text",
        "text": ["<br>".join(map(literal, dot.label)) for dot in dots],
        "textfont": {"size": LABEL_SIZE, "shadow": "0 0 2px white, 0 0 2px white, 0 0 3px white"},
    }
    choice = f"by {ranking.by}{' and variety' if thin else ''}"
    return figure(
        _TITLE,
        f"{len(links):,} of {counted(ranking.total, *result.noun)}, chosen {choice}. "
        "Colours mark communities; a thicker line ranks higher.",
        [*_lines(network), middles | markers, items | markers, labels],
        xaxis={"visible": False, "range": [0, network.frame.real]},
        yaxis={"visible": False, "range": [network.frame.imag, 0]},
        margin={"l": _SIDE, "r": _SIDE, "t": _ABOVE, "b": _SIDE},
        width=width,
        height=network.frame.imag + _ABOVE + _SIDE,
    )


def _lines(network: Network) -> Iterable[Spec]:
    for colour, lines in network.halos.items():
        halo = {"mode": "lines+markers", "marker": {"size": 28, "color": colour}, "opacity": 0.1}
        yield _paths(lines, colour, 28) | halo
    for link in network.links:
        yield _paths(link.lines, link.colour, link.width)
        yield _paths(link.arrows, link.colour, 0) | {"fill": "toself", "fillcolor": link.colour}


def _paths(paths: Iterable[Sequence[complex]], colour: str, width: float) -> Spec:
    gap = complex("nan+nanj")
    style = {"mode": "lines", "line": {"color": colour, "width": width}}
    return _points(point for path in paths for point in (*path, gap)) | style


def _points(points: Iterable[complex]) -> Spec:
    listed = list(points)
    x, y = [point.real for point in listed], [point.imag for point in listed]
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip"}
