"""Transactions, as every miner takes them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from basketry.kernels.arrays import Counts, Rows

Item = str | int | bytes


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Baskets of items. Make them with `read`."""

    rows: Rows
    names: pa.Array
    """The item of each code: distinct, and of type string, int64 or binary."""
    weights: Counts | None = None
    """How many times each transaction counts, at least once."""
    notes: tuple[str, ...] = ()
    """What the reader skipped, merged or found suspicious."""

    def __len__(self) -> int:
        return len(self.rows.offsets) - 1

    @cached_property
    def total(self) -> int:
        """The number of transactions, each counted as often as its weight says."""
        return len(self) if self.weights is None else int(self.weights.sum())

    @cached_property
    def counts(self) -> Counts:
        """The weight of the transactions that hold each item, by code."""
        weights = None if self.weights is None else self.weights.repeat(np.diff(self.rows.offsets))
        return np.bincount(self.rows.items, weights, len(self.names)).astype(np.int64)
