"""Whether an item could be put into a pattern: the backward tests of BIDE (Wang and Han, 2004).

An item can go into one of two *slots* at each event of a pattern: a new event before it, or that
event itself. In one sequence, it fits a slot if it lies in the slot's *period*: after the earliest
match of all events before the slot, and before the latest match of all events after it.
"""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Records
from basketry.kernels.jit.bits import highest_bit, lowest_bit
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.jit.vectors import LANES, at_least, load, splat
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.kernels.prefixspan.database import Database, Tokens
from basketry.kernels.prefixspan.state import Space


class Trial(NamedTuple):
    pattern: Tokens
    events: int
    own: Records
    slack: int
    """In how many of the pattern's sequences the item may fail to fit."""
    is_backscan: bool
    """Whether the pattern's last event must stay at its earliest match."""


class Chance(NamedTuple):
    """Chances to fit are numbered on from slot to slot, so that `hits` never needs clearing."""

    number: int
    before: int
    """The last one of the slot before."""


@step
def can_insert(database: Database, pattern: Tokens, own: Records, space: Space, slack: int) -> bool:
    """Whether some item fits one slot in all but `slack` of the pattern's sequences."""
    return _has_slot(database, Trial(pattern, _events_in(pattern), own, slack, False), space)


@step
def is_shadowed(database: Database, pattern: Tokens, own: Records, space: Space) -> bool:
    """BackScan: whether some item fits this pattern and all that grow from it, in every sequence.

    Then none of them is closed or maximal.
    """
    trial = Trial(pattern, _events_in(pattern), own, 0, True)
    return _has_slot(database, trial, space) or (
        database.has_sets and _has_companion(database, trial, space)
    )


@step
def _has_slot(database: Database, trial: Trial, space: Space) -> bool:
    tokens, matched, stop = database.tokens, 0, 0
    for slot in range(0, 2 * trial.events - trial.is_backscan, 2 - database.has_sets):
        event, is_within = slot // 2, slot % 2
        if not is_within:
            start, stop = stop, _event_end(trial.pattern, stop, len(trial.pattern))
        before, tried, best, at = space.state[0].chances, 0, 0, 0
        while at < len(trial.own) and tried - best <= trial.slack:
            row, chance = tried * (trial.events + 1), Chance(before + tried + 1, before)
            if tried == matched:
                _match(database, trial, trial.own[at].sequence, space, row)
                matched += 1
            period = space.earliest[row + event], space.latest[row + event + is_within]
            if is_within:
                best = max(
                    best, _hit_beside(tokens, period, trial.pattern[start:stop], space, chance)
                )
            else:
                for position in range(period[0], period[1]):
                    best = max(best, _hit(space, tokens[position], chance))
            tried, at = tried + 1, _next_sequence(trial.own, at)
        space.state[0].chances += tried
        if tried - best <= trial.slack:
            return True
    return False


@step
def _has_companion(database: Database, trial: Trial, space: Space) -> bool:
    """Whether every match of the last event has one more item, which is too early to be added."""
    tokens, last = (
        database.tokens,
        trial.pattern[_event_start(trial.pattern, len(trial.pattern) - 1) :],
    )
    before, tried, best, at = space.state[0].chances, 0, 0, 0
    while at < len(trial.own) and best == tried:
        sequence = trial.own[at].sequence
        _match(database, trial, sequence, space, 0)
        start, end = space.earliest[trial.events - 1], database.offsets[sequence + 1]
        start, stop = _next_match(tokens, start, end, last)
        while start < end:
            tried += 1
            earlier = tokens[start : _end_of_match(tokens, start, stop, last)]
            best = max(best, _hit_others(earlier, last, space, Chance(before + tried, before)))
            start, stop = _next_match(tokens, stop, end, last)
        at = _next_sequence(trial.own, at)
    space.state[0].chances += tried
    return best == tried


@step
def _match(database: Database, trial: Trial, sequence: int, space: Space, row: int) -> None:
    """Note for each i where the events before i can end, and where the others can start."""
    tokens, pattern, end = database.tokens, trial.pattern, database.offsets[sequence + 1]
    earliest, latest = space.earliest[row:], space.latest[row:]
    earliest[0] = position = database.offsets[sequence]
    last = 0
    for event in range(trial.events):
        first, last = last, _event_end(pattern, last, len(pattern))
        if database.has_sets:
            position = _next_match(tokens, position, end, pattern[first:last])[1]
        else:
            position = _find_next(tokens, position, end, pattern[first]) + 1
        earliest[event + 1] = position
    latest[trial.events] = position = position if trial.is_backscan else end
    first = last
    for event in range(trial.events - 1, -1, -1):
        first, last, is_found = _event_start(pattern, first - 1), first, False
        while not is_found:
            stop = _find_previous(tokens, position, pattern[last - 1]) + 1
            position = _event_start(tokens, stop - 1) if database.has_sets else stop - 1
            is_found = (
                last == first + 1 or _end_of_match(tokens, position, stop, pattern[first:last]) > 0
            )
        latest[event] = position


@inlined
def _others(tokens: Tokens, start: int, token: int) -> int:
    """A bit for each of the next tokens that is not this item."""
    return at_least((load(tokens, start) ^ splat(np.int32(token))) >> 1, 1)


@inlined
def _find_next(tokens: Tokens, start: int, end: int, token: int) -> int:
    """The item's next position, which is `end` or beyond if it has none before that."""
    found = LANES
    while found == LANES and start < end:
        found = lowest_bit(np.uint64(~_others(tokens, start, token)))
        start += found
    return start


@step
def _next_match(tokens: Tokens, start: int, end: int, event: Tokens) -> tuple[int, int]:
    """The start and stop of the next event that holds this one, or `end` twice."""
    start = _find_next(tokens, start, end, event[0])
    while start < end:
        stop = _event_end(tokens, start, end)
        if _end_of_match(tokens, start, stop, event):
            return _event_start(tokens, start), stop
        start = _find_next(tokens, stop, end, event[0])
    return end, end


@inlined
def _find_previous(tokens: Tokens, stop: int, token: int) -> int:
    found = 0
    while not found:
        start = max(stop - LANES, 0)
        found = ~_others(tokens, start, token) & ((1 << (stop - start)) - 1)
        stop = start
    return int(stop + highest_bit(np.uint64(found)))


@inlined
def _end_of_match(tokens: Tokens, start: int, stop: int, event: Tokens) -> int:
    """Where the last of the event's items ends, or 0 if this stretch lacks any."""
    held = 0
    while start < stop and held < len(event):
        held += tokens[start] >> 1 == event[held] >> 1
        start += 1
    return start * (held == len(event))


@step
def _hit_beside(
    tokens: Tokens, period: tuple[int, int], event: Tokens, space: Space, chance: Chance
) -> int:
    """Hit the other items of each event that holds this one."""
    (start, stop), best = _next_match(tokens, period[0], period[1], event), 0
    while start < period[1]:
        best = max(best, _hit_others(tokens[start:stop], event, space, chance))
        start, stop = _next_match(tokens, stop, period[1], event)
    return best


@inlined
def _hit_others(tokens: Tokens, event: Tokens, space: Space, chance: Chance) -> int:
    held = best = 0
    for token in tokens:
        if held < len(event) and token >> 1 == event[held] >> 1:
            held += 1
        else:
            best = max(best, _hit(space, token, chance))
    return best


@inlined
def _hit(space: Space, token: int, chance: Chance) -> int:
    """At how many of this slot's chances the item has now fitted."""
    hits = space.hits[token >> 1]
    count = hits.count * (hits.last > chance.before) + (hits.last != chance.number)
    hits.count, hits.last = count, chance.number
    return int(count)


@inlined
def _events_in(pattern: Tokens) -> int:
    events = 0
    for token in pattern:
        events += token & STARTS_EVENT
    return events


@inlined
def _event_start(tokens: Tokens, position: int) -> int:
    while not tokens[position] & STARTS_EVENT:
        position -= 1
    return position


@inlined
def _event_end(tokens: Tokens, position: int, stop: int) -> int:
    position += 1
    while position < stop and not tokens[position] & STARTS_EVENT:
        position += 1
    return position


@inlined
def _next_sequence(own: Records, at: int) -> int:
    sequence = own[at].sequence
    while at < len(own) and own[at].sequence == sequence:
        at += 1
    return at
