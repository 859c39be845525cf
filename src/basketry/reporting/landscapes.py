"""The classic measures as surfaces, on one page."""

from pathlib import Path

from basketry.common.extras import require
from basketry.common.files import FilePath
from basketry.measures import lookup
from basketry.plot import landscape
from basketry.plot.parts.theme import Figure
from basketry.reporting.rendering import check_name, write_page

# These two do not depend on the antecedent's support, and a rare one leaves next to nothing blank.
_SUPPORT_FREE = ("confidence_difference", "confidence_quotient")
_SUPPORT_BOUND = ("information_gain", "chi2_normalized")
_SUPPORTS = (0.2, 0.3, 0.4)


def write_landscapes(path: FilePath) -> Path:
    """Draw the eight surfaces by which the measures of `apriori -e` are usually compared."""
    check_name(path)
    return write_page(
        "landscapes.html",
        path,
        title="How measures judge a rule",
        free={lookup(name): _panel(name, 0.001) for name in _SUPPORT_FREE},
        bound={
            lookup(name): {support: _panel(name, support) for support in _SUPPORTS}
            for name in _SUPPORT_BOUND
        },
        plotly=require("plotly.offline", "viz").get_plotlyjs(),
    )


def _panel(measure: str, support: float) -> Figure:
    """A surface from 0 to 1 with no title, as the page has its own."""
    figure = landscape(measure, antecedent_support=support, transactions=100_000)
    figure.update_layout(title=None, height=None, margin=dict.fromkeys("lrtb", 0))
    figure.update_scenes(zaxis_range=[0, 1]).update_traces(cmin=0, cmax=1)
    options = {"displayModeBar": False, "scrollZoom": False}
    return figure.to_html(options, full_html=False, include_plotlyjs=False)
