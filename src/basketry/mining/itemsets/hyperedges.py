"""Hyperedges: frequent sets whose rules, with each item in turn as the head, are confident."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from basketry.common.errors import spell
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Floats
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.itemsets.kinds import subset_counts
from basketry.mining.itemsets.query import ItemsetQuery
from basketry.results import Itemsets

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class HyperedgeQuery(ItemsetQuery):
    min_confidence: float = 0.0

    def ways_out(self) -> dict[str, object]:
        return {name: value for name, value in super().ways_out().items() if name == "max_length"}

    def whole(self, resources: Resources) -> Itemsets:
        shortest = max(self.min_length - 1, 1)
        sets = self._sets(shortest).whole(resources)
        confidences = self._mean_confidences(sets, resources)
        is_kept = (lengths_of(sets.sets) >= self.min_length) & (confidences >= self.min_confidence)
        return replace(sets, extra={"confidence": confidences}).where(is_kept)

    def batches(self, resources: Resources) -> Iterator[Itemsets]:
        yield self.whole(resources)

    def why_empty(self, resources: Resources) -> str:
        loosest = replace(self, min_confidence=0.0).whole(
            replace(resources, budget=resources.budget.afresh())
        )
        if len(loosest) == 0:
            return self._sets(self.min_length).why_empty(resources)
        best = advice.round_down(loosest["confidence"].max())
        return f"No set is confident enough: {spell(min_confidence=best)} gives something."

    def _sets(self, min_length: int) -> ItemsetQuery:
        shared = ("data", "min_count", "max_length", "included", "usable", "algorithm")
        return ItemsetQuery(min_length=min_length, **{name: getattr(self, name) for name in shared})

    def _mean_confidences(self, sets: Itemsets, resources: Resources) -> Floats:
        offsets, lengths = sets.sets.offsets, lengths_of(sets.sets)
        # The shortest sets are here only as antecedents, so their own subsets may be missing.
        bodies = np.maximum(subset_counts(sets, sets, resources.threads), 1)
        sums = np.add.reduceat(sets.counts.repeat(lengths) / bodies, offsets[:-1])
        confidences: Floats = sums / lengths
        # A sum of rounded quotients may land on the wrong side of a threshold that it equals.
        is_close = np.abs(confidences - self.min_confidence) < _ROUNDING
        for row in np.flatnonzero(is_close & (confidences != 1)).tolist():
            shares = [
                Fraction(1, body) for body in bodies[offsets[row] : offsets[row + 1]].tolist()
            ]
            confidences[row] = int(sets.counts[row]) * sum(shares) / len(shares)
        return confidences
