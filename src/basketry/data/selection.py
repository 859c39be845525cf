"""Parts of transactions: the rows that hold given items, or the given items of all rows."""

from dataclasses import replace

import numpy as np

from basketry.data.item_codes import recode_rows
from basketry.data.rows import lengths_of, take_rows
from basketry.data.transactions import Transactions
from basketry.kernels.arrays import ItemCodes, Rows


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


def without_empty(data: Transactions) -> Transactions:
    """The transactions that hold anything. They lose their ids."""
    is_filled = lengths_of(data.rows) > 0
    rows = Rows(data.rows.offsets[np.append(True, is_filled)], data.rows.items)
    weights = None if data.weights is None else data.weights[is_filled]
    return replace(data, rows=rows, weights=weights, keys=None)


def sorted_rows(rows: Rows, code_of: ItemCodes) -> Rows:
    """The rows under new codes, each in ascending order. Items whose code is -1 go."""
    rows, _ = recode_rows(*rows, code_of, int(code_of.max(initial=-1)) + 1)
    keys = np.repeat(np.arange(len(rows.offsets) - 1) << 32, lengths_of(rows)) | rows.items
    keys.sort()
    return Rows(rows.offsets, keys.astype(np.int32))
