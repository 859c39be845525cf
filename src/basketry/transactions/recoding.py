"""Lists of raw values, turned into rows of item codes."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.common.threads import run_all, usable_cores
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Offsets, RowIds, Rows
from basketry.kernels.recoding import Lists, Tally, place_by_group, place_values, recode_lists
from basketry.transactions.arrow import scratch
from basketry.transactions.rows import for_kernel

_VALUES_PER_THREAD = 250_000  # Fewer are done before a thread has started.


def recode_rows(
    offsets: Offsets, values: NDArray[Any], code_of: ItemCodes, size: int
) -> tuple[Rows, Counts]:
    """Replace each value v by code_of[v], dropping repeats and -1. Also count the `size` codes."""
    values = for_kernel(values, np.int64 if values.itemsize == 8 else np.int32)
    offsets, code_of = for_kernel(offsets, np.int64), for_kernel(code_of, np.int32)
    rows = Rows(np.zeros(len(offsets), np.int64), scratch(offsets[-1], np.int32))

    def recode_span(span: tuple[int, int]) -> tuple[int, Counts]:
        start, stop = span
        tally = Tally(np.zeros(size, np.int64), np.full(size, -1))
        lists = Lists(offsets[start : stop + 1], values)
        into = Rows(rows.offsets[start + 1 : stop + 1], rows.items[offsets[start] :])
        return recode_lists(lists, code_of, tally, into), tally.counts

    threads = max(1, min(usable_cores(), len(values) // max(_VALUES_PER_THREAD, 4 * size)))
    cuts = np.searchsorted(offsets, np.arange(threads) * (len(values) // threads))
    spans = list(pairwise([*cuts, len(offsets) - 1]))
    sizes, counts = zip(*run_all(recode_span, spans), strict=True)
    end = 0
    for (start, stop), written in zip(spans, sizes, strict=True):
        if end < offsets[start]:  # Close the gap that dropped values left.
            rows.items[end : end + written] = rows.items[offsets[start] :][:written]
        rows.offsets[start + 1 : stop + 1] += end
        end += written
    return Rows(rows.offsets, rows.items[:end]), sum(counts[1:], counts[0])


def sum_repeats(offsets: Offsets, codes: ItemCodes, amounts: Floats, size: int) -> Floats:
    """The total amount for each item that `recode_rows` keeps of these codes."""
    places = np.full(len(codes), len(codes))
    kept = place_values(Rows(for_kernel(offsets, np.int64), codes), np.full(size, -1), places)
    return np.bincount(places, amounts)[:kept].astype(np.float64)


def places_of(groups: ItemCodes, next_place: Offsets) -> RowIds:
    """Where a stable sort by group puts each member. Moves each group's `next_place` on."""
    places = np.empty(len(groups), np.int64)
    place_by_group(for_kernel(groups, np.int32), next_place, places)
    return places
