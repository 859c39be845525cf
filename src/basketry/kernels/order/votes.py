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
    sales: Floats
    rates: Floats
    """By side and by cell of the calendar."""
    sums: Floats


@kernel
def count_votes(
    timeline: Timeline, calendar: Calendar, rules: Rows, space: Space, votes: Records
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
                size = place_sides(timeline, sets[: len(sets) - 2], sequence, sides, space)
                vote(timeline, calendar, space, len(sets) % 2, size, votes[rule : rule + 1])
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
        holders, turn = row(timeline.holders, one)[0], depth % 2
        events, limits, size = space.events[turn], space.limits[turn], 0
        first = bisect(holders, start)
        for event in holders[first : skip(holders, first, stop)]:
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
def vote(
    timeline: Timeline, calendar: Calendar, space: Space, turn: int, size: int, votes: Records
) -> None:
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
