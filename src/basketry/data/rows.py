"""Whole-array operations on rows of item codes."""

from collections.abc import Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Flags, ItemCodes, Offsets, RowIds, Rows, pooled


def for_kernel(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """The array as kernels take it, with no copy where its type is already right.

    Numba would compile a kernel anew for a read-only array, as Arrow's are, so this lifts the
    flag. The kernel must still only read it.
    """
    array = np.ascontiguousarray(array, dtype)
    if array.flags.writeable:
        return array
    interface = {**array.__array_interface__, "data": (array.ctypes.data, False)}
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))


def offsets_of(lengths: NDArray[np.integer[Any]]) -> Offsets:
    """Where rows of these lengths start, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def lengths_of(rows: Rows) -> Counts:
    return rows.offsets[1:] - rows.offsets[:-1]


def flagged_in(rows: Rows, flags: Flags) -> Counts:
    """How many items of each row are flagged, by code."""
    return np.diff(offsets_of(flags.take(rows.items).view(np.int8))[rows.offsets])


def rows_of_matrix(matrix: ItemCodes) -> Rows:
    """Rows of one length, from a two-dimensional array."""
    height, width = matrix.shape
    return Rows(np.arange(height + 1) * width, np.ascontiguousarray(matrix, np.int32).ravel())


def slice_rows(rows: Rows, start: int, stop: int) -> Rows:
    offsets = rows.offsets[start : stop + 1]
    return Rows(offsets - offsets[0], rows.items[offsets[0] : offsets[-1]])


def take_rows(rows: Rows, positions: RowIds) -> Rows:
    return take_spans(rows.items, rows.offsets[:-1][positions], rows.offsets[1:][positions])


def take_spans(items: ItemCodes, starts: Offsets, stops: Offsets) -> Rows:
    """A row for each stretch of `items`."""
    from basketry.kernels.indexes.rows import copy_rows  # Imports Numba.

    offsets = offsets_of(stops - starts)
    taken = Rows(offsets, pooled(offsets[-1], np.int32))
    copy_rows(items, starts, taken)
    return taken


def entries_of(starts: Offsets, offsets: Offsets) -> RowIds:
    """Where each item comes from, when the rows at `offsets` are copied from these starts."""
    entries = (starts - offsets[:-1]).repeat(np.diff(offsets))
    entries += np.arange(len(entries))
    return entries


def tid_lists(rows: Rows, items: int) -> Rows:
    """For each code below `items`, the positions of the rows that hold it."""
    from basketry.kernels.indexes.rows import transpose  # Imports Numba.

    starts = offsets_of(np.bincount(rows.items, minlength=items))
    lists = Rows(starts, np.empty(len(rows.items), np.int32))
    transpose(rows, starts.copy(), lists.items)
    return lists


def spans_by_work(work: NDArray[Any], size: int) -> list[tuple[int, int]]:
    """Cut rows into (start, stop) pairs, each with about `size` of this work."""
    blocks = np.cumsum(work) // size
    return list(pairwise(np.flatnonzero(np.diff(blocks, prepend=-1, append=-1)).tolist()))


def join_rows(parts: Sequence[Rows]) -> Rows:
    """The rows of all parts, one part after another."""
    if len(parts) == 1:
        return parts[0]
    lengths = np.concatenate([lengths_of(part) for part in parts])
    return Rows(offsets_of(lengths), np.concatenate([part.items for part in parts]))
