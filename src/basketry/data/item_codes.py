"""Lists of raw values, turned into rows of item codes."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.common.threads import run_all, usable_cores
from basketry.data.rows import for_kernel
from basketry.kernels.arrays import Counts, Flags, Floats, ItemCodes, Offsets, RowIds, Rows, pooled
from basketry.kernels.encoding.item_codes import (
    COUNT,
    Lists,
    mark_present,
    place_by_group,
    place_values,
    recode_lists,
)

_VALUES_PER_THREAD = 300_000  # Fewer are done before a thread has started.


def recode_rows(
    offsets: Offsets, values: NDArray[Any], code_of: ItemCodes, size: int
) -> tuple[Rows, Counts]:
    """Replace each value v by code_of[v], dropping repeats and -1. Also count the `size` codes."""
    values = for_kernel(values, np.int64 if values.itemsize == 8 else np.int32)
    offsets, code_of = for_kernel(offsets, np.int64), for_kernel(code_of, np.int32)
    rows = Rows(pooled(len(offsets), np.int64), pooled(offsets[-1], np.int32))
    rows.offsets[0] = 0

    def recode_span(span: tuple[int, int]) -> tuple[int, Counts]:
        start, stop = span
        tally = np.zeros(size, np.int64)
        lists = Lists(offsets[start : stop + 1], values)
        into = Rows(rows.offsets[start + 1 : stop + 1], rows.items)
        return recode_lists(lists, code_of, tally, into), tally & COUNT

    threads = _threads_for(len(values), size)
    cuts = np.searchsorted(offsets, np.arange(threads) * (len(values) // threads))
    spans = list(pairwise([*cuts, len(offsets) - 1]))
    sizes, counts = zip(*run_all(recode_span, spans), strict=True)
    end = 0
    for (start, stop), written in zip(spans, sizes, strict=True):
        if end < offsets[start]:  # Close the gap that dropped values left.
            rows.items[end : end + written] = rows.items[offsets[start] :][:written]
            rows.offsets[start + 1 : stop + 1] -= offsets[start] - end
        end += written
    return Rows(rows.offsets, rows.items[:end]), sum(counts[1:], counts[0])


def small_values(values: NDArray[Any]) -> RowIds | None:
    """The distinct integers in ascending order, if they are small enough to index a table."""
    values = for_kernel(values, values.dtype.type)
    parts = np.array_split(values, _threads_for(len(values) // 4, 0))  # This is quick.

    def present_in(part: NDArray[Any]) -> Flags | None:
        largest = int(part.view(f"u{part.itemsize}").max(initial=0))  # Negatives come out huge.
        if largest > 4 * len(values) + 4096:
            return None
        mark_present(part, present := np.zeros(largest + 1, bool))
        return present

    found = [present for present in run_all(present_in, parts) if present is not None]
    if len(found) < len(parts):
        return None
    longest = max(found, key=len)
    for present in found:
        longest[: len(present)] |= present
    return np.flatnonzero(longest)


def _threads_for(values: int, codes: int) -> int:
    return max(1, min(usable_cores(), values // max(_VALUES_PER_THREAD, 2 * codes)))


def sum_repeats(
    offsets: Offsets, codes: ItemCodes, amounts: Mapping[str, Floats], size: int
) -> dict[str, Floats]:
    """The total of each amount for each item that `recode_rows` keeps of these codes."""
    places = np.full(len(codes), len(codes))
    kept = place_values(Rows(for_kernel(offsets, np.int64), codes), np.full(size, -1), places)
    return {
        name: np.bincount(places, each)[:kept].astype(np.float64, copy=False)
        for name, each in amounts.items()
    }


def places_of(groups: ItemCodes, next_place: Offsets) -> RowIds:
    """Where a stable sort by group puts each member. Moves each group's `next_place` on."""
    places = np.empty(len(groups), np.int64)
    place_by_group(for_kernel(groups, np.int32), next_place, places)
    return places
