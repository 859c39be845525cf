"""Database coverage: going down a list of class rules, and keeping those that are of use."""

from typing import NamedTuple

from basketry.kernels.arrays import Counts, RowIds, Rows, Words
from basketry.kernels.jit.bits import popcount
from basketry.kernels.jit.compiling import inlined, kernel


class Coverage(NamedTuple):
    """Bitmaps over the training rows."""

    items: Words
    classes: Words
    remaining: Words
    covered: Words


@inlined
def intersect(left: Words, right: Words, both: Words) -> None:
    for at in range(len(both)):
        both[at] = left[at] & right[at]


@inlined
def count_shared(left: Words, right: Words) -> int:
    shared = 0
    for at in range(len(left)):
        shared += popcount(left[at] & right[at])
    return shared


@kernel
def next_useful(
    coverage: Coverage, antecedents: Rows, labels: RowIds, start: int, stop: int, tally: Counts
) -> int:
    """The first rule whose class leads among the remaining rows that it covers, or `stop`.

    Those rows are left in coverage.covered, and their number by class in `tally`.
    """
    covered = coverage.covered
    for rule in range(start, stop):
        first = antecedents.offsets[rule]
        intersect(coverage.remaining, coverage.items[antecedents.items[first]], covered)
        for item in antecedents.items[first + 1 : antecedents.offsets[rule + 1]]:
            intersect(covered, coverage.items[item], covered)
        right = count_shared(covered, coverage.classes[labels[rule]])
        if right:
            rivals = 0
            for label in range(len(tally)):
                tally[label] = count_shared(covered, coverage.classes[label])
                rivals += tally[label] >= right
            if rivals == 1:
                return rule
    return stop
