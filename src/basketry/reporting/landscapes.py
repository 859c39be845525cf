"""The classic measures as surfaces, on one page."""

import json
from pathlib import Path

from basketry.common.extras import require
from basketry.common.files import FilePath
from basketry.plot import landscape
from basketry.plot.parts.theme import Spec
from basketry.reporting.rendering import check_name, write_page

# These two do not depend on the antecedent's support, and a rare one leaves next to nothing blank.
_SUPPORT_FREE = {
    "confidence_difference": "The larger of confidence and prior, minus the smaller.",
    "confidence_quotient": "Divide the smaller of the two by the larger, and take that from 1.",
}
_SUPPORT_BOUND = {
    "information_gain": "How much you learn about jam from seeing whether a basket holds bread. "
    "0 is nothing, and 1 is as much as from seeing how a tossed coin fell.",
    "chi2_normalized": "How far the baskets are from what they would be if bread and jam were "
    "unrelated. 0 is no link, and 1 means that either one settles the other.",
}
_SUPPORTS = (0.2, 0.3, 0.4)


def write_landscapes(path: FilePath) -> Path:
    """Draw the eight surfaces by which the measures of `apriori -e` are usually compared."""
    check_name(path)
    return write_page(
        "landscapes.html",
        path,
        title="How measures judge a rule",
        captions=_SUPPORT_FREE | _SUPPORT_BOUND,
        free={name: _panel(name, 0.001) for name in _SUPPORT_FREE},
        bound={
            name: {support: _panel(name, support) for support in _SUPPORTS}
            for name in _SUPPORT_BOUND
        },
        plotly=require("plotly.offline", "viz").get_plotlyjs(),
    )


def _panel(measure: str, support: float) -> Spec:
    """A surface from 0 to 1 with no title or key, as the page has its own."""
    figure = landscape(measure, antecedent_support=support, transactions=100_000)
    figure.update_layout(title=None, height=None, margin=dict.fromkeys("lrtb", 0))
    figure.layout.annotations = []
    figure.update_scenes(zaxis_range=[0, 1], zaxis_title_text="Score")
    figure.update_traces(cmin=0, cmax=1)
    return dict(json.loads(figure.to_json()))
