"""Dealing rows out to groups of items, as parallel FP-growth does."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basketry.data.rows import entries_of, lengths_of, offsets_of, take_spans
from basketry.data.transactions import Transactions
from basketry.kernels.arrays import ItemCodes


class Partition:
    """Group g has the codes bounds[g] to bounds[g + 1] - 1, and gets the rows that hold any.

    The rows must ascend. Unless `is_whole`, each is cut after its last item of the group.
    """

    def __init__(self, data: Transactions, bounds: Sequence[int], is_whole: bool) -> None:
        self._data, self._is_whole = data, is_whole
        offsets, items = data.rows
        group_of = np.searchsorted(bounds, np.arange(len(data.names)), side="right")
        groups = group_of.astype(np.min_scalar_type(len(bounds)))[items]
        is_last = np.append(groups[1:] != groups[:-1], True)
        is_last[offsets[1:] - 1] = True
        lasts = np.flatnonzero(is_last[: len(items)])
        groups = groups[lasts]
        self._lasts = lasts[np.argsort(groups, kind="stable")]
        self._starts = offsets_of(np.bincount(groups, minlength=len(bounds)))[1:]
        self._owners: ItemCodes = np.arange(len(data), dtype=np.int32).repeat(lengths_of(data.rows))

    def hand(self, group: int) -> Transactions:
        lasts = self._lasts[self._starts[group] : self._starts[group + 1]]
        data, rows = self._data, self._owners[lasts]
        offsets, items = data.rows
        starts, stops = offsets[rows], offsets[rows + 1] if self._is_whole else lasts + 1
        weights = None if data.weights is None else data.weights[rows]
        dealt = Transactions(take_spans(items, starts, stops), data.names, weights)
        if not data.amounts:
            return dealt
        entries = entries_of(starts, dealt.rows.offsets)
        return replace(dealt, amounts={name: each[entries] for name, each in data.amounts.items()})
