"""Merging equal transactions into weights, where there are enough of them to be worth it."""

from functools import partial

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.disk.chunk_store import stacked
from basketry.data.index.set_index import distinct
from basketry.data.rows import slice_rows, take_rows
from basketry.data.transactions import Transactions
from basketry.kernels.indexes.rows import sample_by_content

_LEAST_GAIN = 4
"""Weights slow a search down, so the data must shrink by this factor."""
_ONE_IN = 64
_FEWEST_IN_PART = 1 << 14


def with_equal_rows_merged(data: Transactions, threads: int | None = None) -> Transactions:
    """The same counts from fewer rows, or the data itself. Rows merge if they list items alike."""
    size, estimate = len(data.rows.items), estimate_merged_size(data, threads)
    if estimate * _LEAST_GAIN >= size:
        return data
    # Parts take all threads and less memory, if each is large enough to shrink on its own.
    share = max(_LEAST_GAIN * estimate / size, 1 / 16)
    parts = spans(len(data), max(int(len(data) * share), _FEWEST_IN_PART))
    merged = merge_equal(stacked(run_all(partial(merge_equal, data), parts, threads)))
    return data if len(merged.rows.items) * _LEAST_GAIN > size else merged


def merge_equal(data: Transactions, span: tuple[int, int] | None = None) -> Transactions:
    """Each of the rows, or of a span of them, once and with the weight of all its copies."""
    start, stop = span or (0, len(data))
    rows, copies = distinct(slice_rows(data.rows, start, stop))
    weights = np.bincount(copies, None if data.weights is None else data.weights[start:stop])
    return Transactions(rows, data.names, weights.astype(np.int64))


def estimate_merged_size(data: Transactions, threads: int | None = None) -> int:
    is_sampled = np.zeros(len(data), bool)
    sample = partial(sample_by_content, data.rows, _ONE_IN, is_sampled)
    run_all(sample, spans(len(data), 1 << 18), threads)
    return _ONE_IN * len(distinct(take_rows(data.rows, np.flatnonzero(is_sampled)))[0].items)
