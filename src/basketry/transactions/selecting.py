"""The transactions that hold given items."""

import numpy as np

from basketry.kernels.arrays import ItemCodes
from basketry.transactions.container import Transactions
from basketry.transactions.rows import take_rows


def holding(data: Transactions, items: ItemCodes, *, every: bool) -> Transactions:
    """The transactions with every one of the distinct `items`, or else with any."""
    if every and len(items) == 0:
        return data
    is_wanted = np.zeros(len(data.names), bool)
    is_wanted[items] = True
    hits = np.flatnonzero(is_wanted[data.rows.items])
    held = np.bincount(np.searchsorted(data.rows.offsets, hits, side="right") - 1)
    rows = np.flatnonzero(held >= (len(items) if every else 1))
    weights = None if data.weights is None else data.weights[rows]
    return Transactions(take_rows(data.rows, rows), data.names, weights)
