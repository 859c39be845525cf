"""Comparing like with like, after Cochran, Mantel and Haenszel.

Within a stratum, the count of two independent sides is hypergeometric. Their sum over the strata
is a sum of independent trials, whose tails are taken from Poisson counts: those of a normal are
far too thin where counts are small.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from basketry.kernels.arrays import Floats
from basketry.kernels.rules import tails
from basketry.kernels.rules.strata import sum_moments


@dataclass(frozen=True)
class StratifiedTest:
    counts: Floats
    expected: Floats
    variance: Floats

    @property
    def log_upper(self) -> Floats:
        """The logarithm of the chance of at least each count."""
        return _each(tails.log_excess_tails, self.counts - self.expected, self.variance)

    @property
    def log_lower(self) -> Floats:
        """The same for at most each count."""
        mirrored = _each(tails.log_excess_tails, self.expected - self.counts, self.variance)
        return np.minimum(mirrored, log_shortfall(self.counts, self.expected))


def log_shortfall(counts: ArrayLike, expected: ArrayLike) -> Floats:
    """A bound on `log_lower` that needs no variance."""
    return _each(tails.log_shortfall_tails, counts, expected)


def stratified_test(
    left: ArrayLike, right: ArrayLike, totals: ArrayLike, counts: ArrayLike
) -> StratifiedTest:
    """`left` and `right` have a row of margins for each count, with a column for each stratum."""
    moments = np.zeros((2, len(counts := _floats(counts))))
    left, right = map(_floats, np.broadcast_arrays(left, right))
    sum_moments(left, right, _floats(totals), moments)
    return StratifiedTest(counts, *moments)


def _each(kernel: Callable[[Floats, Floats, Floats], None], *columns: ArrayLike) -> Floats:
    first, second = map(_floats, columns)
    kernel(first, second, found := np.empty(len(first)))
    return found


def _floats(values: ArrayLike) -> Floats:
    return np.array(values, np.float64, order="C")
