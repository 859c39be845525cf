"""Sequences laid end to end as tokens, and how far gaps and windows let a pattern reach."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, ItemCodes, Offsets, RowIds, Rows
from basketry.kernels.indexes.rows import sort_items
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.prefixspan import STARTS_EVENT

Tokens = NDArray[np.int32]
Positions = NDArray[np.int32]


class Reach(NamedTuple):
    """For a pattern that has got to each position. All three are empty if nothing limits it."""

    next_start: Positions
    next_stop: Positions
    """Its next event lies between these two."""
    window_stop: Positions
    """A pattern that starts there must end before this."""


class Database(NamedTuple):
    tokens: Tokens
    """With a spare vector at their end."""
    offsets: Offsets
    """Where each sequence starts."""
    sequence_of: Positions
    positions: Rows
    """Where each item stands."""
    reach: Reach
    has_sets: bool
    """Whether any event has several items."""


@kernel
def write_tokens(events: Rows, code_of: ItemCodes, into: Rows) -> None:
    """Write each event as tokens. Items whose code is -1 go."""
    into.offsets[0] = end = 0
    for event in range(len(events.offsets) - 1):
        start = end
        for at in range(events.offsets[event], events.offsets[event + 1]):
            into.items[end] = 2 * code_of[events.items[at]]
            end += into.items[end] >= 0
        if end > start + 1:
            sort_items(into.items[start:], end - start)
        into.items[start] |= STARTS_EVENT
        into.offsets[event + 1] = end


@kernel
def index_items(database: Database, ends: Offsets) -> None:
    """Fill in `sequence_of`, and append each position to its item's list."""
    for sequence in range(len(database.offsets) - 1):
        for position in range(database.offsets[sequence], database.offsets[sequence + 1]):
            item = database.tokens[position] >> 1
            database.positions.items[ends[item]], database.sequence_of[position] = (
                position,
                sequence,
            )
            ends[item] += 1


@kernel
def find_events_beyond(offsets: Offsets, clock: Counts, span: int, beyond: RowIds) -> None:
    """For each event, the first of its sequence that is more than `span` later, or the end."""
    for sequence in range(len(offsets) - 1):
        later, stop = offsets[sequence], offsets[sequence + 1]
        for event in range(later, stop):
            while later < stop and clock[later] - clock[event] <= span:
                later += 1
            beyond[event] = later


@kernel
def split_events(
    tokens: Rows, items: ItemCodes, event_offsets: Positions, offsets: Positions
) -> int:
    """Lay patterns out as lists of lists of codes, and return the number of events."""
    events, first = 0, tokens.offsets[0]
    for row in range(len(tokens.offsets) - 1):
        offsets[row] = events
        for at in range(tokens.offsets[row], tokens.offsets[row + 1]):
            items[at - first], event_offsets[events] = tokens.items[at] >> 1, at - first
            events += tokens.items[at] & STARTS_EVENT
    offsets[-1], event_offsets[events] = events, len(items)
    return events
