"""The one primitive behind Apriori, `evaluate` and rules over closed sets: count these sets."""

from collections.abc import Callable

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.rows import lengths_of, offsets_of
from basketry.data.transactions import Dataset, SetStatistics, Transactions
from basketry.kernels.arrays import Counts, Rows, Source
from basketry.kernels.bitmaps import BLOCK_WORDS, Bitmaps, Columns, add_transactions, blocks_for
from basketry.kernels.indexes import support as kernels

_COMMON = 32
"""An item in one row of this many gets a bitmap, which is then no larger than its list of rows."""
_SLAB_WORDS = 1 << 17
_BLOCKS_PER_TASK = 1 << 24


def source_of(transactions: Transactions) -> Source:
    weights = transactions.weights
    return Source(*transactions.rows, np.empty(0, np.int64) if weights is None else weights)


def planes_of(source: Source) -> int:
    """The binary digits of the greatest weight."""
    return int(source.weights.max(initial=0)).bit_length()


class SupportCounter:
    """An index over transactions, for counting one lot of sets after another."""

    def __init__(self, transactions: Transactions) -> None:
        self._source, self._total = source_of(transactions), transactions.total
        holders = transactions.counts
        if transactions.weights is not None:
            holders = Transactions(transactions.rows, transactions.names).counts
        is_common = holders * _COMMON > len(transactions)
        self._rarity = np.where(is_common, kernels.COMMON, holders << 32 | np.arange(len(holders)))
        starts = offsets_of(np.where(is_common, 0, holders))
        width, planes = blocks_for(len(transactions)) * BLOCK_WORDS, planes_of(self._source)
        words = np.zeros((planes + 1 + int(is_common.sum())) * width, np.uint64)
        slots = (np.cumsum(is_common) * is_common).astype(np.int32)
        tids = np.empty(starts[-1], np.uint32)
        columns = Columns(Bitmaps(words, width, planes), slots, starts.copy(), tids)
        add_transactions(self._source, columns)
        self._index = kernels.ItemIndex(columns, starts)

    def count(self, sets: Rows, threads: int | None = None) -> Counts:
        """The weight of the transactions that hold each set, whose items may be in any order."""
        size = len(sets.offsets) - 1
        work = kernels.Work(sets, np.empty(size, np.int32), np.zeros(size, np.int64))
        kernels.find_anchors(sets, self._rarity, work.anchors)
        members = np.argsort(work.anchors, kind="stable")
        bitmaps, slots = self._index.columns[:2]

        def count_span(span: tuple[int, int]) -> None:
            words = np.empty(max(_SLAB_WORDS, 8 * (len(slots) + bitmaps.planes + 1)), np.uint64)
            room = kernels.Room(np.zeros_like(slots), np.empty(len(slots) + 1, np.int32), words)
            kernels.count_sets(self._source, self._index, work, members[slice(*span)], room)

        sets_per_task = min(max(_BLOCKS_PER_TASK * 8 // max(bitmaps.width, 1), 256), 1 << 17)
        run_all(count_span, spans(size, sets_per_task), threads)
        work.counts[lengths_of(sets) == 0] = self._total
        return work.counts


def counter_of(data: Dataset) -> Callable[[Rows, int | None], Counts]:
    """Counts sets in any transactions, on so many threads. On disk, each call takes a pass."""
    if isinstance(data, SetStatistics):
        return data.count
    counters = data.prepared(SupportCounter)

    def count(sets: Rows, threads: int | None) -> Counts:
        counts = np.zeros(len(sets.offsets) - 1, np.int64)
        for counter in counters() if len(counts) else ():
            counts += counter.count(sets, threads)
        return counts

    return count
