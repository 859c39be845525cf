"""`recommender`: from transactions to a fitted `Recommender`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.analysis.recommender.model import Recommender
from basketry.analysis.recommender.regression import Sales, weights_of
from basketry.analysis.recommender.scoring import UNIT
from basketry.analysis.recommender.trial import FEWEST_BASKETS, PENALTIES, K, Trial, trial_on
from basketry.common.errors import InputError, TooManyResults, counted, option
from basketry.common.notes import Note, Quote
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, spread
from basketry.data.fees import fees_and_placeholders
from basketry.data.rows import flagged_in, lengths_of, offsets_of
from basketry.data.vocabulary import codes_of
from basketry.kernels.arrays import Floats, Rows
from basketry.kernels.recommender.scoring import Model
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.options.declaration import takes
from basketry.options.recommender import RecommenderOptions
from basketry.patterns.ordering import stable_order
from basketry.reading import read
from basketry.results.display.preview import percent

_LARGE, _TIMES_THE_MEDIAN = 2000, 20


@takes(RecommenderOptions)
def recommender(data: Any, options: RecommenderOptions) -> Recommender:
    """Learn what to offer to each basket. It chooses its own settings, by a trial on the data.

    Args:
        data: What `read` gave, or anything that it takes without options.
    """
    data, resources = read(data), Resources.of(options)
    is_wanted = data.counts > 0
    excluded = data.catalogue.columns.expanded(options.exclude or (), data.names)
    is_wanted[codes_of(data.names, excluded)] = False
    if not is_wanted.any():
        raise InputError("The data has no items to recommend.")
    scope = Scope.of(data, is_wanted)
    names = scope.names.take(from_numpy(scope.ranking))
    sales, notes = _sales(data, scope, names)
    try:
        trial = trial_on(sales, resources)
        penalty = trial.penalty if trial else PENALTIES[0]
        (model,) = weights_of(sales, [penalty], resources)
    except TooManyResults as error:
        raise TooManyResults(
            f"The pairs of items that meet would not fit in {option('max_memory')}. "
            "Raise it, or fit on fewer baskets, such as the latest."
        ) from error
    settings = {"exclude": options.exclude}
    origin = replace(scope.origin, settings=settings, notes=(_verdict(trial), *notes))
    return Recommender(origin, _table(model, names, scope.counts[scope.ranking] / data.total))


def _sales(data: Transactions, scope: Scope, names: pa.Array) -> tuple[Sales, list[str]]:
    """The baskets under new codes, with notes on what is left out."""
    code_of = np.full(len(data.names), -1, np.int32)
    code_of[scope.codes[scope.ranking]] = np.arange(len(names))
    codes, sizes = code_of[data.rows.items], flagged_in(data.rows, code_of >= 0)
    # Their pairs would take far longer than all others, and say the least.
    is_huge = sizes > max(_LARGE, _TIMES_THE_MEDIAN * np.median(sizes))
    kept = (codes >= 0) & ~is_huge.repeat(lengths_of(data.rows))
    is_fee = np.logical_or(*fees_and_placeholders(names))
    is_fee &= not is_fee.all()

    notes: list[str] = []
    if is_fee.any():
        fees = Quote(names.filter(from_numpy(is_fee)).to_pylist())
        notes.append(
            Note("What looks like a fee or a placeholder is never offered: $fees.", fees=fees)
        )
    if is_huge.any():
        huge = counted(int(is_huge.sum()), "basket")
        notes.append(f"Left out {huge} of over {_LARGE:,} items.")
    rows = Rows(offsets_of(sizes * ~is_huge), codes[kept])
    return Sales(rows, data.row_weights * (sizes > 0) * ~is_huge, ~is_fee), notes


def _verdict(trial: Trial | None) -> str:
    if trial is None:
        return f"It is untested, as fewer than {FEWEST_BASKETS} baskets hold two items or more."
    ours, popular = percent(trial.hit_rate), percent(trial.popular_hit_rate)
    doubt = "" if trial.is_better else "That is no clear gain. "
    return (
        f"An item was hidden in each of {trial.baskets:,} baskets that a trial held back. "
        f"{K} suggestions found it {ours} of the time, and {K} best-sellers {popular}. "
        f"{doubt}The trial chose a ridge penalty of {trial.penalty:,}."
    )


def _table(model: Model, names: pa.Array, shares: Floats) -> pa.Table:
    """First come the weights that add most over all baskets."""
    offsets, items, weights = model.weights
    givens = np.arange(len(names)).repeat(np.diff(offsets))
    order = stable_order([-weights * shares[givens]])
    offered = np.flatnonzero(np.isfinite(model.bases))
    columns = {
        "given": spread(
            from_numpy(givens[order]), np.arange(len(order)), len(order) + len(offered)
        ),
        "item": from_numpy(np.r_[items[order], offered]),
    }
    table = {name: names.take(codes) for name, codes in columns.items()}
    return pa.table(
        {**table, "weight": from_numpy(np.r_[weights[order], model.bases[offered]] / UNIT)}
    )
