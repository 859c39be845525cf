"""A measure as a surface over the prior and the posterior confidence."""

import numpy as np

from basketry.common.checks import fraction, number, whole_number
from basketry.common.errors import InputError
from basketry.kernels.arrays import Counts
from basketry.measures import Contingency, lookup
from basketry.plot.parts.scales import round_number
from basketry.plot.parts.text import heading
from basketry.plot.parts.theme import MUTED, RAMP, Figure, figure

_STEPS = 50
_MESH = {"show": True, "start": 0.1, "end": 1, "size": 0.1, "color": "white", "highlight": False}


def landscape(
    measure: str,
    *,
    antecedent_support: float = 0.3,
    threshold: float | None = None,
    transactions: int = 10_000,
) -> Figure:
    """A measure's value for every rule whose antecedent has a given support.

    The surface is blank where no data could give that prior and that confidence together.

    Args:
        measure: The name of a measure.
        antecedent_support: The share of transactions that hold the antecedent.
        threshold: The height of a plane to draw, such as a least value that you mean to ask for.
        transactions: The size of the data, which chi² and the p-values depend on.
    """
    formula, total = lookup(measure), whole_number("transactions", transactions)
    holders = round(fraction("antecedent_support", antecedent_support) * total)
    if not 0 < holders < total:
        raise InputError(
            f"An antecedent_support of {antecedent_support} leaves none of {total:,} transactions "
            "on one side. Move it away from 0 and 1, or raise transactions."
        )
    # Counting the consequent with and without the antecedent gives just the possible tables.
    both, elsewhere = np.meshgrid(_up_to(holders), _up_to(total - holders))
    table = Contingency(both, holders, both + elsewhere, total)
    heights = formula(table)
    surface = {
        "type": "surface",
        "x": lookup("prior")(table),
        "y": lookup("confidence")(table),
        "z": np.where(np.isfinite(heights), heights, np.nan),
        "colorscale": RAMP,
        "showscale": False,
        "contours": dict.fromkeys("xy", _MESH),
        "lighting": {"ambient": 0.85, "diffuse": 0.3, "specular": 0},
        "hovertemplate": "Prior %{x:.0%}<br>Confidence %{y:.0%}<br><b>%{z:.3g}</b><extra></extra>",
    }
    traces = [surface]
    share = round_number("support", holders / total)
    subtitle = f"“If A, then B”, with A in {share} of transactions"
    key = "Prior: the share of all transactions that hold B."
    key += "<br>Confidence: the share of those with A that hold B."
    if threshold is not None:
        level = number("threshold", threshold)
        plane = {"x": [0, 1], "y": [0, 1], "z": [[level] * 2] * 2, "colorscale": [MUTED] * 2}
        traces.append(surface | plane | {"opacity": 0.3, "contours": {}})
        key += f"<br>The grey plane is at {level:g}."
    wall = {"gridcolor": "#ccd4dc", "zeroline": False, "showspikes": False, "tickangle": 0}
    wall |= {"showbackground": True, "backgroundcolor": "#f5f7f9", "title_font_size": 13}
    wall |= {"tickfont": {"size": 11, "color": MUTED}}
    floor = wall | {"range": [0, 1], "tickvals": [0.2, 0.4, 0.6, 0.8], "tickformat": ".0%"}
    scene = {
        "xaxis": floor | {"title": "Prior"},
        "yaxis": floor | {"title": "Confidence"},
        "zaxis": wall | {"title": heading(measure), "nticks": 6},
        "aspectratio": {"x": 1, "y": 1, "z": 0.7},
        # From any nearer, a narrow figure would cut off the height's title.
        "camera": {"eye": {"x": -1.2, "y": -1.8, "z": 1.25}, "center": {"x": -0.1, "z": -0.15}},
    }
    note = {"text": key, "x": 0, "y": 1, "xshift": 22, "yshift": 20, "align": "left"}
    note |= {"showarrow": False, "font": {"color": MUTED}}
    layout = {"scene": scene, "annotations": [note], "margin": dict.fromkeys("lrb", 0)}
    return figure(heading(measure), subtitle, traces, height=520, **layout)


def _up_to(most: int) -> Counts:
    return np.unique(np.arange(_STEPS + 1) * most // _STEPS)
