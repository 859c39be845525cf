"""One registry of measures, each a function of four counts."""

from basketry.measures import catalogue
from basketry.measures.contingency import Contingency
from basketry.measures.registry import MEASURES, Measure, lookup

__all__ = ["MEASURES", "Contingency", "Measure", "catalogue", "lookup"]
