"""Tails of the chi² distribution, and of the hypergeometric: how often independent sides meet."""

import math
from typing import NamedTuple

from basketry.kernels.arrays import Counts, Floats
from basketry.kernels.jit.compiling import inlined, kernel, step

NEGLIGIBLE = 1e-16


class Margins(NamedTuple):
    """How many transactions hold each side, and how many there are."""

    left: float
    right: float
    total: float


@step
def stirling_rest(n: float) -> float:
    """log n! less its leading terms, n log n - n."""
    if n < 50:
        return math.lgamma(n + 1) - n * (math.log(max(n, 1.0)) - 1)
    return math.log(math.tau * n) / 2 + (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n


@step
def cell_cost(count: float, expected: float) -> float:
    excess = count - expected
    if count == 0:
        return expected
    log_ratio = (
        math.log1p(excess / expected) if 2 * count > expected else math.log(count / expected)
    )
    return count * log_ratio - excess + stirling_rest(count)


@step
def log_chance(margins: Margins, both: float) -> float:
    """The logarithm of the chance that the sides meet exactly this often.

    The factorials' leading terms are cancelled on paper, after Loader's saddle-point method (2000).
    Subtracting them as floats would leave no correct digit at a total of 10^15.
    """
    left, right, total = margins
    no_left, no_right = total - left, total - right
    result = stirling_rest(left) + stirling_rest(no_left) - stirling_rest(total)
    result += stirling_rest(right) + stirling_rest(no_right)
    result -= cell_cost(both, left * right / total)
    result -= cell_cost(left - both, left * no_right / total)
    result -= cell_cost(right - both, no_left * right / total)
    return result - cell_cost(no_left - right + both, no_left * no_right / total)


@inlined
def next_ratio(margins: Margins, both: float) -> float:
    """The chance of meeting once more, over that of meeting this often."""
    left, right, total = margins
    return (left - both) * (right - both) / ((both + 1) * (total - left - right + both + 1))


@step
def log_falling_tail(margins: Margins, both: float) -> float:
    """The logarithm of the chance of at least `both`, where the terms only fall from there on."""
    first = log_chance(margins, both)
    term = tail = 1.0
    while term > tail * NEGLIGIBLE:
        term *= next_ratio(margins, both)
        tail += term
        both += 1
    return first + math.log(tail)


@step
def log_upper_tail(margins: Margins, both: float) -> float:
    """The logarithm of the chance that the sides meet at least this often."""
    left, right, total = margins
    if both <= max(0.0, left + right - total):
        return 0.0
    if both * total > left * right:
        return min(0.0, log_falling_tail(margins, both))
    # To meet the right side less often is to meet its absence more often.
    fewer = log_falling_tail(Margins(left, total - right, total), left - both + 1)
    return math.log1p(-math.exp(fewer))


@kernel
def log_upper_tails(tables: Counts, total: int, tails: Floats) -> None:
    """Each row of `tables` holds two margins and how often the sides met."""
    for row in range(len(tables)):
        margins = Margins(float(tables[row, 0]), float(tables[row, 1]), float(total))
        tails[row] = log_upper_tail(margins, float(tables[row, 2]))


@kernel
def quantiles(tables: Counts, total: int, level: float, counts: Floats) -> None:
    """For each row's two margins, the least count not exceeded with chance `level`, over 1/2."""
    allowed = (1 - level) * (1 + 1e-9)  # A tail of exactly 1 - level must pass despite rounding.
    for row in range(len(tables)):
        margins = Margins(float(tables[row, 0]), float(tables[row, 1]), float(total))
        both = margins.left * margins.right // margins.total
        chance = math.exp(log_chance(margins, both))
        beyond = math.exp(log_upper_tail(margins, both)) - chance
        while beyond > allowed and chance > 0:
            chance *= next_ratio(margins, both)
            beyond -= chance
            both += 1
        counts[row] = both


@kernel
def chi2_tails(values: Floats) -> None:
    """Replace each statistic with its p-value at one degree of freedom."""
    for at, statistic in enumerate(values):
        values[at] = math.erfc(math.sqrt(statistic / 2))


@step
def log_normal_tail(z: float) -> float:
    """The logarithm of the chance that a standard normal is at most `z`."""
    if z > -30:
        return math.log(math.erfc(-z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(-z * math.sqrt(math.tau))


@step
def poisson_score(count: float, mean: float) -> float:
    """The normal quantile of the chance that a Poisson count is at least `count`, a real number.

    It is the saddlepoint approximation to the gamma distribution, in Barndorff-Nielsen's form.
    """
    wald = (mean - count) / math.sqrt(count)
    if abs(wald) < 1e-3:
        return wald + 1 / (3 * math.sqrt(count))
    share = (mean - count) / count
    log_ratio = math.log1p(share) if share > -0.5 else math.log(mean / count)
    root = math.copysign(math.sqrt(2 * count * (share - log_ratio)), wald)
    return root + math.log(wald / root) / root


@kernel
def log_excess_tails(excesses: Floats, variances: Floats, tails: Floats) -> None:
    """For sums of independent trials, the log chance of passing their means by this much.

    No such sum is more skewed than a Poisson count of the same variance, so that stands for it.
    """
    for at, variance in enumerate(variances):
        count = variance + excesses[at]
        is_possible = variance > 0 and count > 0
        tails[at] = log_normal_tail(poisson_score(count, variance)) if is_possible else 0.0


@kernel
def log_shortfall_tails(counts: Floats, means: Floats, tails: Floats) -> None:
    """The log chance of at most these counts. Well below its mean, a Poisson count bounds it."""
    for at, count in enumerate(counts):
        is_short = count <= means[at] - 1
        tails[at] = log_normal_tail(-poisson_score(count + 1, means[at])) if is_short else 0.0
