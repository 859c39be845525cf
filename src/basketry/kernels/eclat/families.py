"""List the sets or rules that a search's entries stand for, each set in ascending order.

A family is a node's set with any of its perfect extensions: LCM's hypercube decomposition.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.common.limits import NEVER
from basketry.kernels.arrays import Counts, ItemCodes, Offsets, Records, record
from basketry.kernels.eclat.state import BRANCH, FIXED, IMPLIED_CONSEQUENT, NO_ITEM, OPTIONAL
from basketry.kernels.indexes.rows import sort_items
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import LANES, load, maximum, minimum, shift_in, splat, store

SHAPE = record(length=np.int64, optional=np.int64)
PLACE = record(
    entry=np.int64,  # The next entry to read.
    count=np.int64,  # The count of the current node.
    picks=np.int64,  # Optional items in the current set, or -1 between families.
    choices=np.int64,
    longest=np.int64,  # The current family's longest sets...
    left=np.int64,  # ...and how many more of them to list.
    filled=np.int64,  # Items in the output.
)


class Limits(NamedTuple):
    min_length: int
    max_length: int
    quota: int
    """List only this many of a family: the shortest, then the first in the order of items."""
    min_count: int


class Size(NamedTuple):
    """Floats, since a family can have more sets than an integer can count."""

    rows: float
    items: float
    longest: int
    deepest: int
    optional: int


class Stack(NamedTuple):
    """The path being followed. Row d of `sets` has the items at depth d, padded with NO_ITEM."""

    place: Records
    shapes: Records
    sets: ItemCodes
    width: int
    optional: ItemCodes
    choices: ItemCodes
    picked: NDArray[np.int64]


class Output(NamedTuple):
    """Room for results. `ends` gets where each set ends, counted from `first_item`."""

    ends: Offsets
    items: ItemCodes
    first_item: int
    counts: Counts
    consequents: ItemCodes
    antecedent_counts: Counts


@inlined
def _adds_item(entry: Any) -> Any:
    """Whether every set of the entry's node holds its item."""
    return (entry.role == BRANCH) | (entry.role == FIXED)


@inlined
def _follow(entry: Any, shapes: Records) -> Any:
    """Update the length and the optional items of the entry's node, and return them."""
    shape = shapes[entry.depth]
    above = shapes[entry.depth - (entry.role == BRANCH)]
    shape.length = above.length + (_adds_item(entry) & (entry.item != NO_ITEM))
    shape.optional = above.optional + (entry.role == OPTIONAL)
    return shape


@inlined
def _measure(length: int, optional: int, limits: Limits) -> tuple[float, float, int, float]:
    """A family's sets, their items, their greatest length, and how many have that length."""
    is_whole = limits.min_length <= length and length + optional <= limits.max_length
    if is_whole and optional < 32 and 1 << optional <= limits.quota:
        sets = float(1 << optional)
        return sets, sets * (length + optional / 2), length + optional, 1.0
    rows, items, longest, last, ways = 0.0, 0.0, -1, 0.0, 1.0
    fewest = max(limits.min_length - length, 0)
    for extra in range(min(fewest, optional - fewest)):
        ways = np.rint(ways * (optional - extra) / (extra + 1))
    for extra in range(fewest, min(optional, limits.max_length - length) + 1):
        longest, last = length + extra, min(ways, limits.quota - rows)
        rows += last
        items += last * longest
        if rows >= limits.quota or extra == optional:
            break
        ways = np.rint(ways * (optional - extra) / (extra + 1))
    return rows, items, longest, last


@kernel
def size_of(
    entries: Records, limits: Limits, shapes: Records
) -> tuple[float, float, int, int, int]:
    """The fields of a `Size`: what `list_families` will write, and how large a stack it needs."""
    rows, items, longest, deepest, most_optional = 0.0, 0.0, 0, 0, 0
    for position in range(len(entries)):
        entry = entries[position]
        shape = _follow(entry, shapes)
        length = shape.length
        if entry.reported and entry.count >= limits.min_count:
            family = _measure(length, shape.optional - (entry.role == IMPLIED_CONSEQUENT), limits)
            rows, items, length = rows + family[0], items + family[1], max(length, family[2])
        longest, most_optional = max(longest, length), max(most_optional, shape.optional)
        deepest = max(deepest, entry.depth + length - shape.length)
    return rows, items, longest, deepest, most_optional


@kernel
def list_families(entries: Records, limits: Limits, stack: Stack, output: Output) -> int:
    """Go on listing until the entries end or the output is full. Return the rows written."""
    place, rows = stack.place[0], 0
    place.filled = 0
    while True:
        if place.picks >= 0:
            rows = _list_family(entries[place.entry - 1], limits, stack, output, rows)
        if place.picks >= 0 or place.entry == len(entries):
            return rows
        entry = entries[place.entry]
        place.entry += 1
        shape = _take_entry(entry, stack)
        if entry.reported and entry.count >= limits.min_count:
            _begin_family(entry, shape, limits, stack)


@inlined
def _take_entry(entry: Any, stack: Stack) -> Any:
    shape = _follow(entry, stack.shapes)
    if _adds_item(entry):
        length = shape.length - (entry.item != NO_ITEM)
        _insert(stack, entry.depth - (entry.role == BRANCH), entry.depth, length, entry.item)
        stack.place[0].count = entry.count
    elif entry.role == OPTIONAL:
        stack.optional[shape.optional - 1] = entry.item
    return shape


@inlined
def _insert(stack: Stack, source: int, target: int, length: int, item: int) -> None:
    """Copy a sorted row of `length` items, with `item` put in its place."""
    before, new = splat(np.int32(0)), splat(np.int32(item))
    start = 0
    while start <= length:
        block = load(stack.sets, source * stack.width + start)
        merged = maximum(shift_in(before, block), minimum(block, new))
        store(stack.sets, target * stack.width + start, merged)
        before = block
        start += LANES
    store(stack.sets, target * stack.width + start, splat(np.int32(NO_ITEM)))


@inlined
def _begin_family(entry: Any, shape: Any, limits: Limits, stack: Stack) -> None:
    place, choices = stack.place[0], 0
    for position in range(shape.optional if shape.length < limits.max_length else 0):
        item = stack.optional[position]
        stack.choices[choices] = item
        choices += entry.role != IMPLIED_CONSEQUENT or item != entry.item
    place.picks, place.choices = 0, choices
    place.longest, place.left = min(shape.length + choices, limits.max_length), NEVER
    if limits.quota < NEVER:
        _, _, place.longest, place.left = _measure(shape.length, choices, limits)
        sort_items(stack.choices, choices)


@inlined
def _list_family(entry: Any, limits: Limits, stack: Stack, output: Output, rows: int) -> int:
    """List the node's items with each subset of the choices, in the order of a depth-first walk."""
    place, shortest = stack.place[0], stack.shapes[entry.depth].length
    picks = place.picks
    while picks >= 0:
        length = shortest + picks
        if limits.min_length <= length <= place.longest:
            if rows == len(output.counts) or place.filled + length > len(output.items):
                break
            _write_row(entry, stack, entry.depth + picks, length, output, rows)
            rows += 1
            place.left -= length == place.longest
            if place.left == 0:
                place.longest, place.left = place.longest - 1, NEVER
        choice = stack.picked[picks - 1] + 1 if picks else 0
        while picks >= 0 and (
            choice >= place.choices
            or shortest + picks >= place.longest
            or shortest + picks + place.choices - choice < limits.min_length
            or place.longest < limits.min_length
        ):
            picks -= 1
            choice = stack.picked[max(picks, 0)] + 1
        if picks >= 0:
            level = entry.depth + picks
            _insert(stack, level, level + 1, shortest + picks, stack.choices[choice])
            stack.picked[picks] = choice
            picks += 1
    place.picks = picks
    return rows


@inlined
def _write_row(entry: Any, stack: Stack, level: int, length: int, output: Output, row: int) -> None:
    place = stack.place[0]
    start, source = place.filled, level * stack.width
    if start + length + LANES <= len(output.items):  # The next row overwrites the excess.
        for position in range(0, length, LANES):
            store(output.items, start + position, load(stack.sets, source + position))
    else:
        for position in range(length):
            output.items[start + position] = stack.sets[source + position]
    place.filled += length
    output.ends[row], output.counts[row] = output.first_item + place.filled, entry.count
    if len(output.consequents):
        output.consequents[row], output.antecedent_counts[row] = entry.item, place.count
