"""Counting frequent sets without listing them."""

from collections.abc import Sequence

import numpy as np

from basketry.common.errors import TooManyResults, option
from basketry.kernels.arrays import Counts
from basketry.kernels.search.state import CENSUS, CENSUS_LENGTHS, NEVER
from basketry.mining.crew import Crew
from basketry.mining.plans import Means, Plan, Scope
from basketry.mining.searching import parts_of
from basketry.mining.walkers import Overflow


def count_by_length(
    scope: Scope, thresholds: Sequence[int], max_length: int, means: Means
) -> Counts:
    """A row for each threshold, with the numbers of sets of 1, 2, ... items, from one search."""
    plan = Plan(scope, CENSUS, min(thresholds), 1, max_length, thresholds=tuple(thresholds))
    try:
        parts = np.array(
            [one for part in parts_of(plan, means) for one in _censuses(part, means)], np.int64
        )
        parts = parts.reshape(len(parts), len(thresholds), CENSUS_LENGTHS)[:, :, 1:]
        if parts.sum(axis=(0, 2), dtype=float).max() >= NEVER:
            raise Overflow
    except Overflow:
        raise TooManyResults(
            f"At a count of {min(thresholds):,} there are too many itemsets to count in 64 bits. "
            f"Raise the lowest threshold, or set {option('max_length')}."
        ) from None
    counts: Counts = parts.sum(axis=0)
    return counts


def _censuses(plan: Plan, means: Means) -> list[Counts]:
    crew = Crew(plan, means, len)
    crew.run()
    return [walker.search.census for walker in crew.walkers]
