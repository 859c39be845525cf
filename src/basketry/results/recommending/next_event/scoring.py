"""The best offer of each item to each history, and how habit changes its chance."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from basketry.data.index.set_index import distinct
from basketry.data.rows import entries_of, lengths_of, offsets_of, take_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.tokens import without_last
from basketry.data.vocabulary import recode
from basketry.judging.sequences.recount import ends_in, index_of, sequence_of
from basketry.kernels.arrays import Counts, Flags, Floats, RowIds, Rows
from basketry.patterns.origin import Origin
from basketry.results.recommending.next_event.offers import Offers

_MOST_TIMES = 4
HABITS = 2 * (_MOST_TIMES + 1)
"""An item's habit in a history is twice the events that hold it, plus 1 if the last one does."""
_DOUBT = 10
"""Misses added to each offer's record, so that a short record counts for less."""
_UNPROMPTED = 0.1
"""The part of its own rate that a best-seller has where nothing leads to it."""
_OFFERS_AT_ONCE = 1 << 20


class Candidates(NamedTuple):
    """In order of history, and then of item."""

    histories: RowIds
    items: RowIds
    offers: RowIds
    habits: RowIds


class Scorer:
    """It works in the codes of `origin.names`, and under that origin's gaps."""

    def __init__(self, origin: Origin, offers: Offers) -> None:
        self.origin, self.antecedents = origin, without_last(offers.wholes)
        is_for_all = lengths_of(self.antecedents) == 0
        self.rates: Floats = offers.counts / (offers.chances + _DOUBT)
        self.rates[is_for_all] *= _UNPROMPTED
        # Of an item's offers the lowest number wins, so they are numbered from the best.
        self._ranked = np.lexsort((lengths_of(self.antecedents), -self.rates))
        self._items = offers.items[self._ranked].astype(np.int64)
        self._for_all = np.flatnonzero(is_for_all[self._ranked])
        others = np.flatnonzero(~is_for_all[self._ranked])
        self._patterns, positions = distinct(take_rows(self.antecedents, self._ranked[others]))
        self._filed = others[np.argsort(positions, kind="stable")]
        self._starts = offsets_of(np.bincount(positions))

    def candidates(self, data: Sequences, threads: int | None = None) -> Iterator[Candidates]:
        """For some histories at a time."""
        items, numbers = max(len(self.origin.names), 1), max(len(self._items), 1)
        histories, patterns = self._just_completed(data, threads)
        sizes, (seen, habits) = np.diff(self._starts)[patterns], _habits(data, self.origin)
        work = np.bincount(histories, sizes, len(data)) + len(self._for_all)
        blocks = np.cumsum(work) // _OFFERS_AT_ONCE
        for start, stop in pairwise(np.flatnonzero(np.diff(blocks, prepend=-1, append=-1))):
            own = slice(*np.searchsorted(histories, [start, stop]))
            filed = self._filed[entries_of(self._starts[patterns[own]], offsets_of(sizes[own]))]
            offers = np.r_[filed, np.tile(self._for_all, stop - start)]
            to = np.r_[
                (histories[own] - start).repeat(sizes[own]),
                np.arange(stop - start).repeat(len(self._for_all)),
            ]
            keys = np.sort((to * items + self._items[offers]) * numbers + offers)
            pairs, best = np.divmod(keys[np.diff(keys // numbers, prepend=-1) > 0], numbers)
            pairs += start * items
            habit = _looked_up(pairs, seen, habits)
            yield Candidates(*np.divmod(pairs, items), self._ranked[best], habit)

    def _just_completed(self, data: Sequences, threads: int | None) -> tuple[RowIds, RowIds]:
        """Pairs of a history and a pattern that ends at its last event, in order of history."""
        owners, found = sequence_of(data), [np.empty((2, 0), np.int64)]
        is_last = np.diff(owners, append=-1) != 0
        for patterns, events in ends_in(index_of(data, self.origin), self._patterns, threads):
            at = is_last[events]
            found.append(np.stack([owners[events[at]], patterns[at]]))
        histories, patterns = np.concatenate(found, axis=1)
        order = np.argsort(histories, kind="stable")
        return histories[order], patterns[order]

    def habit_factors(self, trials: Sequences, answers: Rows) -> Floats:
        """For each habit, how often items with it came next, over how often their rates said."""
        came, due = np.ones((2, HABITS))
        for found in self.candidates(trials):
            is_hit = hits(found.histories, found.items, answers, len(self.origin.names))
            came += np.bincount(found.habits, is_hit, HABITS)
            due += np.bincount(found.habits, self.rates[found.offers], HABITS)
        return np.asarray(came / due)


def hits(histories: RowIds, items: RowIds, answers: Rows, size: int) -> Flags:
    """Whether each item is in its history's row of `answers`, where -1 is an unknown item."""
    owners = np.arange(len(answers.offsets) - 1).repeat(lengths_of(answers))
    return np.isin(histories * size + items, (owners * size + answers.items)[answers.items >= 0])


def cut_before(data: Sequences, events: RowIds, origin: Origin) -> tuple[Sequences, Rows]:
    """The history that led up to each of these events, and what it held in the origin's codes."""
    starts = data.offsets[sequence_of(data)[events]]
    offsets = offsets_of(events - starts)
    earlier = entries_of(starts, offsets)
    times = None if data.times is None else data.times[earlier]
    held = take_rows(data.events.rows, events)
    answers = Rows(held.offsets, recode(data.names, origin.names)[held.items])
    return Sequences(data.events.rows_at(earlier), offsets, times), answers


def _habits(data: Sequences, origin: Origin) -> tuple[RowIds, Counts]:
    """Each history with each item that it holds, as one ascending number, and the habit."""
    owners, sizes = sequence_of(data), lengths_of(data.events.rows)
    codes = recode(data.names, origin.names)[data.events.rows.items]
    pairs = (owners.repeat(sizes) * len(origin.names) + codes)[codes >= 0]
    is_last = (np.diff(owners, append=-1) != 0).repeat(sizes)[codes >= 0]
    seen, times = np.unique(pairs, return_counts=True)
    habits = 2 * np.minimum(times, _MOST_TIMES)
    habits[np.searchsorted(seen, pairs[is_last])] += 1
    return seen, habits


def _looked_up(wanted: RowIds, keys: RowIds, values: Counts) -> Counts:
    """Both are ascending, and `wanted` is the longer. What is not among the keys gets 0."""
    found = np.zeros(len(wanted), np.int64)
    if len(wanted):
        own = slice(*np.searchsorted(keys, [wanted[0], wanted[-1] + 1]))
        places = np.searchsorted(wanted, keys[own])
        is_there = wanted[places] == keys[own]
        found[places[is_there]] = values[own][is_there]
    return found
