"""The tails of a sum of hypergeometric counts, against the exact convolution."""

from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from basketry.judging.strata import stratified_test

stratum = st.integers(1, 300).flatmap(
    lambda total: st.tuples(st.integers(0, total), st.integers(0, total), st.just(total))
)


@given(st.lists(stratum, min_size=1, max_size=5))
def test_small_tails_are_never_much_too_small(strata):
    each = (hypergeom.pmf(np.arange(min(a, b) + 1), n, a, b) for a, b, n in strata)
    chances = reduce(np.convolve, each)
    counts = np.arange(len(chances))
    left, right, totals = np.array(strata).T
    test = stratified_test(np.tile(left, (len(counts), 1)), right, totals, counts)
    mean = chances @ counts
    assert np.allclose(test.expected, mean)
    assert np.allclose(test.variance, chances @ (counts - mean) ** 2, atol=1e-7)
    for found, exact in (
        (test.log_upper, chances[::-1].cumsum()[::-1]),
        (
            test.log_lower,
            chances.cumsum(),
        ),
    ):
        small = (exact > 1e-200) & (found < np.log(0.05))
        assert (found[small] > np.log(0.9 * exact[small])).all()


def test_the_tails_are_sharp_where_sides_are_rare():
    test = stratified_test([[200], [2000]], [[300], [1000]], [100_000], [9, 1])
    assert 1 <= np.exp(test.log_upper[0]) / hypergeom.sf(8, 100_000, 200, 300) < 2
    assert 1 <= np.exp(test.log_lower[1]) / hypergeom.cdf(1, 100_000, 2000, 1000) < 2
