"""The two-by-two table behind every measure, in exact arithmetic."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from basketry.kernels.arrays import Floats, pooled

Exact = NDArray[np.int64]
"""Counts, or Python's integers where the products of counts need them."""


class Contingency:
    """How many transactions hold both sides of each rule, each side, and anything at all.

    The counts are numbers or arrays that broadcast together. A product of two of them is exact.
    """

    both: Exact
    antecedent: Exact
    consequent: Exact

    def __init__(
        self,
        count: ArrayLike,
        antecedent_count: ArrayLike,
        consequent_count: ArrayLike,
        transactions: int,
    ) -> None:
        counts = np.broadcast_arrays(count, antecedent_count, consequent_count)
        # Beyond this size, a product would be rounded on becoming a float.
        dtype = object if transactions > 1 << 26 else np.result_type(*counts, np.int64)
        self.shape = counts[0].shape
        self.both, self.antecedent, self.consequent = (
            np.atleast_1d(np.asarray(one, dtype)) for one in counts
        )
        self.total = int(transactions)

    @cached_property
    def antecedent_only(self) -> Exact:
        return self.antecedent - self.both

    @cached_property
    def consequent_only(self) -> Exact:
        return self.consequent - self.both

    @cached_property
    def no_antecedent(self) -> Exact:
        return self.total - self.antecedent

    @cached_property
    def no_consequent(self) -> Exact:
        return self.total - self.consequent

    @cached_property
    def either(self) -> Exact:
        return self.antecedent + self.consequent_only

    @cached_property
    def neither(self) -> Exact:
        return self.total - self.either

    @cached_property
    def excess(self) -> Exact:
        """The count of both sides less that of independent sides, times the total."""
        return self.both * self.total - self.antecedent * self.consequent


def ratio(
    top: Exact | Floats, bottom: Exact | Floats | int, undefined: float | None = None
) -> Floats:
    """The correctly rounded quotient. x / 0 is infinite, and 0 / 0 is `undefined` or NaN."""
    quotient: Floats
    with np.errstate(divide="ignore", invalid="ignore"):
        if top.dtype == object:
            by_zero = bottom == 0  # Python's integers would raise, so floats do that division.
            quotient = (top / (bottom + by_zero)).astype(np.float64) / (1 - by_zero)
        else:
            quotient = np.divide(top, bottom, out=pooled(top.size, np.float64).reshape(top.shape))
    if undefined is not None:
        quotient[np.isnan(quotient)] = undefined
    return quotient
