"""Choosing the penalty: fit on some baskets, and look for items hidden in the others."""

from typing import NamedTuple

import numpy as np

from basketry.analysis.recommender.regression import Sales, weights_of
from basketry.analysis.recommender.scoring import picks_for, with_bases
from basketry.common.threads import run_all
from basketry.data.rows import lengths_of, take_rows
from basketry.kernels.arrays import RowIds
from basketry.kernels.recommender.scoring import Model
from basketry.kernels.recommender.sparse import Matrix
from basketry.mining.framework.resources import Resources
from basketry.results.recommending.hit_rate import hide_one

PENALTIES = (15, 5, 45, 135, 400, 2000)
"""The first is taken when there are too few baskets for a trial."""
FEWEST_BASKETS = 200
K = 5

_HELD_BACK, _TRIES = 0.25, 10_000
_MOST_PARTNERS = 191
_RANKS = 10
_GAINS = np.append(1 / np.log2(np.arange(_RANKS) + 2), 0)
"""What finding an item at each rank is worth. It varies less by chance than the hit rate does."""


class Trial(NamedTuple):
    penalty: int
    baskets: int
    hit_rate: float
    popular_hit_rate: float
    is_better: bool
    """Whether the gap between the two is beyond chance."""


def trial_on(sales: Sales, resources: Resources) -> Trial | None:
    random, sizes = np.random.default_rng(0), lengths_of(sales.rows)
    usable = int(sales.repeats[sizes > 1].sum())
    if usable < FEWEST_BASKETS:
        return None
    held = random.binomial(sales.repeats * (sizes > 1), min(_HELD_BACK, _TRIES / usable))
    training = sales._replace(repeats=sales.repeats - held)
    tries = np.resize(np.arange(len(held)).repeat(held), _TRIES)
    shown, hidden = hide_one(take_rows(sales.rows, tries), random)

    def rank_of_hidden(model: Model) -> RowIds:
        is_found = picks_for(model, shown, _RANKS).items == hidden[:, None]
        return np.where(is_found.any(1), is_found.argmax(1), _RANKS)

    models = [*weights_of(training, PENALTIES, resources, _MOST_PARTNERS), _popular(training)]
    *ranks, popular = run_all(rank_of_hidden, models, resources.threads)
    best = int(np.argmax([_GAINS[one].sum() for one in ranks]))
    hits, baskets = np.array([ranks[best], popular]) < K, int(held.sum())
    ours, theirs = hits.mean(1).tolist()
    noise = 2 * np.sqrt((hits[0] != hits[1]).mean() / baskets)
    return Trial(PENALTIES[best], baskets, ours, theirs, bool(ours - theirs > noise))


def _popular(sales: Sales) -> Model:
    items = len(sales.is_offered)
    counts = np.bincount(sales.rows.items, sales.repeats.repeat(lengths_of(sales.rows)), items)
    none = Matrix(np.zeros(items + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))
    return with_bases(none, np.where(sales.is_offered, counts, -np.inf))
