"""What rules would count by chance within strata, and what they bring in, from bitmaps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Floats, ItemCodes, Offsets, RowIds, Rows, Source, Words
from basketry.kernels.bitmaps import Columns, add_transaction
from basketry.kernels.jit.bits import ONE, popcount
from basketry.kernels.jit.compiling import inlined, kernel, step


class Segments(NamedTuple):
    """Runs of words, whose transactions agree in their attributes, size and weight.

    A transaction with j of an antecedent's items is in the stratum cells[segment] - j * shift.
    """

    starts: Offsets
    cells: Counts
    weights: Floats
    shift: int


class Work(NamedTuple):
    """Rules with equal antecedents side by side. Their items are rows of `bitmaps`.

    Row 0 of those marks the places that have a transaction.
    """

    antecedents: Rows
    consequents: Rows
    bitmaps: NDArray[np.uint64]


class Margins(NamedTuple):
    """For each stratum: its transactions, and those with each side. They are left zeroed."""

    totals: Floats
    left: Floats
    right: Floats


class Room(NamedTuple):
    margins: Margins
    holders: Words
    overlaps: NDArray[np.uint64]
    """Row j marks the transactions with exactly j of the antecedent's items."""
    segments: RowIds
    """Those that share a stratum with a holder of the antecedent."""


@kernel
def place_transactions(source: Source, places: RowIds, into: Columns) -> None:
    for tid, place in enumerate(places):
        add_transaction(source, tid, into, place)


@inlined
def hypergeometric_moments(left: float, right: float, total: float) -> tuple[float, float]:
    mean = left * right / max(total, 1.0)
    return mean, mean * (total - left) * (total - right) / max(total * (total - 1), 1.0)


@kernel
def sum_moments(left: Floats, right: Floats, totals: Floats, moments: Floats) -> None:
    """The margins have a row for each test, and a column for each stratum."""
    for test in range(len(left)):
        for at, total in enumerate(totals):
            mean, variance = hypergeometric_moments(left[test, at], right[test, at], total)
            moments[0, test] += mean
            moments[1, test] += variance


@kernel
def expect_counts(work: Work, runs: Offsets, segments: Segments, room: Room, out: Floats) -> None:
    """The mean and the variance of each rule's count. A run of rules shares its antecedent."""
    for run in range(len(runs) - 1):
        offsets = work.antecedents.offsets
        antecedent = work.antecedents.items[offsets[runs[run]] : offsets[runs[run] + 1]]
        _count_holders(work, antecedent, segments, room)
        relevant = room.segments[: _split_by_overlap(work, antecedent, segments, room)]
        for rule in range(runs[run], runs[run + 1]):
            _count_consequent(work, rule, relevant, segments, room)
            out[0, rule], out[1, rule] = _drain(len(antecedent), relevant, segments, room.margins)
        for segment in relevant:
            for overlap in range(len(antecedent) + 1):
                stratum = segments.cells[segment] - overlap * segments.shift
                room.margins.left[stratum] = room.margins.totals[stratum] = 0


@inlined
def _keep_holders(bitmaps: NDArray[np.uint64], items: ItemCodes, holders: Words) -> None:
    for item in items:
        for word in range(len(holders)):
            holders[word] &= bitmaps[item, word]


@inlined
def _count_both(first: Words, second: Words, start: int, stop: int) -> int:
    count = 0
    for word in range(start, stop):
        count += popcount(first[word] & second[word])
    return count


@step
def _count_holders(work: Work, antecedent: ItemCodes, segments: Segments, room: Room) -> None:
    holders, first = room.holders, antecedent[0] if len(antecedent) else 0
    for word in range(len(holders)):
        holders[word] = work.bitmaps[first, word]
    _keep_holders(work.bitmaps, antecedent[1:], holders)
    for segment, cell in enumerate(segments.cells):
        count = _count_both(
            holders, holders, segments.starts[segment], segments.starts[segment + 1]
        )
        room.margins.left[cell - len(antecedent) * segments.shift] += (
            count * segments.weights[segment]
        )


@step
def _split_by_overlap(work: Work, antecedent: ItemCodes, segments: Segments, room: Room) -> int:
    """Fill in the overlaps and totals of the segments that matter. Return how many those are."""
    overlaps, margins, relevant = room.overlaps, room.margins, 0
    for segment, cell in enumerate(segments.cells):
        holders = 0.0
        for overlap in range(len(antecedent) + 1):
            holders += margins.left[cell - overlap * segments.shift]
        if holders == 0:
            continue
        room.segments[relevant] = segment
        relevant += 1
        start, stop = segments.starts[segment], segments.starts[segment + 1]
        for word in range(start, stop):
            overlaps[0, word] = work.bitmaps[0, word]
        for seen, item in enumerate(antecedent):
            _raise_overlaps(overlaps, seen, work.bitmaps[item], start, stop)
        for overlap in range(len(antecedent) + 1):
            count = _count_both(overlaps[overlap], overlaps[overlap], start, stop)
            margins.totals[cell - overlap * segments.shift] += count * segments.weights[segment]
    return relevant


@inlined
def _raise_overlaps(
    overlaps: NDArray[np.uint64], seen: int, item: Words, start: int, stop: int
) -> None:
    """Move the holders of one more item up by a row."""
    for word in range(start, stop):
        overlaps[seen + 1, word] = overlaps[seen, word] & item[word]
    for row in range(seen, 0, -1):
        for word in range(start, stop):
            moved = overlaps[row - 1, word] & item[word]
            overlaps[row, word] = overlaps[row, word] & ~item[word] | moved
    for word in range(start, stop):
        overlaps[0, word] &= ~item[word]


@step
def _count_consequent(
    work: Work, rule: int, relevant: RowIds, segments: Segments, room: Room
) -> None:
    offsets, length = work.consequents.offsets, _length(work.antecedents, rule)
    items = work.consequents.items[offsets[rule] : offsets[rule + 1]]
    holders = work.bitmaps[items[0]]
    if len(items) > 1:
        for word in range(len(holders)):
            room.holders[word] = holders[word]
        holders = room.holders
        _keep_holders(work.bitmaps, items[1:], holders)
    for segment in relevant:
        start, stop = segments.starts[segment], segments.starts[segment + 1]
        for overlap in range(length + 1):
            stratum = segments.cells[segment] - overlap * segments.shift
            if room.margins.left[stratum]:
                count = _count_both(room.overlaps[overlap], holders, start, stop)
                room.margins.right[stratum] += count * segments.weights[segment]


@inlined
def _length(rows: Rows, row: int) -> int:
    return int(rows.offsets[row + 1] - rows.offsets[row])


@step
def _drain(
    length: int, relevant: RowIds, segments: Segments, margins: Margins
) -> tuple[float, float]:
    """Sum the strata's moments. Each stratum's `right` is zeroed, so that it counts once."""
    means = variances = 0.0
    for segment in relevant:
        at = segments.cells[segment] - length * segments.shift
        if margins.right[at]:
            mean, variance = hypergeometric_moments(
                margins.left[at], margins.right[at], margins.totals[at]
            )
            means, variances, margins.right[at] = means + mean, variances + variance, 0
    return means, variances


class Values(NamedTuple):
    """What an item brought in, in each of its transactions in turn, from amounts[starts[item]]."""

    starts: Offsets
    amounts: Floats


@kernel
def add_revenues(work: Work, rules: RowIds, values: Values, holders: Words, out: Floats) -> None:
    """What each rule's consequent brought in, in the transactions that hold both sides."""
    (left, antecedents), (right, consequents), bitmaps = work
    for rule in rules:
        consequent = consequents[right[rule] : right[rule + 1]]
        for word in range(len(holders)):
            holders[word] = bitmaps[consequent[0], word]
        _keep_holders(bitmaps, consequent[1:], holders)
        _keep_holders(bitmaps, antecedents[left[rule] : left[rule + 1]], holders)
        for item in consequent:
            passed = values.starts[item]
            for word, both in enumerate(holders):
                while both:
                    earlier = bitmaps[item, word] & (both - ONE) & ~both
                    out[rule] += values.amounts[passed + popcount(earlier)]
                    both &= both - ONE
                passed += popcount(bitmaps[item, word])


@kernel
def add_rows(rows: Rows, amounts: Floats, which: RowIds, factors: Floats, sums: Floats) -> None:
    """Add each chosen row's factor to its items' sums: times their `amounts`, if there are any."""
    for at, row in enumerate(which):
        for entry in range(rows.offsets[row], rows.offsets[row + 1]):
            sums[rows.items[entry]] += factors[at] * (amounts[entry] if len(amounts) else 1.0)
