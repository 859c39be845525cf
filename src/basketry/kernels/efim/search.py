"""High-utility itemsets: EFIM's depth-first search over projected and merged transactions.

A node is an itemset. Its database holds, for each transaction with that set, the later items that
could still be part of a result. Expanding a node reports the sets that are one item longer and
stacks its children. Both of EFIM's bounds count only as many items as a set still has room for.
They are local utility, which refines transaction-weighted utility, and sub-tree utility.
Utilities are integers, so the bounds are exact.

Where a set must be worth more than its subsets, those met on the way to it raise the floor for its
branch. `subsets.py` looks at the others.
"""

from typing import Any, NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, ItemCodes, Records
from basketry.kernels.indexes.rows import sort_items
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.jit.vectors import prefetch

DONE, PAUSED, NEEDS_ROOM = range(3)

# An item in a transaction. `rest` more of that transaction follow it, and `link` leads to the
# item's entry in another. `base` is the utility of the node's set there; `count`, the weight.
ENTRY = np.dtype(
    [("item", "i4"), ("rest", "i4"), ("link", "i8"), ("own", "i8"), ("base", "i8"), ("count", "i8")]
)
# A set of `length` items that ends in `item`. Its entries start at `link` and have `size` more
# after them. `bound` is its sub-tree utility. Its own database will begin at `free`.
# A longer set needs a utility of `least`, to be worth more than the subsets seen so far.
NODE = np.dtype(
    [(name, "i8") for name in ("item", "length", "link", "size", "bound", "free", "least")]
)
# By item, for the node being expanded. Its numbers are zero between expansions.
TALLY = np.dtype(
    [(name, "i8") for name in ("count", "utility", "local", "bound", "link", "size")]
    + [("promising", "?")],
    align=True,
)
FOUND = np.dtype([(name, "i8") for name in ("utility", "count", "length")])
# How much of three arrays is in use, and the lengths that the next node needs of those that grow.
STATE = np.dtype([("nodes", "i8"), ("found", "i8"), ("items", "i8"), ("needs", "i8", 5)])
GROWING = ("entries", "slots", "nodes", "found", "items")


class Goal(NamedTuple):
    floor: int
    min_count: int
    min_length: int
    max_length: int
    included: int
    """Every set holds this many of the first ranks."""
    redundant: bool
    """Whether a set may be worth no more than one of its subsets."""
    batch: int
    """Pause after finding this many sets, so that the caller can raise the floor."""
    work: int
    """Pause after visiting this many entries, so that the caller can be interrupted."""


class Space(NamedTuple):
    """One thread's memory, and each item's utility `alone` in all the data."""

    alone: Counts
    state: Records
    entries: Records
    nodes: Records
    expanding: Records
    found: Records
    items: ItemCodes
    path: ItemCodes
    tallies: Records
    touched: ItemCodes
    largest: Counts
    slots: Counts


@kernel
def search(space: Space, goal: Goal) -> int:
    """Expand the stacked nodes."""
    state, work = space.state[0], 0
    while state.nodes:
        node = space.nodes[state.nodes - 1]
        if node.bound < max(goal.floor, node.least):
            state.nodes -= 1
            continue
        if work >= goal.work or state.found >= goal.batch:
            return PAUSED
        if not _has_room(space, node):
            return NEEDS_ROOM
        state.nodes -= 1
        space.expanding[0] = node  # Its first child will take its place on the stack.
        node = space.expanding[0]
        work += node.size
        touched = _tally(node, space, goal.max_length - node.length)
        sort_items(space.touched, touched)  # So that the order of results is reproducible.
        _report(node, touched, space, goal)
        if node.length + 1 < goal.max_length:
            _mark_promising(node, touched, space, goal)
            end = _project(node, space)
            _link(node.free, end, space, goal.max_length - node.length - 1)
            _stack_children(node, end, touched, space, goal)
        for place in range(touched):
            tally = space.tallies[space.touched[place]]
            tally.count = tally.utility = tally.local = tally.bound = tally.link = tally.size = 0
    return DONE


@inlined
def _has_room(space: Space, node: Any) -> bool:
    state, children = space.state[0], min(node.size, len(space.tallies))
    needs = state.needs
    needs[0], needs[1] = node.free + node.size, 2 * node.size
    needs[2], needs[3] = state.nodes + children, state.found + children
    needs[4] = state.items + children * (node.length + 1)
    sizes = (len(space.entries), len(space.slots), len(space.nodes), len(space.found))
    for place, size in enumerate(sizes):
        if needs[place] > size:
            return False
    return bool(needs[4] <= len(space.items))


@inlined
def clear_largest(largest: Counts, room: int, candidates: int) -> None:
    for place in range(room if room < candidates else 0):
        largest[place] = 0


@inlined
def keep_largest(largest: Counts, room: int, candidates: int, value: int) -> int:
    """Keep the `room` largest values seen, ascending. Return by how much their sum grew."""
    if room >= candidates:
        return value
    growth = max(value - largest[0], 0)
    if growth:
        place = 1
        while place < room and largest[place] < value:
            largest[place - 1] = largest[place]
            place += 1
        largest[place - 1] = value
    return int(growth)


@step
def _tally(node: Any, space: Space, room: int) -> int:
    """Add up each later item's count, utility and local utility. Return how many there are."""
    source, touched, link = space.entries, 0, node.link
    while link >= 0:
        entry = source[link]
        prefetch(source, entry.link)
        base, best = entry.base + entry.own, 0
        clear_largest(space.largest, room, entry.rest)
        for place in range(link + 1, link + 1 + entry.rest):
            best += keep_largest(space.largest, room, entry.rest, source[place].own)
        least = space.largest[0] if room < entry.rest else 0
        for place in range(link + 1, link + 1 + entry.rest):
            later = source[place]
            tally = space.tallies[later.item]
            space.touched[touched] = later.item
            touched += tally.count == 0
            tally.count += entry.count
            tally.utility += base + later.own
            tally.local += base + best - max(least - later.own, 0)
        link = entry.link
    return touched


@inlined
def _least_with(item: int, node: Any, space: Space, goal: Goal) -> int:
    """The utility that the node's set needs once this item is added."""
    return goal.floor if goal.redundant else int(max(goal.floor, node.least, space.alone[item] + 1))


@inlined
def _least_beyond(item: int, node: Any, space: Space, goal: Goal) -> int:
    """The utility that it needs with this item and others."""
    least = _least_with(item, node, space, goal)
    return least if goal.redundant else int(max(least, space.tallies[item].utility + 1))


@inlined
def _may_follow(item: int, node: Any, goal: Goal) -> bool:
    """Ranks ascend along a path, so one that skips an included item never gets it."""
    return bool(node.length >= goal.included or item == node.length)


@step
def _report(node: Any, touched: int, space: Space, goal: Goal) -> None:
    state = space.state[0]
    space.path[node.length - 1] = node.item
    if node.length + 1 < goal.min_length:
        return
    for item in space.touched[:touched]:
        tally = space.tallies[item]
        is_enough = tally.utility >= _least_with(item, node, space, goal)
        if is_enough and tally.count >= goal.min_count and _may_follow(item, node, goal):
            found = space.found[state.found]
            found.utility, found.count, found.length = tally.utility, tally.count, node.length + 1
            state.found += 1
            space.path[node.length] = item
            for depth in range(found.length):
                space.items[state.items + depth] = space.path[depth]
            state.items += found.length


@step
def _mark_promising(node: Any, touched: int, space: Space, goal: Goal) -> None:
    for item in space.touched[:touched]:
        tally = space.tallies[item]
        is_enough = tally.local >= _least_beyond(item, node, space, goal)
        tally.promising = is_enough and tally.count >= goal.min_count


@step
def _project(node: Any, space: Space) -> int:
    """Write the node's database, of promising items only. Return where it ends."""
    slots = 2 * node.size
    for slot in range(slots):
        space.slots[slot] = -1
    source, end, link = space.entries, node.free, node.link
    while link >= 0:
        entry, start, hashed = source[link], end, 0
        for place in range(link + 1, link + 1 + entry.rest):
            if space.tallies[source[place].item].promising:
                copy = space.entries[end]
                copy.item, copy.own = source[place].item, source[place].own
                copy.base, copy.count = entry.base + entry.own, entry.count
                hashed = (hashed + copy.item + 1) * 0x5851F42D4C957F2D
                end += 1
        for place in range(start, end):
            space.entries[place].rest = end - place - 1
        slot = ((hashed >> 20) & 0x7FFFFFFFFFF) % slots
        if end - start < 2 or _merge(space.entries, start, space.slots[slot]):
            end = start  # A lone item has been reported, and has nothing to be extended by.
        else:
            space.slots[slot] = start
        link = entry.link
    return int(end)


@inlined
def _merge(entries: Records, start: int, twin: int) -> bool:
    """Add a transaction to an earlier one if that has the same items."""
    if twin < 0 or entries[twin].rest != entries[start].rest:
        return False
    for place in range(entries[start].rest + 1):
        if entries[twin + place].item != entries[start + place].item:
            return False
    for place in range(entries[start].rest + 1):
        kept, added = entries[twin + place], entries[start + place]
        kept.own += added.own
        kept.base += added.base
        kept.count += added.count
    return True


@step
def _link(start: int, end: int, space: Space, room: int) -> None:
    """Chain each item's entries, and bound its extensions by up to `room` later items."""
    while start < end:
        rest, best = space.entries[start].rest, 0
        clear_largest(space.largest, room, rest)
        for place in range(start + rest - 1, start - 1, -1):
            best += keep_largest(space.largest, room, rest, space.entries[place + 1].own)
            entry = space.entries[place]
            tally = space.tallies[entry.item]
            entry.link = tally.link if tally.size else -1
            tally.link = place
            tally.size += entry.rest
            tally.bound += entry.base + entry.own + best
        start += rest + 1


@step
def _stack_children(node: Any, free: int, touched: int, space: Space, goal: Goal) -> None:
    state = space.state[0]
    for place in range(touched - 1, -1, -1):
        item = space.touched[place]
        tally, least = space.tallies[item], _least_beyond(item, node, space, goal)
        if tally.size and tally.bound >= least and _may_follow(item, node, goal):
            child = space.nodes[state.nodes]
            child.item, child.length, child.free, child.least = item, node.length + 1, free, least
            child.link, child.size, child.bound = tally.link, tally.size, tally.bound
            state.nodes += 1
