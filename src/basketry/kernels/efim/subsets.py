"""Whether a set is worth more than each of its subsets.

The search knows only the subsets on its path. The others are valued here, by joining the items'
utility lists depth first, as HUI-Miner does (Liu and Qu, 2012).
"""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Flags, ItemCodes, Offsets, Records, Rows
from basketry.kernels.jit.compiling import kernel, step

# A transaction that holds a set, and the set's utility there.
HOLDER = np.dtype([("tid", "i8"), ("utility", "i8")])
# A subset, whose utility list is joined[start:stop]. It may still grow by the items at the places
# after `last` and before `next`. The items from `next` on add at most `later` to it.
SUBSET = np.dtype([(name, "i8") for name in ("start", "stop", "last", "next", "later")])


class UtilityLists(NamedTuple):
    """Item i is in holders[offsets[i]:offsets[i + 1]], by ascending tid, and worth utilities[i]."""

    offsets: Offsets
    holders: Records
    utilities: Counts


class Scratch(NamedTuple):
    """A subset and a utility list for each item of the longest set."""

    subsets: Records
    joined: Records


@kernel
def fill_utility_lists(
    rows: Rows, values: Counts, first_tid: int, cursors: Offsets, holders: Records
) -> None:
    """Enter each row under all its items."""
    for row in range(len(rows.offsets) - 1):
        for place in range(rows.offsets[row], rows.offsets[row + 1]):
            item = rows.items[place]
            holder = holders[cursors[item]]
            holder.tid, holder.utility = first_tid + row, values[place]
            cursors[item] += 1


@kernel
def flag_redundant(
    sets: Rows, utilities: Counts, lists: UtilityLists, scratch: Scratch, redundant: Flags
) -> None:
    """Flag the sets that a subset of two items or more matches in utility."""
    for row in range(len(utilities)):
        items = sets.items[sets.offsets[row] : sets.offsets[row + 1]]
        later, redundant[row] = 0, False
        for first in range(len(items) - 2, -1, -1):
            later += lists.utilities[items[first + 1]]
            bound = lists.utilities[items[first]] + later
            if bound >= utilities[row] and _is_matched(
                items, first, utilities[row], lists, scratch
            ):
                redundant[row] = True
                break


@step
def _is_matched(
    items: ItemCodes, first: int, target: int, lists: UtilityLists, scratch: Scratch
) -> bool:
    """Whether a proper subset that starts at the place `first` is worth `target`."""
    (offsets, holders, _), (subsets, joined) = lists, scratch
    depth, alone = 1, holders[offsets[items[first]] : offsets[items[first] + 1]]
    _begin(subsets, 0, 0, 0, first, len(items))
    while depth:
        subset = subsets[depth - 1]
        subset.next -= 1
        if subset.next == subset.last or depth + 1 == len(items):
            depth -= 1
            continue
        item = items[subset.next]
        left = alone if depth == 1 else joined[subset.start : subset.stop]
        right = holders[offsets[item] : offsets[item + 1]]
        size, base, own = _join(left, right, joined[subset.stop :])
        if base + own >= target:
            return True
        if base + own + subset.later >= target:
            _begin(subsets, depth, subset.stop, subset.stop + size, subset.next, len(items))
            depth += 1
        subset.later += own
    return False


@step
def _begin(subsets: Records, depth: int, start: int, stop: int, last: int, length: int) -> None:
    subset = subsets[depth]
    subset.start, subset.stop, subset.last, subset.next, subset.later = start, stop, last, length, 0


@step
def _join(left: Records, right: Records, both: Records) -> tuple[int, int, int]:
    """Write the transactions in both lists. Return their number, and each side's utility there."""
    at_left = at_right = size = left_utility = right_utility = 0
    while at_left < len(left) and at_right < len(right):
        one, other = left[at_left], right[at_right]
        if one.tid == other.tid:
            both[size].tid, both[size].utility = one.tid, one.utility + other.utility
            left_utility += one.utility
            right_utility += other.utility
            size += 1
        at_left += one.tid <= other.tid
        at_right += other.tid <= one.tid
    return size, left_utility, right_utility
