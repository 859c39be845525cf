"""Itemsets and rules: showing, filtering, judging, using and saving them."""

from basketry.patterns.origin import Origin
from basketry.results.itemsets import Itemsets
from basketry.results.listings import Listing, Survey
from basketry.results.result import Result
from basketry.results.rules import Rules

__all__ = ["Itemsets", "Listing", "Origin", "Result", "Rules", "Survey"]
