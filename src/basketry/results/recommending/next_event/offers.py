"""How often an item came in the very next event after a pattern had ended."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from basketry.data.index.set_index import distinct
from basketry.data.rows import join_rows, lengths_of, offsets_of, rows_of_matrix, take_rows
from basketry.data.sequences.index import SequenceIndex
from basketry.data.sequences.tokens import last_items, without_last
from basketry.judging.sequences.recount import ends_in, sequence_of
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds, Rows
from basketry.kernels.prefixspan import STARTS_EVENT

FOLLOWERS = 40
"""How many items are remembered after each item."""


class Offers(NamedTuple):
    """Each offers the last item of a pattern to whoever has just completed the rest."""

    wholes: Rows
    counts: Counts
    """How often the item then came next."""
    chances: Counts
    """How often anything came next."""

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        wholes, counts, chances = zip(*parts, strict=True)
        return cls(join_rows(wholes), np.concatenate(counts), np.concatenate(chances))

    @property
    def items(self) -> ItemCodes:
        return last_items(self.wholes)

    def where(self, flags: Flags) -> Self:
        at = np.flatnonzero(flags)
        return type(self)(take_rows(self.wholes, at), self.counts[at], self.chances[at])


def recoded(patterns: Rows, code_of: ItemCodes) -> Rows:
    offsets, tokens = patterns
    return Rows(offsets, 2 * code_of[tokens >> 1] + (tokens & STARTS_EVENT))


class Steps:
    """The steps from one event to the next in some sequences, whose item c has code_of[c]."""

    def __init__(self, index: SequenceIndex, code_of: ItemCodes) -> None:
        data = index.data
        self._index, self._owners = index, sequence_of(data)
        self._events = Rows(data.events.rows.offsets, code_of[data.events.rows.items])
        self.has_next: Flags = np.diff(self._owners, append=-1) == 0

    def offers_of(self, wholes: Rows) -> Offers:
        counts, chances = np.zeros((2, len(wholes.offsets) - 1), np.int64)
        offers = Offers(wholes, counts, chances)
        items = offers.items
        for rows, events in self._events_after(without_last(wholes)):
            counts[rows], chances[rows] = self._tally(events)[items[rows]], len(events)
        return offers

    def usual_offers(self, is_offerable: Flags) -> Offers:
        """What most often followed each item, and how often each followed anything."""
        singles = 2 * np.arange(self._index.items, dtype=np.int32)[:, None] + STARTS_EVENT
        everything = np.flatnonzero(self.has_next) + 1
        parts = [self._commonest([], everything, is_offerable, self._index.items)]
        for rows, events in self._events_after(rows_of_matrix(singles)):
            parts.append(self._commonest([singles[rows[0], 0]], events, is_offerable, FOLLOWERS))
        return Offers.joined(*parts)

    def customers(self, offers: Offers) -> Counts:
        """In how many sequences each offer came true."""
        found, items = np.zeros(len(offers.counts), np.int64), offers.items
        for rows, events in self._events_after(without_last(offers.wholes)):
            after = take_rows(self._events, events)
            owners, wanted = self._owners[events].repeat(lengths_of(after)), items[rows]
            pairs = (owners * self._index.items + after.items)[np.isin(after.items, wanted)]
            codes = np.unique(pairs) % self._index.items
            found[rows] = np.bincount(codes, minlength=self._index.items)[wanted]
        return found

    def _events_after(self, patterns: Rows) -> Iterator[tuple[RowIds, RowIds]]:
        """For each distinct pattern, the rows that have it and the events just after its ends."""
        if len(empty := np.flatnonzero(lengths_of(patterns) == 0)):
            yield empty, np.flatnonzero(self.has_next) + 1
        others = np.flatnonzero(lengths_of(patterns))
        patterns, positions = distinct(take_rows(patterns, others))
        order = np.argsort(positions, kind="stable")
        starts = offsets_of(np.bincount(positions))
        for ended, events in ends_in(self._index, patterns):
            ended, events = ended[self.has_next[events]], events[self.has_next[events]] + 1
            for start, stop in pairwise(np.flatnonzero(np.diff(ended, prepend=-1, append=-1))):
                at = ended[start]
                yield others[order[starts[at] : starts[at + 1]]], events[start:stop]

    def _tally(self, events: RowIds) -> Counts:
        return np.bincount(take_rows(self._events, events).items, minlength=self._index.items)

    def _commonest(self, tokens: list[int], events: RowIds, flags: Flags, most: int) -> Offers:
        counts = self._tally(events)
        items = np.flatnonzero(flags & (counts > 0))
        items = items[np.argsort(-counts[items], kind="stable")[:most]]
        wholes = np.empty((len(items), len(tokens) + 1), np.int32)
        wholes[:, :-1], wholes[:, -1] = tokens, 2 * items + STARTS_EVENT
        return Offers(rows_of_matrix(wholes), counts[items], np.full(len(items), len(events)))
