"""The root of EFIM's search: it rates single items, and hands each its rows.

The transactions stay in their compact form, and are read in order or through tid-lists. Links
from one to the next, as deeper nodes have them, would wait for memory at every step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Offsets, Records, Rows
from basketry.kernels.efim.search import clear_largest, keep_largest
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.jit.vectors import prefetch

# By item. `bound` is EFIM's sub-tree utility. `rows` rows have later items, `size` of those in all.
RATING = np.dtype([(name, "i8") for name in ("count", "utility", "bound", "rows", "size")])
_AHEAD, _IN_A_LINE = 16, 8

TidList = NDArray[np.int32]


class Root(NamedTuple):
    """Rows of ascending ranks, the utility of each of their items, and the rows' weights."""

    rows: Rows
    values: Counts
    weights: Counts


@kernel
def rate_items(
    root: Root, span: tuple[int, int], room: int, largest: Counts, ratings: Records
) -> None:
    """Add these rows to the ratings. An item may be extended by up to `room` later ones."""
    offsets, items = root.rows
    for row in range(span[0], span[1]):
        start, last, best = offsets[row], offsets[row + 1] - 1, 0
        clear_largest(largest, room, last - start)
        for place in range(last, start - 1, -1):
            rating = ratings[items[place]]
            rating.count += root.weights[row]
            rating.utility += root.values[place]
            if room and place < last:
                best += keep_largest(largest, room, last - start, root.values[place + 1])
                rating.bound += root.values[place] + best
                rating.rows += 1
                rating.size += last - place


@kernel
def fill_tid_lists(rows: Rows, span: tuple[int, int], cursors: Offsets, tids: TidList) -> None:
    """Enter each row under all its items but the last, unless their cursor is negative."""
    for row in range(span[0], span[1]):
        for place in range(rows.offsets[row], rows.offsets[row + 1] - 1):
            item = rows.items[place]
            if cursors[item] >= 0:
                tids[cursors[item]] = row
                cursors[item] += 1


@kernel
def gather(root: Root, item: int, tids: TidList, entries: Records) -> None:
    """Write the rows of a tid-list from the item on, each linked to the next."""
    offsets, items = root.rows
    first = end = 0
    for number, row in enumerate(tids):
        if number + 2 * _AHEAD < len(tids):
            prefetch(offsets, tids[number + 2 * _AHEAD] + 1)
            coming = tids[number + _AHEAD]
            prefetch(root.weights, coming)
            prefetch(items, offsets[coming + 1] - 1)
            prefetch(root.values, offsets[coming + 1] - 1)
            prefetch(root.values, offsets[coming + 1] - _IN_A_LINE)
        first, stop = end, offsets[row + 1]
        start = stop - 1
        while items[start] != item:
            start -= 1
        for place in range(start, stop):
            entries[end].item, entries[end].own = items[place], root.values[place]
            end += 1
        entry = entries[first]
        entry.rest, entry.link, entry.base, entry.count = end - first - 1, end, 0, root.weights[row]
    entries[first].link = -1
