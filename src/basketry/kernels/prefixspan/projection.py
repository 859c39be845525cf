"""A node's projected database: counting its extensions, shrinking it, and handing it on."""

from basketry.kernels.arrays import Records
from basketry.kernels.jit.compiling import inlined, step
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.kernels.prefixspan.database import Database, Tokens
from basketry.kernels.prefixspan.state import Space


@inlined
def _stretches(database: Database, tokens: Tokens, own: Records, at: int) -> tuple[int, int, int]:
    """Where an occurrence's event ends, and the stretch that its S-extensions are taken from.

    The stretches of one sequence do not overlap. Where they would, the later occurrence has the
    stretch, as its window ends no sooner.
    """
    one, reach = own[at], database.reach
    end = one.position + 1
    while database.has_sets and end < one.stop and not tokens[end] & STARTS_EVENT:
        end += 1
    if not len(reach.next_start):
        is_first = at == 0 or own[at - 1].sequence != one.sequence
        return end, end, one.stop if is_first else end
    stop = min(reach.next_stop[one.position], one.stop)
    if at + 1 < len(own) and own[at + 1].sequence == one.sequence:
        stop = min(stop, reach.next_start[own[at + 1].position])
    return end, reach.next_start[one.position], stop


@inlined
def _tally(space: Space, seen: int, token: int, sequence: int) -> int:
    tally = space.tallies[token]
    space.extensions[seen] = token
    seen += bool(tally.size == 0)
    tally.size += 1
    tally.count += tally.sequence != sequence
    tally.sequence = sequence
    return seen


@step
def count_extensions(database: Database, tokens: Tokens, own: Records, space: Space) -> int:
    """List them in `extensions`, and return how many there are."""
    seen = 0
    for at in range(len(own)):
        end, start, stop = _stretches(database, tokens, own, at)
        sequence = own[at].sequence
        for position in range(own[at].position + 1, end):
            seen = _tally(space, seen, tokens[position], sequence)
        for position in range(start, stop):
            seen = _tally(space, seen, tokens[position] | STARTS_EVENT, sequence)
    return seen


@inlined
def clear(space: Space, token: int) -> None:
    tally = space.tallies[token]
    tally.size, tally.count, tally.sequence, tally.cursor = 0, 0, -1, 0


@step
def copy_useful(tokens: Tokens, own: Records, space: Space, top: int) -> int:
    """Copy the suffixes to `copies` from `top` on, without the items that are rare in them.

    The occurrences then point into the copy. This is sound only where no gap is limited.
    """
    copies, tallies, at = space.copies, space.tallies, 0
    while at < len(own):
        first, sequence, stop = at, own[at].sequence, own[at].stop
        owed = 0  # The mark of an event whose first items were dropped.
        while at < len(own) and own[at].sequence == sequence:
            has_next = at + 1 < len(own) and own[at + 1].sequence == sequence
            start, end = own[at].position + 1, own[at + 1].position if has_next else stop
            copies[top], own[at].position = tokens[start - 1] | owed, top
            top += 1
            # In the occurrence's own event an item may be an I-extension, and later an S-extension.
            is_beside, is_later, owed = 1, at > first, 0
            for position in range(start, end):
                token = tokens[position]
                owed |= token & STARTS_EVENT
                is_beside &= ~token
                is_later |= token & STARTS_EVENT != 0
                is_useful = (is_later & (tallies[token | STARTS_EVENT].size > 0)) | (
                    is_beside & (tallies[token].size > 0)
                )
                copies[top] = token | owed
                top += is_useful
                owed &= ~is_useful
            at += 1
        for each in range(first, at):
            own[each].stop = top
    return top


@inlined
def _append(space: Space, into: Records, token: int, one: tuple[int, int, int], all: bool) -> None:
    """One that is not wanted is written too, where the next will overwrite it."""
    tally = space.tallies[token]
    slot = into[tally.cursor]
    slot.sequence, slot.position, slot.stop = one
    tally.cursor += (tally.size > 0) & (all | (tally.sequence != one[0]))
    tally.sequence = one[0] if tally.size > 0 else -1


@step
def deliver(
    database: Database, tokens: Tokens, own: Records, space: Space, into: Records, all: bool
) -> None:
    """Give each child its occurrences: all of them, or the first in each sequence."""
    for at in range(len(own)):
        end, start, stop = _stretches(database, tokens, own, at)
        sequence, limit = own[at].sequence, own[at].stop
        for position in range(own[at].position + 1, end):
            _append(space, into, tokens[position], (sequence, position, limit), all)
        for position in range(start, stop):
            _append(space, into, tokens[position] | STARTS_EVENT, (sequence, position, limit), all)
