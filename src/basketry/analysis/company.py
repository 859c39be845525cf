"""How often one item meets each of the others, and how often it would by chance."""

import numpy as np

from basketry.data import Transactions
from basketry.data.rows import lengths_of, offsets_of, tid_lists
from basketry.judging.expecting import Strata
from basketry.kernels.arrays import Floats, Rows
from basketry.kernels.rules.strata import add_rows

_NO_AMOUNTS = np.empty(0)


class Company:
    """The expected counts are those of `adjust`, for all rules from one item at once."""

    def __init__(self, data: Transactions, strata: Strata) -> None:
        self._data, self._cells = data, strata.cells(1)
        self._weights, self._shift = strata.weights.astype(float), int(strata.sizes is not None)
        self._totals = np.append(np.bincount(self._cells, self._weights), 0)
        owners, items = np.arange(len(data)).repeat(lengths_of(data.rows)), data.rows.items
        self._starts, self._tids = tid_lists(data.rows, len(data.names))
        keys, inverse = np.unique(self._cells[owners] << 32 | items, return_inverse=True)
        lengths = np.bincount(keys >> 32, minlength=len(self._totals))
        self._cell_items = Rows(offsets_of(lengths), keys.astype(np.int32))
        self._cell_counts = np.bincount(inverse, self._weights[owners]).astype(float)

    def of(self, item: int) -> tuple[Floats, Floats]:
        """The count and the expected count of the rule from `item` to each item, by code."""
        tids = self._tids[self._starts[item] : self._starts[item + 1]].astype(np.int64)
        cells, weights = self._cells[tids], self._weights[tids]
        holders = np.bincount(cells, weights, len(self._totals))
        # Without the item itself, its holders are one size smaller.
        moved = np.roll(holders, -self._shift)
        shares = moved / np.maximum(self._totals - holders + moved, 1)
        counts, expected = np.zeros((2, len(self._data.names)))
        used = np.flatnonzero(shares)
        add_rows(self._cell_items, self._cell_counts, used, shares[used], expected)
        moves = weights * (shares[cells - self._shift] - shares[cells])
        add_rows(self._data.rows, _NO_AMOUNTS, tids, moves, expected)
        add_rows(self._data.rows, _NO_AMOUNTS, tids, weights, counts)
        return counts, expected
