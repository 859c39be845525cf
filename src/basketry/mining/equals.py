"""Counting the transactions that equal a set, rather than hold it."""

from functools import cached_property

import numpy as np

from basketry.kernels.arrays import Counts, Flags, Rows
from basketry.mining.plans import Data
from basketry.results import Itemsets
from basketry.transactions import Transactions
from basketry.transactions.selecting import sorted_rows
from basketry.transactions.set_index import SetIndex
from basketry.transactions.vocabulary import recode


class EqualRows:
    """Items that are not `usable` are taken out of the transactions first."""

    def __init__(self, data: Data, usable: Flags) -> None:
        self._data = data
        self._code_of = np.where(usable, np.arange(len(usable)), -1).astype(np.int32)

    def count(self, sets: Itemsets) -> Counts:
        queries = sorted_rows(sets.sets, recode(sets.origin.names, self._data.names))
        if isinstance(self._data, Transactions):
            return _look_up(*self._in_memory, queries)
        counts = (_look_up(*self._indexed(chunk), queries) for chunk in self._data.chunks())
        return sum(counts, np.zeros(len(sets), np.int64))

    @cached_property
    def _in_memory(self) -> tuple[SetIndex, Counts]:
        assert isinstance(self._data, Transactions)
        return self._indexed(self._data)

    def _indexed(self, chunk: Transactions) -> tuple[SetIndex, Counts]:
        index = SetIndex(sorted_rows(chunk.rows, self._code_of))
        return index, np.bincount(index.firsts, chunk.weights, len(chunk) + 1).astype(np.int64)


def _look_up(index: SetIndex, copies: Counts, queries: Rows) -> Counts:
    """A set that is absent has position -1, where `copies` holds a 0."""
    return copies[index.find(queries)]
