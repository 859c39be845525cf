"""Itemsets with their counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from basketry.common.errors import unknown
from basketry.kernels.arrays import Counts, Floats, Rows
from basketry.measures.contingency import ratio
from basketry.results.origin import Origin
from basketry.results.patterns import Patterns


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets(Patterns):
    """Itemsets, with the columns `items`, `count` and `support`."""

    origin: Origin
    sets: Rows
    counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    noun = ("itemset", "itemsets")
    side_names = ("items",)
    tally_names = ("count",)
    usual_measures = all_measures = ("support",)

    @property
    def sides(self) -> tuple[Rows, ...]:
        return (self.sets,)

    @property
    def tallies(self) -> tuple[Counts, ...]:
        return (self.counts,)

    def measure(self, name: str) -> Floats:
        if name not in self.all_measures:
            raise unknown("measure of itemsets called", name, self.all_measures)
        return ratio(self.counts, self.origin.transactions)
