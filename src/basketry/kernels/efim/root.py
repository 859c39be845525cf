"""The root of the search for high-utility sets: it rates single items, and hands each its rows.

The transactions stay in their compact form, and are read in order or through lists of rows. Links
from one to the next, as deeper nodes have them, would wait for memory at every step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Offsets, Records, Rows
from basketry.kernels.efim.search import admit, forget
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.jit.prefetching import prefetch

# By item. No extension passes `bound`. `holders` rows have later items, and `size` of those in all.
RATING = np.dtype([(name, "i8") for name in ("count", "utility", "bound", "holders", "size")])
_AHEAD, _IN_A_LINE = 16, 8

Holders = NDArray[np.int32]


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
        forget(largest, room, last - start)
        for place in range(last, start - 1, -1):
            rating = ratings[items[place]]
            rating.count += root.weights[row]
            rating.utility += root.values[place]
            if room and place < last:
                best += admit(largest, room, last - start, root.values[place + 1])
                rating.bound += root.values[place] + best
                rating.holders += 1
                rating.size += last - place


@kernel
def list_holders(rows: Rows, span: tuple[int, int], cursors: Offsets, holders: Holders) -> None:
    """Enter each row under all its items but the last, unless their cursor is negative."""
    for row in range(span[0], span[1]):
        for place in range(rows.offsets[row], rows.offsets[row + 1] - 1):
            item = rows.items[place]
            if cursors[item] >= 0:
                holders[cursors[item]] = row
                cursors[item] += 1


@kernel
def gather(root: Root, item: int, holders: Holders, entries: Records) -> None:
    """Write the holders from the item on, each linked to the next."""
    offsets, items = root.rows
    head = end = 0
    for number, row in enumerate(holders):
        if number + 2 * _AHEAD < len(holders):
            prefetch(offsets, holders[number + 2 * _AHEAD] + 1)
            coming = holders[number + _AHEAD]
            prefetch(root.weights, coming)
            prefetch(items, offsets[coming + 1] - 1)
            prefetch(root.values, offsets[coming + 1] - 1)
            prefetch(root.values, offsets[coming + 1] - _IN_A_LINE)
        head, stop = end, offsets[row + 1]
        start = stop - 1
        while items[start] != item:
            start -= 1
        for place in range(start, stop):
            entries[end].item, entries[end].own = items[place], root.values[place]
            end += 1
        entry = entries[head]
        entry.rest, entry.link, entry.base, entry.count = end - head - 1, end, 0, root.weights[row]
    entries[head].link = -1
