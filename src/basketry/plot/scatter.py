"""One dot for each rule or itemset."""

import numpy as np

from basketry.plot.events import ordered_hovers
from basketry.plot.kinds import check_kind
from basketry.plot.parts.ranking import rank
from basketry.plot.parts.scales import scale_of, spread
from basketry.plot.parts.text import heading, hover_labels
from basketry.plot.parts.theme import Figure, axis, blank, colour_axis, figure
from basketry.results.patterns import Patterns


def scatter(
    result: Patterns,
    x: str = "support",
    y: str | None = None,
    color: str | None = None,
    *,
    top: int = 5_000,
    by: str | None = None,
) -> Figure:
    """Any two measures against each other, coloured by a third.

    Args:
        result: Rules, itemsets, hyperedges, sequence rules or sequential patterns.
        x: A measure, a numeric column or `length`.
        y: Another: confidence or utility where the result has it, or else length.
        color: A third: lift for rules, and length for itemsets.
        top: The most rows to draw.
        by: What makes a row good: by default leverage for rules, confidence for hyperedges,
            and for itemsets utility if they have it, or else support.
    """
    check_kind(result, "scatter", "rules or itemsets", "Mine them first.")
    ranking = rank(result, by, top)
    rows, usual = ranking.rows, usual_axes(result)
    y, color = y or usual[0], color or usual[1]
    across, up, shades = spread(x, rows[x]), spread(y, rows[y]), rows[color]
    title = f"{heading(y)} against {x.replace('_', ' ')}"
    if not len(rows):
        return blank(title, result)
    drawable = np.isfinite(across) & np.isfinite(up)
    order = np.flatnonzero(drawable)[np.argsort(shades[drawable], kind="stable")]  # Darkest on top.
    colours = scale_of(color, shades)
    labels = ordered_hovers if result.is_ordered else hover_labels
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": across[order],
        "y": up[order],
        "marker": {
            "color": colours.shares(shades[order]),
            "coloraxis": "coloraxis",
            "size": 10 if len(order) < 200 else 7 if len(order) < 2_000 else 5,
            "opacity": 0.85,
        },
        "hoverinfo": "text",
        "hovertext": np.array(labels(ranking, x, y, color), object)[order],
    }
    left_out = len(rows) - len(order)
    return figure(
        title,
        ranking.scope
        + (f". Infinite or undefined, so not drawn: {left_out:,}" if left_out else ""),
        [dots],
        xaxis=axis(x, scale_of(x, across)),
        yaxis=axis(y, scale_of(y, up)),
        coloraxis=colour_axis(color, colours),
        height=560,
    )


def usual_axes(result: Patterns) -> tuple[str, str]:
    """What goes upwards, and what gives the colour, when support goes across."""
    up = next(name for name in ("confidence", "utility", "length") if name in result.numeric_names)
    return up, result.coloured_by
