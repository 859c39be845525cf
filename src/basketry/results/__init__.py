"""Itemsets and rules: showing, filtering, judging, using and saving them."""

from basketry.results.itemsets import Itemsets
from basketry.results.origin import Origin
from basketry.results.rules import Rules

__all__ = ["Itemsets", "Origin", "Rules"]
