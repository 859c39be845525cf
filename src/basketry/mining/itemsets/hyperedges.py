"""Hyperedges: frequent sets whose rules, with each item as the consequent, are confident."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

import numpy as np

from basketry.common.notes import Note
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Floats
from basketry.mining.framework import advice
from basketry.mining.framework.query import Query
from basketry.mining.framework.resources import Resources
from basketry.mining.itemsets.kinds import subset_counts
from basketry.mining.itemsets.query import ItemsetQuery
from basketry.results import Itemsets

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class HyperedgeQuery(Query[Itemsets]):
    min_confidence: float = 0.0
    of_itemsets: type[ItemsetQuery] = ItemsetQuery
    top_saves_memory = False

    def settings(self) -> dict[str, object]:
        return super().settings() | {"kind": "hyperedges", "min_confidence": self.min_confidence}

    def whole(self, resources: Resources) -> Itemsets:
        shortest = max(self.min_length - 1, 1)
        sets = self._sets(shortest).whole(resources)
        confidences = self._mean_confidences(sets, resources)
        is_kept = (lengths_of(sets.sets) >= self.min_length) & (confidences >= self.min_confidence)
        return replace(sets, extra={"confidence": confidences}).where(is_kept)

    def why_empty(self, resources: Resources) -> str:
        loosest = replace(self, min_confidence=0.0).whole(resources.afresh())
        if len(loosest) == 0:
            return self._sets(self.min_length).why_empty(resources)
        hint = advice.gives_something(min_confidence=advice.round_down(loosest["confidence"].max()))
        return Note("No set is confident enough: $hint.", hint=hint)

    def _sets(self, min_length: int) -> ItemsetQuery:
        shared: Any = {one.name: getattr(self, one.name) for one in fields(Query)}
        return self.of_itemsets(**shared | {"min_length": min_length})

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
