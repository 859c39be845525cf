"""The best offer of each item to each history, and how habit changes its chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from basketry.data.index.set_index import distinct
from basketry.data.rows import entries_of, lengths_of, offsets_of, spans_by_work, take_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.tokens import last_items, without_last
from basketry.data.vocabulary import recode
from basketry.judging.sequences.recount import ends_in, index_of, sequence_of
from basketry.kernels.arrays import Counts, Flags, Floats, ItemCodes, RowIds, Rows
from basketry.patterns.origin import Origin
from basketry.results.recommending.next_event.rates import Rated

_MOST_TIMES = 4
HABITS = 4 * (_MOST_TIMES + 1)
"""A habit is four times the history's events that hold an item, plus 2 if its last event does,
plus 1 if nothing in that event leads to the item."""
_BEST_SELLERS = 200
_OFFERS_AT_ONCE = 1 << 20


class Candidates(NamedTuple):
    """In order of history, and then of item."""

    histories: RowIds
    items: RowIds
    offers: RowIds
    habits: RowIds


class Scorer:
    """It works in the codes of `origin.names`, and under that origin's gaps."""

    def __init__(self, origin: Origin, offers: Rated, barred: ItemCodes | None = None) -> None:
        self.origin, self.antecedents = origin, without_last(offers.wholes)
        self.rates, items = offers.rates, last_items(offers.wholes).astype(np.int64)
        is_open = (self.rates > 0) & ~np.isin(items, [] if barred is None else barred)
        # Of an item's offers the lowest number wins, so they are numbered from the best.
        order = np.lexsort((lengths_of(self.antecedents), -self.rates))
        self._ranked = order[is_open[order]]
        self._items = items[self._ranked]
        self._is_plain = lengths_of(self.antecedents)[self._ranked] == 0
        self._plain, others = np.flatnonzero(self._is_plain), np.flatnonzero(~self._is_plain)
        self._plain_of = np.full(len(origin.names), -1)
        self._plain_of[self._items[self._plain]] = self._plain
        self._patterns, positions = distinct(take_rows(self.antecedents, self._ranked[others]))
        self._filed = others[np.argsort(positions, kind="stable")]
        self._starts = offsets_of(np.bincount(positions))

    def candidates(
        self, data: Sequences, k: int = 0, threads: int | None = None
    ) -> Iterator[Candidates]:
        """For some histories at a time. Each is also offered its own items, and best-sellers."""
        for_all = self._plain[: _BEST_SELLERS + k]
        items, numbers = max(len(self.origin.names), 1), max(len(self._items), 1)
        histories, patterns = self._just_completed(data, threads)
        sizes, (seen, habits) = np.diff(self._starts)[patterns], _habits(data, self.origin)
        work = np.bincount(histories, sizes, len(data)) + len(for_all) + 1
        for start, stop in spans_by_work(work, _OFFERS_AT_ONCE):
            own = slice(*np.searchsorted(histories, [start, stop]))
            filed = self._filed[entries_of(self._starts[patterns[own]], offsets_of(sizes[own]))]
            held = seen[slice(*np.searchsorted(seen, [start * items, stop * items]))]
            held = held[self._plain_of[held % items] >= 0]
            offers = np.r_[filed, self._plain_of[held % items], np.tile(for_all, stop - start)]
            to = np.r_[
                (histories[own] - start).repeat(sizes[own]),
                held // items - start,
                np.arange(stop - start).repeat(len(for_all)),
            ]
            keys = np.sort((to * items + self._items[offers]) * numbers + offers)
            pairs, best = np.divmod(keys[np.diff(keys // numbers, prepend=-1) > 0], numbers)
            pairs += start * items
            habit = _looked_up(pairs, seen, habits) + self._is_plain[best]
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
    habits = 4 * np.minimum(times, _MOST_TIMES)
    habits[np.searchsorted(seen, pairs[is_last])] += 2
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
