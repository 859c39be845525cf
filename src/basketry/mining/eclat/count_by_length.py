"""Counting frequent sets without listing them."""

from collections.abc import Sequence

import numpy as np

from basketry.common.errors import TooManyResults, option
from basketry.common.limits import NEVER
from basketry.kernels.arrays import Counts
from basketry.kernels.eclat.state import COUNTED_LENGTHS
from basketry.kernels.eclat.targets import SURVEY
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.search import search_in
from basketry.mining.eclat.worker import EclatWorker, Overflow
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scheduler import Scheduler
from basketry.mining.framework.scope import Scope


def count_by_length(
    scope: Scope, thresholds: Sequence[int], max_length: int, resources: Resources
) -> Counts:
    """A row for each threshold, with the numbers of sets of 1, 2, ... items, from one search."""
    plan = Plan(scope, SURVEY, min(thresholds), 1, max_length, thresholds=tuple(thresholds))
    try:
        plans = search_in(scope.data, resources).parts(plan)
        flat = [one for part in plans for one in _by_worker(part, resources)]
        parts = np.array(flat, np.int64).reshape(-1, len(thresholds), COUNTED_LENGTHS)[:, :, 1:]
        if parts.sum(axis=(0, 2), dtype=float).max() >= NEVER:
            raise Overflow
    except Overflow:
        raise TooManyResults(
            f"At a count of {min(thresholds):,} there are too many itemsets to count in 64 bits. "
            f"Raise the lowest threshold, or set {option('max_length')}."
        ) from None
    counts: Counts = parts.sum(axis=0)
    return counts


def _by_worker(plan: Plan, resources: Resources) -> list[Counts]:
    scheduler = Scheduler(EclatWorker.at_root(plan, resources.threads), resources, len)
    scheduler.run()
    return [worker.search.by_length for worker in scheduler.workers]
