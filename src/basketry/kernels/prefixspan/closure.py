"""Whether an item could be put into a pattern: the backward tests of BIDE (Wang and Han, 2004).

A pattern of k events has 2k *slots*: slot 2i is a new event before its event i, and slot 2i + 1 is
that event itself. In one sequence, an item fits a slot if it lies after the earliest match of all
events before the slot, and before the latest match of all events after it.
"""

from basketry.kernels.arrays import Records
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.kernels.prefixspan.database import Database, Positions, Tokens
from basketry.kernels.prefixspan.state import Space


@step
def can_insert(
    database: Database, pattern: Tokens, own: Records, space: Space, count: int, needed: int
) -> bool:
    """Whether some item fits one slot in `needed` of the pattern's `count` sequences."""
    return _has_slot(database, pattern, own, space, (count, needed), False)


@step
def is_shadowed(
    database: Database, pattern: Tokens, own: Records, space: Space, count: int
) -> bool:
    """BackScan: whether some item also fits every pattern that grows from this one.

    Then none of them is closed or maximal. It is so if the item fits before the earliest match of
    the last event, or comes with every match of that event and could not be added to it later.
    """
    return _has_slot(database, pattern, own, space, (count, count), True)


@step
def _has_slot(
    database: Database,
    pattern: Tokens,
    own: Records,
    space: Space,
    counts: tuple[int, int],
    for_all: bool,
) -> bool:
    (count, needed), events, matched = counts, 0, 0
    for token in pattern:
        events += token & STARTS_EVENT
    stop = 0
    for slot in range(2 * events):
        event, is_within = slot // 2, slot % 2 == 1
        if not is_within:
            start, stop = stop, _event_end(pattern, stop, len(pattern))
        elif not database.has_sets:
            continue
        is_last = for_all and slot == 2 * events - 1
        space.state[0].trials += 1
        tried = best = chances = at = 0
        while at < len(own) and (best == chances if is_last else tried - best <= count - needed):
            sequence, row = own[at].sequence, tried * (events + 1)
            earliest, latest = space.earliest[row:], space.latest[row:]
            if tried == matched:
                _match(database, pattern, sequence, events, for_all, earliest, latest)
                matched += 1
            period = database.tokens[earliest[event] : latest[event + is_within]]
            if is_last:
                period = database.tokens[earliest[event] : database.offsets[sequence + 1]]
            if is_within:
                best, chances = _hit_beside(
                    period, pattern[start:stop], space, best, chances, -1 if is_last else tried
                )
            else:
                for token in period:
                    best = max(best, _hit(space, token >> 1, tried))
            tried += 1
            if best >= needed and not is_last:
                return True
            while at < len(own) and own[at].sequence == sequence:
                at += 1
        if is_last and best == chances:
            return True
    return False


@inlined
def _event_end(tokens: Tokens, start: int, stop: int) -> int:
    start += 1
    while start < stop and not tokens[start] & STARTS_EVENT:
        start += 1
    return start


@step
def _match(
    database: Database,
    pattern: Tokens,
    sequence: int,
    events: int,
    for_all: bool,
    earliest: Positions,
    latest: Positions,
) -> None:
    """earliest[i] is where the events before i can end, and latest[i] where the rest can start."""
    tokens, stop = database.tokens, database.offsets[sequence + 1]
    earliest[0] = position = database.offsets[sequence]
    wanted = 0
    for event in range(events):
        first, last = wanted, _event_end(pattern, wanted, len(pattern))
        while wanted < last:
            wanted = first if tokens[position] & STARTS_EVENT else wanted
            wanted += tokens[position] >> 1 == pattern[wanted] >> 1
            position += 1
        earliest[event + 1] = position = _event_end(tokens, position - 1, stop)
    latest[events] = position = position if for_all else stop
    for event in range(events - 1, -1, -1):
        last = first = wanted
        while first == last or not pattern[first] & STARTS_EVENT:
            first -= 1
        while wanted > first:
            position -= 1
            wanted -= tokens[position] >> 1 == pattern[wanted - 1] >> 1
            wanted = last if wanted > first and tokens[position] & STARTS_EVENT else wanted
        while not tokens[position] & STARTS_EVENT:
            position -= 1
        latest[event] = position


@inlined
def _hit(space: Space, item: int, chance: int) -> int:
    """At how many chances the item has now fitted this slot."""
    hits, trial = space.hits[item], space.state[0].trials
    hits.count = hits.count + (hits.last != chance) if hits.trial == trial else 1
    hits.trial, hits.last = trial, chance
    return int(hits.count)


@step
def _hit_beside(
    period: Tokens, event: Tokens, space: Space, best: int, chances: int, sequence: int
) -> tuple[int, int]:
    """Hit the other items of each event that holds `event`.

    Without a sequence, each such event is a chance of its own, and only earlier items count.
    """
    start = 0
    while start < len(period):
        stop, held = start, 0
        while stop == start or (stop < len(period) and not period[stop] & STARTS_EVENT):
            held += held < len(event) and period[stop] >> 1 == event[held] >> 1
            stop += 1
        if held == len(event):
            held = 0
            for token in period[start:stop]:
                if held < len(event) and token >> 1 == event[held] >> 1:
                    held += 1
                elif sequence >= 0 or held < len(event):
                    best = max(
                        best, _hit(space, token >> 1, sequence if sequence >= 0 else chances)
                    )
            chances += 1
        start = stop
    return best, chances
