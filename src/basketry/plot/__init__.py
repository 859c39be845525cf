"""Figures of items, results and measures. Each function returns a Plotly figure."""

from basketry.plot.changes import changes
from basketry.plot.flows import flows
from basketry.plot.graph import graph
from basketry.plot.hit_rates import hit_rates
from basketry.plot.item_frequency import item_frequency
from basketry.plot.landscape import landscape
from basketry.plot.matrix import matrix
from basketry.plot.scatter import scatter
from basketry.plot.substitutes import substitutes
from basketry.plot.survey import survey
from basketry.plot.value import value

__all__ = [
    "changes",
    "flows",
    "graph",
    "hit_rates",
    "item_frequency",
    "landscape",
    "matrix",
    "scatter",
    "substitutes",
    "survey",
    "value",
]
