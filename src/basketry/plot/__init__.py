"""Figures of items, rules and measures. Each function returns a Plotly figure."""

from basketry.plot.graph import graph
from basketry.plot.item_frequency import item_frequency
from basketry.plot.landscape import landscape
from basketry.plot.matrix import matrix
from basketry.plot.scatter import scatter
from basketry.plot.survey import survey

__all__ = ["graph", "item_frequency", "landscape", "matrix", "scatter", "survey"]
