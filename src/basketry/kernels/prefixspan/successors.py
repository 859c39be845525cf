"""A table of where each item next occurs, for a subtree of few items that come one at a time.

Each suffix has an *entry*: a vector with a lane for each item. The lane holds 0 if the suffix lacks
the item, and else the length of the suffix that starts with it. A sequence's entries lie side by
side, from its empty suffix on. So counting is adding up vectors, and nothing is scanned or copied.

Here an occurrence's `position` is the entry of what follows it, and `stop` is the empty one.
"""

import numpy as np

from basketry.kernels.arrays import Records
from basketry.kernels.jit.bits import ONE, lowest_bit
from basketry.kernels.jit.compiling import step
from basketry.kernels.jit.vectors import at_least, load, splat, store, where_bits
from basketry.kernels.prefixspan.database import Tokens
from basketry.kernels.prefixspan.state import TABLE_LANES, Space

_LONGEST_SUFFIX, _MOST_SEQUENCES, _MOST_ENTRIES = 255, 65_535, 1 << 18
_FEWEST_ITEMS = 3


@step
def table_size(own: Records, items: int, size: int) -> int:
    """The bytes of a table for a node's children, or 0 if they cannot have one."""
    entries = size + len(own) + 1
    if not _FEWEST_ITEMS <= items <= TABLE_LANES or entries > _MOST_ENTRIES:
        return 0
    longest = 0
    for at in range(len(own)):
        longest = max(longest, own[at].stop - own[at].position - 1)
    return TABLE_LANES * entries * (longest <= _LONGEST_SUFFIX and len(own) <= _MOST_SEQUENCES)


@step
def build_table(tokens: Tokens, own: Records, space: Space, items: int) -> None:
    """The first so many `extensions` get a lane each, and the occurrences point into the table."""
    tallies, table, first = space.tallies, space.table, 0
    for place in range(items):
        space.table_tokens[place] = space.extensions[place]
        tallies[space.extensions[place]].cursor = place
    for one in own:
        entry, length = splat(np.uint8(0)), 0
        for position in range(one.stop - 1, one.position, -1):
            store(table, (first + length) * TABLE_LANES, entry)
            tally = tallies[tokens[position]]
            lane = np.uint64(tally.size > 0) << np.uint64(tally.cursor)
            length += tally.size > 0
            entry = where_bits(~lane, entry) | where_bits(lane, splat(np.uint8(length)))
        store(table, (first + length) * TABLE_LANES, entry)
        one.stop, one.position = first, first + length
        first += length + 1


@step
def count_in_table(own: Records, space: Space, min_count: int) -> int:
    """List the frequent extensions in `extensions`, and return how many there are."""
    low = high = splat(np.uint16(0))
    for at in range(len(own)):
        follows = at_least(load(space.table, own[at].position * TABLE_LANES), 1)
        low += where_bits(follows, splat(np.uint16(1)))
        high += where_bits(follows >> 32, splat(np.uint16(1)))
    store(space.lane_counts, 0, low)
    store(space.lane_counts, 32, high)
    frequent, seen = np.uint64(at_least(low, min_count) | at_least(high, min_count) << 32), 0
    while frequent:
        lane = lowest_bit(frequent)
        tally = space.tallies[space.table_tokens[lane]]
        tally.size = tally.count = space.lane_counts[lane]
        tally.cursor, space.extensions[seen] = lane, space.table_tokens[lane]
        frequent, seen = frequent & (frequent - ONE), seen + 1
    return seen


@step
def deliver_from_table(own: Records, space: Space, lane: int, into: Records) -> None:
    """Give one child its occurrences. `into` has a spare place at its end."""
    found, lanes = 0, space.table[lane:]
    for at in range(len(own)):
        one, slot = own[at], into[found]
        length = lanes[one.position * TABLE_LANES]
        slot.sequence, slot.position, slot.stop = one.sequence, one.stop + length - 1, one.stop
        found += length > 0
