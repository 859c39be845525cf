"""The customers' votes on the order of each rule, and their p-values."""

from functools import cached_property

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.index.set_index import distinct
from basketry.data.rows import lengths_of, offsets_of, slice_rows, take_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.gaps import Gaps
from basketry.judging.sequences.recount import events_of, index_of, sequence_of
from basketry.kernels.arrays import Counts, Flags, Floats, Records, RowIds, Rows, record
from basketry.kernels.order.seasons import Calendar
from basketry.kernels.order.votes import Space, Timeline, count_votes
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.measures.contingency import Contingency
from basketry.measures.tails import log_fisher_p, log_trials_p
from basketry.patterns.origin import Origin

VOTES = record(
    odds=np.float64,
    cast=np.float64,
    in_order=np.float64,
    expected=np.float64,
    variance=np.float64,
    opened=np.int64,  # Sequences that start with the last set, and have the consequent later.
)
_PERIODS, _ROUNDS = 1024, 12
_EVENTS_PER_TASK = 1 << 24


class Voters:
    """A rule is given as one pattern, in the codes of `origin`. Each test gives log p-values."""

    def __init__(self, data: Sequences, origin: Origin) -> None:
        self._data, self._index = data, index_of(data, origin)
        self._reached = Gaps.of(origin.settings).events_reached(data)
        self._sequence_of = sequence_of(data)
        self._is_first: Flags = np.diff(self._sequence_of, prepend=-1) > 0
        self.no_calendar = Calendar(np.empty(0, np.int32), np.empty(0), 1)

    @cached_property
    def calendar(self) -> Calendar:
        """Periods of about equally many events. Those at one time share a period."""
        if (times := self._data.times) is None:
            return self.no_calendar
        ranks = np.searchsorted(np.sort(times), times)
        periods, period_of = np.unique(ranks * _PERIODS // len(times), return_inverse=True)
        cells = (2 * period_of + self._is_first).astype(np.int32)
        return Calendar(cells, np.bincount(cells, minlength=2 * len(periods)).astype(float), 1)

    def votes(self, rules: Rows, calendar: Calendar, odds: Floats | float = 1.0) -> Records:
        sets, rules = events_of(rules)
        holders = self._index.ends(sets)
        timeline = Timeline(self._data.offsets, self._sequence_of, *self._reached, holders)
        votes = np.zeros(len(rules.offsets) - 1, VOTES)
        votes["odds"] = odds
        longest, cells = int(np.diff(self._data.offsets).max()) + 1, len(calendar.sizes)

        def count(span: tuple[int, int]) -> None:
            space = Space(
                events=np.empty((2, longest), np.int32),
                limits=np.empty((2, longest), np.int64),
                is_consequent=np.empty(longest, bool),
                sales=np.empty((2, cells)),
                rates=np.empty((2, cells)),
                sums=np.zeros((2, cells // 2 + 1)),
            )
            count_votes(timeline, calendar, slice_rows(rules, *span), space, votes[slice(*span)])

        work = 8 * int(lengths_of(holders).max()) + 4 * cells * calendar.rounds + 1
        run_all(count, spans(len(votes), _EVENTS_PER_TASK // work + 1))
        return votes

    def against_chance(self, rules: Rows) -> Floats:
        return log_p_of(self.votes(rules, self.no_calendar))

    def against_calendar(self, rules: Rows) -> Floats:
        return log_p_of(self.votes(rules, self.calendar))

    def against_first_events(self, rules: Rows) -> Floats:
        """What is typical of first orders precedes everything, and so proves nothing by order.

        Such a rule still stands if those who start that way go on to its consequent more than
        other returning customers do, as with a starter kit and its refills.
        """
        votes = self.votes(rules, self.calendar._replace(rounds=_ROUNDS))
        sets, (offsets, events) = events_of(rules)
        holders, returns = self._index.ends(sets), np.diff(self._data.offsets) > 1
        set_of = np.arange(len(sets.offsets) - 1).repeat(lengths_of(holders))
        sequences, is_first = self._sequence_of[holders.items], self._is_first[holders.items]

        def customers(flags: Flags, places: RowIds) -> Counts:
            pairs = np.unique((set_of * len(returns) + sequences)[flags])
            return np.bincount(pairs // len(returns), minlength=len(sets.offsets))[events[places]]

        starters = customers(is_first & returns[sequences], offsets[1:] - 2)
        followers = customers(~is_first, offsets[1:] - 1)
        table = Contingency(votes["opened"].copy(), starters, followers, int(returns.sum()))
        either = np.minimum(log_p_of(votes), log_fisher_p(table)) + np.log(2)
        return np.where(np.diff(offsets) == 2, either, -np.inf)  # Longer rules start later.

    def against_simpler_rules(self, rules: Rows) -> Floats:
        """The order must be more marked than with any one item of the antecedent left out."""
        log_p = np.full(len(rules.offsets) - 1, -np.inf)
        if len(longer := np.flatnonzero(lengths_of(rules) > 2)):
            rules = take_rows(rules, longer)
            simpler, positions = distinct(_each_with_one_less(rules))
            odds = _odds_ratios(self.votes(simpler, self.calendar))[positions]
            best = np.maximum.reduceat(odds, offsets_of(lengths_of(rules) - 1)[:-1])
            log_p[longer] = log_p_of(self.votes(rules, self.calendar, np.maximum(best, 1)))
        return log_p


def log_p_of(votes: Records) -> Floats:
    return log_trials_p(votes["in_order"], votes["cast"], votes["expected"], votes["variance"])


def _odds_ratios(votes: Records) -> Floats:
    """How far the votes' odds exceed those expected. Half a vote each way keeps that finite."""
    seen, due = (
        (votes[name] + 0.5) / (votes["cast"] - votes[name] + 0.5)
        for name in ("in_order", "expected")
    )
    return np.asarray(seen / due)


def _each_with_one_less(rules: Rows) -> Rows:
    """For each rule in turn, a copy without each item of its antecedent."""
    sizes = lengths_of(rules) - 1
    offsets, tokens = take_rows(rules, np.arange(len(sizes)).repeat(sizes))
    gone = offsets[:-1] + np.arange(sizes.sum()) - offsets_of(sizes)[:-1].repeat(sizes)
    tokens[gone + 1] |= tokens[gone] & STARTS_EVENT
    return Rows(offsets - np.arange(len(offsets)), np.delete(tokens, gone))
