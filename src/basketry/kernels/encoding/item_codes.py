"""Raw lists of numbers, turned into rows of item codes."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Flags, ItemCodes, Offsets, RowIds, Rows
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.jit.vectors import STREAM_AHEAD, prefetch

COUNT = 2**32 - 1


class Lists(NamedTuple):
    """List r holds values[offsets[r]:offsets[r + 1]]: int32 or int64, none negative."""

    offsets: Offsets
    values: NDArray[Any]


@kernel
def mark_present(values: NDArray[Any], present: Flags) -> None:
    for position in range(len(values)):
        present[values[position]] = True


@kernel
def recode_lists(lists: Lists, code_of: ItemCodes, tally: Counts, rows: Rows) -> int:
    """Write each list's codes to `rows`, without repeats or negative codes, and count them.

    They start where the lists do. Fills rows.offsets with each row's end, and returns the number
    of items written. The low half of tally[code] is the count, and the high half says which row
    came last, so an item takes one load and one store.
    """
    end = lists.offsets[0]
    for row in range(len(lists.offsets) - 1):
        stamp = (row + 1) << 32
        prefetch(lists.values, lists.offsets[row] + STREAM_AHEAD)
        for position in range(lists.offsets[row], lists.offsets[row + 1]):
            code = code_of[lists.values[position]]
            if code >= 0 and tally[code] < stamp:
                tally[code] = stamp + (tally[code] & COUNT) + 1
                rows.items[end] = code
                end += 1
        rows.offsets[row] = end
    return int(end - lists.offsets[0])


@kernel
def place_values(lists: Rows, last_place: Counts, places: Counts) -> int:
    """Say where `recode_lists` puts each code, or its first copy, leaving negative ones alone."""
    written = 0
    for row in range(len(lists.offsets) - 1):
        row_start = written
        for position in range(lists.offsets[row], lists.offsets[row + 1]):
            code = lists.items[position]
            if code >= 0:
                if last_place[code] < row_start:
                    last_place[code] = written
                    written += 1
                places[position] = last_place[code]
    return written


@kernel
def place_by_group(groups: ItemCodes, next_place: Offsets, places: RowIds) -> None:
    """The scatter step of a counting sort: each member takes the next place of its group."""
    for position, group in enumerate(groups):
        places[position] = next_place[group]
        next_place[group] += 1
