"""Each item regressed on its partners: a sparse relative of EASE (Steck, 2019)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basketry.analysis.recommender.scoring import MOST_WEIGHT, UNIT, model_of
from basketry.common.progress import ProgressBar
from basketry.common.threads import run_all
from basketry.data.rows import lengths_of, offsets_of, spans_by_work, tid_lists
from basketry.kernels.arrays import Counts, Flags, Floats, Rows
from basketry.kernels.recommender.gram import Baskets, Gram, fill_gram
from basketry.kernels.recommender.regression import Fit, Room, fit_items
from basketry.kernels.recommender.scoring import Model
from basketry.kernels.recommender.sparse import NO_ITEM, Matrix, Sums
from basketry.mining.framework.resources import Resources

FEWEST_PARTNERS, MOST_PARTNERS = 8, 511
_LEAST_WEIGHTS, _WEIGHTS_PER_ITEM, _ENTRIES_PER_WEIGHT = 400_000, 24, 8
_LONE_ITEM = 0.01
_NEGLIGIBLE = UNIT // 1000
_STEPS_PER_TASK = 1 << 23


class Sales(NamedTuple):
    """Baskets whose items are numbered from the commonest."""

    rows: Rows
    repeats: Counts
    is_offered: Flags


def weights_of(
    sales: Sales, penalties: Sequence[int], resources: Resources, most_partners: int = MOST_PARTNERS
) -> list[Model]:
    """A model for each penalty. All have the same partners."""
    items = len(sales.is_offered)
    gram = gram_of(sales.rows, basket_weights(sales.rows, sales.repeats), items, resources)
    counts = np.minimum(partner_counts(gram.totals, len(sales.rows.items)), most_partners)
    fit = regress(gram, counts * sales.is_offered, np.array(penalties, float), resources)
    del gram
    targets = np.arange(items, dtype=np.int32).repeat(lengths_of(fit.partners))

    def model(trial: int) -> Model:
        weights, bases = (
            np.rint(each[trial] * UNIT).clip(-MOST_WEIGHT, MOST_WEIGHT)
            for each in (fit.weights, fit.bases)
        )
        bases[~sales.is_offered], kept = -np.inf, abs(weights) >= _NEGLIGIBLE
        return model_of(bases, fit.partners.items[kept], targets[kept], weights[kept])

    return run_all(model, range(len(penalties)), resources.threads)


def basket_weights(rows: Rows, repeats: Counts) -> Floats:
    """A large order says less about each pair in it, and a lone item says next to nothing.

    The weights average 1 over the lines, so that a penalty is a number of baskets.
    """
    sizes = lengths_of(rows)
    weights = repeats * np.where(sizes > 1, np.maximum(sizes, 1) ** -0.5, _LONE_ITEM)
    return np.asarray(weights * (float(repeats @ sizes.astype(float)) / (weights @ sizes)))


def gram_of(rows: Rows, weights: Floats, items: int, resources: Resources) -> Gram:
    sizes = lengths_of(rows)
    baskets = Baskets(rows, weights, tid_lists(rows, items))
    totals = np.bincount(rows.items, weights.repeat(sizes), items).astype(float)
    tasks = _tasks(np.bincount(rows.items, sizes.repeat(sizes), items).astype(float), items)

    def filled(offsets: Counts) -> Gram:
        pairs = Matrix(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.float32))
        gram = Gram(pairs, np.empty(items, np.int64), totals, totals / weights.sum())
        run_all(
            lambda span: fill_gram(baskets, span, Sums.of(items), gram), tasks, resources.threads
        )
        return gram

    offsets = offsets_of(filled(np.zeros(items + 1, np.int64)).middles)
    resources.budget.check(8 * offsets[-1])
    return filled(offsets)


def partner_counts(totals: Floats, entries: int) -> Counts:
    """Common items are offered most, and their data bears more weights."""
    weights = max(_LEAST_WEIGHTS, _WEIGHTS_PER_ITEM * len(totals), entries // _ENTRIES_PER_WEIGHT)
    shares = np.sqrt(totals) / np.sqrt(totals).sum()
    wanted = np.clip(weights * shares, FEWEST_PARTNERS, MOST_PARTNERS).astype(np.int64)
    return np.asarray(np.minimum(wanted, len(totals) - 1))


def regress(gram: Gram, counts: Counts, penalties: Floats, resources: Resources) -> Fit:
    """Give each item up to so many partners, and their weights under each penalty."""
    offsets, items = offsets_of(counts), len(counts)
    partners = Rows(offsets, np.full(offsets[-1], NO_ITEM, np.int32))
    weights, bases = (np.zeros((len(penalties), size)) for size in (offsets[-1], items))
    fit = Fit(penalties, partners, weights, bases)
    steps = counts * (counts**2 * len(penalties) / 50 + len(gram.pairs.items) / items)
    tasks = _tasks(steps, items)

    with ProgressBar("Fitting", resources.progress) as bar:

        def fit_some(task: int) -> None:
            room = Room.of(items, int(counts[slice(*tasks[task])].max()))
            fit_items(gram, tasks[task], fit, room)
            bar.update(task / len(tasks))

        run_all(fit_some, range(len(tasks)), resources.threads)
    return fit


def _tasks(steps: Floats, items: int) -> list[tuple[int, int]]:
    """Runs of items, long enough to pay for their working memory."""
    return spans_by_work(steps, max(_STEPS_PER_TASK, 32 * items))
