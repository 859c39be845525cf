"""How often each of two sides holds a consequent, within strata and customer by customer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Floats, ItemCodes, Records, RowIds, Rows, record
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.rules.strata import hypergeometric_moments

SUMS = record(
    count=np.float64,  # The group's transactions with the consequent.
    other_count=np.float64,
    without=np.float64,  # The group's transactions that lack it.
    other_without=np.float64,
    expected=np.float64,
    variance=np.float64,
    weight=np.float64,  # Mantel and Haenszel's: the sum of n₁ · n₀ / n over the strata.
    other=np.float64,  # The other side's confidences, summed with those weights.
    apart=np.float64,  # The variance of `count`, were every transaction independent.
    together=np.float64,  # The same if only customers are.
)


class Baskets(NamedTuple):
    holders: Rows
    """Each item's tid-list, and last of all a list of every transaction."""
    strata: Counts
    sides: Counts
    """1 for the group, and 0 for what it is set against."""
    weights: Counts
    """0 for a transaction on neither side."""
    customers: Counts
    """A code, or -1 for a transaction that stands alone."""


class Tests(NamedTuple):
    """A test is among the transactions that hold all of `given`, but not all of `lacking`."""

    given: Rows
    lacking: Rows
    consequents: Rows


class Room(NamedTuple):
    """All but `members` are left zeroed."""

    hits: NDArray[np.int32]
    """For each part of a test, how many of its items each transaction holds."""
    members: RowIds
    tables: Floats
    """By stratum, by side, and by whether the consequent is there."""
    residuals: Floats
    """By customer."""


@kernel
def sum_tests(
    baskets: Baskets, tests: Tests, start: int, stop: int, room: Room, out: Records
) -> None:
    for test in range(start, stop):
        given, lacking = _row(tests.given, test)[0], _row(tests.lacking, test)[0]
        consequent = _row(tests.consequents, test)[0]
        _mark(baskets.holders, (given, lacking, consequent), room.hits, 1)
        members = room.members[: _tally(baskets, given, len(lacking), len(consequent), room)]
        _sum_residuals(baskets, members, len(consequent), room, out[test])
        _drain(room.tables, out[test])
        _mark(baskets.holders, (given, lacking, consequent), room.hits, -1)


@inlined
def _row(rows: Rows, row: Any) -> tuple[ItemCodes]:
    return (rows.items[rows.offsets[row] : rows.offsets[row + 1]],)


@step
def _mark(holders: Rows, parts: tuple[ItemCodes, ...], hits: NDArray[np.int32], by: int) -> None:
    for part in range(len(parts)):
        for item in parts[part]:
            for tid in _row(holders, item)[0]:
                hits[part, tid] += by


@step
def _tally(baskets: Baskets, given: ItemCodes, lacking: int, consequent: int, room: Room) -> int:
    """List a test's transactions and fill in its tables. Return how many it has."""
    hits, members = room.hits, 0
    first = np.int64(given[0]) if len(given) else len(baskets.holders.offsets) - 2
    for tid in _row(baskets.holders, first)[0]:
        is_lacking = lacking == 0 or hits[1, tid] < lacking
        if baskets.weights[tid] and hits[0, tid] == len(given) and is_lacking:
            holds = int(hits[2, tid] == consequent)
            room.tables[baskets.strata[tid], baskets.sides[tid], holds] += baskets.weights[tid]
            room.members[members] = tid
            members += 1
    return members


@step
def _sum_residuals(
    baskets: Baskets, members: RowIds, consequent: int, room: Room, sums: Any
) -> None:
    """Liang and Zeger's variance: a customer's residuals are added up before they are squared."""
    tables, apart, together = room.tables, 0.0, 0.0
    for tid in members if len(room.residuals) else members[:0]:
        at, weight, customer = baskets.strata[tid], baskets.weights[tid], baskets.customers[tid]
        group = tables[at, 1, 0] + tables[at, 1, 1]
        total = group + tables[at, 0, 0] + tables[at, 0, 1]
        share = (tables[at, 0, 1] + tables[at, 1, 1]) / total
        holds = int(room.hits[2, tid] == consequent)
        residual = (baskets.sides[tid] - group / total) * (holds - share)
        apart += weight * residual**2
        if customer < 0:
            together += weight * residual**2
        else:
            room.residuals[customer] += weight * residual
    for customer, residual in enumerate(room.residuals):
        together += residual**2
        room.residuals[customer] = 0
    sums.apart, sums.together = apart, together


@step
def _drain(tables: Floats, sums: Any) -> None:
    for at in range(len(tables)):
        other, group = tables[at, 0, 0] + tables[at, 0, 1], tables[at, 1, 0] + tables[at, 1, 1]
        if other and group:
            total = other + group
            mean, variance = hypergeometric_moments(
                group, tables[at, 0, 1] + tables[at, 1, 1], total
            )
            sums.count += tables[at, 1, 1]
            sums.other_count += tables[at, 0, 1]
            sums.without += tables[at, 1, 0]
            sums.other_without += tables[at, 0, 0]
            sums.expected += mean
            sums.variance += variance
            sums.weight += group * other / total
            sums.other += tables[at, 0, 1] * group / total
        tables[at, 0, 0] = tables[at, 0, 1] = tables[at, 1, 0] = tables[at, 1, 1] = 0
