"""Tail probabilities. Their kernels load on first use, so that listing measures needs no Numba."""

import math
from collections.abc import Callable

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.kernels.arrays import Counts, Floats
from basketry.measures.contingency import Contingency, Exact


def chi2_tail(statistics: Floats) -> Floats:
    """The chance of at least this chi², with one degree of freedom."""
    from basketry.kernels.rules.tails import chi2_tails

    tails = statistics.flatten()
    chi2_tails(tails)
    return tails.reshape(statistics.shape)


def log_fisher_p(t: Contingency) -> Floats:
    """The logarithm of Fisher's one-sided p-value, which stays finite where the value is 0.0."""
    from basketry.kernels.rules.tails import log_upper_tails

    return _once_each(t, [t.both], lambda tables, out: log_upper_tails(tables, t.total, out))


def chance_count(t: Contingency, level: float) -> Floats:
    """The quantile of how often independent sides meet."""
    from basketry.kernels.rules.tails import quantiles

    return _once_each(t, [], lambda tables, out: quantiles(tables, t.total, level, out))


def _once_each(
    t: Contingency, more: list[Exact], compute: Callable[[Counts, Floats], None]
) -> Floats:
    """Compute a value for each distinct row of (smaller margin, larger margin, *more)."""
    from basketry.data.index.set_index import distinct
    from basketry.data.rows import rows_of_matrix

    columns = [np.minimum(t.antecedent, t.consequent), np.maximum(t.antecedent, t.consequent)]
    columns += more
    matrix = np.stack(columns, axis=-1).astype(np.int64, copy=False).reshape(-1, len(columns))
    rows, inverse = distinct(rows_of_matrix(matrix.view(np.int32)))
    tables = rows.items.view(np.int64).reshape(-1, len(columns))
    values = np.empty(len(tables))
    terms = math.isqrt(t.total) + 1  # About the most that one tail sums.
    parts = [slice(*span) for span in spans(len(tables), min(2**25 // terms + 1, 2**14))]
    run_all(lambda part: compute(tables[part], values[part]), parts)
    return values[inverse].reshape(t.both.shape)


def log_trials_p(counts: Floats, trials: Floats, means: Floats, variances: Floats) -> Floats:
    """The log chance of so many successes in independent trials, each with a chance of its own.

    Equal chances give the widest tail (Hoeffding, 1956), and a Poisson count the most skewed.
    """
    from basketry.kernels.order.tails import log_binomial_tails
    from basketry.kernels.rules.tails import log_excess_tails

    binomial, poisson = np.empty((2, len(counts)))
    log_binomial_tails(counts.copy(), trials.copy(), means.copy(), binomial)
    # Trials that are all but certain must not make a finding out of less than one success.
    log_excess_tails(counts - means, variances + 1, poisson)
    return np.where(counts >= means + 1, np.minimum(binomial, poisson), binomial)
