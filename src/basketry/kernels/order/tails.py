"""The tail of the binomial distribution."""

import math

from basketry.kernels.arrays import Floats
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.rules.tails import NEGLIGIBLE


@kernel
def log_binomial_tails(counts: Floats, trials: Floats, means: Floats, tails: Floats) -> None:
    """The log chance of at least these counts, which may be fractions. Up to the mean it is 0.

    That is the incomplete beta function, by a series that for whole numbers is the binomial's own.
    """
    for at, count in enumerate(counts):
        tails[at], total = 0.0, trials[at]
        if not 0 < means[at] < count * (1 - 1e-9):
            continue
        chance, rest = means[at] / total, total - count
        first = math.lgamma(total + 1) - math.lgamma(count + 1) - math.lgamma(rest + 1)
        first += count * math.log(chance) + rest * math.log1p(-chance)
        term = tail = 1.0
        while term > tail * NEGLIGIBLE and rest > 0:
            term *= rest / (count + 1) * chance / (1 - chance)
            tail += term
            count, rest = count + 1, rest - 1
        tails[at] = min(first + math.log(tail), 0.0)
