"""A sign test in which each sequence has one vote on the order of a rule's last two events.

A *pair* is an event with only the antecedent's last set and one with only the consequent, placed
so that they complete the rule in one order or the other. If order plays no part, the two could as
well have changed places, so the chance of the rule's order is known: a half, or what the calendar
makes it. A sequence's pairs share its vote. Their weight must be the same after such a swap, which
the number of pairs is not under gaps, so it comes from two bounds on that number which are.
"""

from typing import NamedTuple

from basketry.kernels.arrays import Flags, Floats, ItemCodes, Offsets, Records, RowIds, Rows
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.order.seasons import Calendar, fit_rates

NEIGHBOURS = 32
"""An event pairs with at most so many later ones, which keeps long sequences linear."""


class Timeline(NamedTuple):
    offsets: Offsets
    sequence_of: RowIds
    next_start: RowIds
    next_stop: RowIds
    window_stop: RowIds
    """These three are `Gaps.events_reached`."""
    holders: Rows
    """For each set that is an event of some rule, the events that hold it."""


class Space(NamedTuple):
    events: ItemCodes
    limits: RowIds
    """Two rows each, used in turn: where a pattern has got to, and where its window closes."""
    is_consequent: Flags
    is_free: Flags
    sales: Floats
    rates: Floats
    """By side and by cell of the calendar."""
    sums: Floats


@kernel
def count_votes(
    timeline: Timeline,
    calendar: Calendar,
    rules: Rows,
    by_place: bool,
    space: Space,
    votes: Records,
) -> None:
    """A rule is a row of sets. Add to its `votes`, whose `odds` favour its order from the start."""
    for rule in range(len(votes)):
        sets = rules.items[rules.offsets[rule] : rules.offsets[rule + 1]]
        lasts = row(timeline.holders, sets[len(sets) - 2])[0]
        consequents = row(timeline.holders, sets[len(sets) - 1])[0]
        if len(calendar.sizes):
            for side, (own, other) in enumerate(((lasts, consequents), (consequents, lasts))):
                tally_sales(calendar, own, other, space.sales[side])
                fit_rates(calendar, space.sales[side], space.sums, space.rates[side])
        left = right = 0
        while left < len(lasts) and right < len(consequents):
            sequence = timeline.sequence_of[max(lasts[left], consequents[right])]
            start, stop = timeline.offsets[sequence], timeline.offsets[sequence + 1]
            left, right = skip(lasts, left, start), skip(consequents, right, start)
            left_stop, right_stop = skip(lasts, left, stop), skip(consequents, right, stop)
            if left < left_stop and right < right_stop:
                sides = lasts[left:left_stop], consequents[right:right_stop]
                votes[rule].opened += lasts[left] == start and consequents[right_stop - 1] > start
                listed = sides[0], sides[1][: 0 if by_place else len(sides[1])]
                size = place_sides(timeline, sets[: len(sets) - 2], sequence, listed, space)
                if by_place:
                    vote_on_place(timeline, calendar, space, sets, size, votes[rule : rule + 1])
                else:
                    vote_on_order(timeline, calendar, space, sets, size, votes[rule : rule + 1])
            left, right = left_stop, right_stop


@inlined
def row(rows: Rows, at: int) -> tuple[ItemCodes]:
    return (rows.items[rows.offsets[at] : rows.offsets[at + 1]],)


@inlined
def skip(events: ItemCodes, at: int, event: int) -> int:
    """The first place from `at` on that is not before `event`."""
    while at < len(events) and events[at] < event:
        at += 1
    return at


@step
def bisect(events: ItemCodes, event: int) -> int:
    low, high = 0, len(events)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if events[middle] < event else (low, middle)
    return low


@inlined
def holders_within(timeline: Timeline, one: int, start: int, stop: int) -> tuple[ItemCodes]:
    holders = row(timeline.holders, one)[0]
    first = bisect(holders, start)
    return (holders[first : skip(holders, first, stop)],)


@step
def tally_sales(calendar: Calendar, own: ItemCodes, other: ItemCodes, sales: Floats) -> None:
    """Count the events that are only in `own`."""
    sales[:] = 0
    at = 0
    for event in own:
        at = skip(other, at, event)
        sales[calendar.cell_of[event]] += at == len(other) or other[at] != event


@step
def place_sides(
    timeline: Timeline,
    prefix: ItemCodes,
    sequence: int,
    sides: tuple[ItemCodes, ItemCodes],
    space: Space,
) -> int:
    """List the events that hold just one side, after the first end of the sets before them."""
    start, stop, ends = timeline.offsets[sequence], timeline.offsets[sequence + 1], 0
    for depth, one in enumerate(prefix):
        events, limits, size = space.events[depth % 2], space.limits[depth % 2], 0
        for event in holders_within(timeline, one, start, stop)[0]:
            events[size] = event
            size += 1
        set_limits(timeline, space, depth, ends, size)
        ends = 0
        for at in range(size):
            events[ends], limits[ends] = events[at], limits[at]
            ends += limits[at] > 0
        if not ends:
            return 0
        start = events[0] + 1
    (lasts, consequents), events, size = sides, space.events[len(prefix) % 2], 0
    left, right = skip(lasts, 0, start), skip(consequents, 0, start)
    while left < len(lasts) or right < len(consequents):
        last = lasts[left] if left < len(lasts) else stop
        consequent = consequents[right] if right < len(consequents) else stop
        events[size], space.is_consequent[size] = min(last, consequent), consequent < last
        size += last != consequent
        left += last <= consequent
        right += consequent <= last
    set_limits(timeline, space, len(prefix), ends, size)
    return size


@step
def set_limits(timeline: Timeline, space: Space, depth: int, ends: int, size: int) -> None:
    """For each event listed, where the window closes if it extends one of the `ends`, or else 0.

    The latest end that is far enough back is also the one whose window closes last.
    """
    turn, passed = depth % 2, 0
    earlier, inherited = space.events[1 - turn], space.limits[1 - turn]
    for at, event in enumerate(space.events[turn, :size]):
        limit = 0 if depth else timeline.window_stop[event]
        while passed < ends and timeline.next_start[earlier[passed]] <= event:
            passed += 1
        if passed and event < min(timeline.next_stop[earlier[passed - 1]], inherited[passed - 1]):
            limit = inherited[passed - 1]
        space.limits[turn, at] = limit


@step
def vote_on_order(
    timeline: Timeline, calendar: Calendar, space: Space, sets: ItemCodes, size: int, votes: Records
) -> None:
    turn = len(sets) % 2
    events, limits, is_consequent = space.events[turn], space.limits[turn], space.is_consequent
    in_reach = consequents = pairs = in_order = nearest = 0
    expected = variance = 0.0
    for early in range(size):
        event = events[early]
        consequents += is_consequent[early]
        nearest = skip(events[:size], nearest, timeline.next_start[event])
        for late in range(nearest, min(nearest + NEIGHBOURS, size)):
            if events[late] >= min(timeline.next_stop[event], timeline.window_stop[event]):
                break
            in_reach += 1
            if is_consequent[early] != is_consequent[late] and events[late] < limits[early]:
                forward, backward = votes[0].odds, 1.0
                if len(calendar.sizes):
                    then, now = calendar.cell_of[event], calendar.cell_of[events[late]]
                    forward *= space.rates[0, then] * space.rates[1, now]
                    backward *= space.rates[1, then] * space.rates[0, now]
                chance = forward / (forward + backward)
                pairs += 1
                in_order += is_consequent[late]
                expected += chance
                variance += chance * (1 - chance)
    if pairs:
        most = min(in_reach, consequents * (size - consequents))
        votes[0].cast += pairs / most
        votes[0].in_order += in_order / most
        votes[0].expected += expected / most
        votes[0].variance += variance / most


@step
def vote_on_place(
    timeline: Timeline, calendar: Calendar, space: Space, sets: ItemCodes, size: int, votes: Records
) -> None:
    """Another question: with the antecedent's events fixed, does the consequent favour those that
    can follow its first end over the sequence's other events?"""
    turn, at = len(sets) % 2, 0
    while at < size and not space.limits[turn, at]:
        at += 1
    if at == size:
        return
    end, consequent = space.events[turn, at], sets[len(sets) - 1]
    opens, closes = timeline.next_start[end], min(timeline.next_stop[end], space.limits[turn, at])
    sequence = timeline.sequence_of[end]
    start, stop = timeline.offsets[sequence], timeline.offsets[sequence + 1]
    space.is_free[: stop - start] = True
    for one in sets[: len(sets) - 1]:
        holders = holders_within(timeline, one, start, stop)[0]
        if one == consequent:  # A repeat can only be looked for after the first time.
            space.is_free[: holders[0] + 1 - start] = False
        else:
            for event in holders:
                space.is_free[event - start] = False
    sold = sold_after = due = due_after = 0.0
    for event in holders_within(timeline, consequent, start, stop)[0]:
        sold += space.is_free[event - start]
        sold_after += space.is_free[event - start] and opens <= event < closes
    for event in range(start, stop):
        if space.is_free[event - start]:
            rate = space.rates[1, calendar.cell_of[event]] if len(calendar.sizes) else 1.0
            due += rate
            due_after += rate * (opens <= event < closes)
    if sold and 0 < due_after < due:
        chance = due_after / due
        votes[0].cast += 1
        votes[0].in_order += sold_after / sold
        votes[0].expected += chance
        votes[0].variance += chance * (1 - chance)
