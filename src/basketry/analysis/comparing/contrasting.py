"""Testing whether a consequent is likelier on one side, among transactions that are alike."""

from typing import NamedTuple

import numpy as np

from basketry.analysis.comparing.sides import Sides
from basketry.common.threads import run_all, spans
from basketry.data import Transactions
from basketry.data.attributes import ordered_values
from basketry.data.rows import lengths_of, offsets_of
from basketry.judging.strata import StratifiedTest
from basketry.kernels.arrays import Counts, Flags, Floats, Records, Rows
from basketry.kernels.rules import contrasts as kernels

_EXACT_SIZES = 32
_STRATA_PER_DOUBLING = 16
_VISITS_PER_TASK = 1 << 22


class Tables(NamedTuple):
    """Two-by-two tables: each side's transactions with the consequent and without it."""

    held: Floats
    without: Floats
    other_held: Floats
    other_without: Floats

    def flipped(self, where: Flags) -> "Tables":
        """With the sides exchanged in these tables."""
        return Tables(*np.where(where, np.roll(self, 2, axis=0), self))

    def log_p(self, expected: Floats, variance: Floats) -> Floats:
        """The log chance of so uneven a table, in the direction that it leans.

        Two cells fall short by as much as the others exceed, and each bounds that chance.
        """
        excess = self.held - expected
        tables = self.flipped(excess < 0)
        short = (tables.without, tables.other_held)
        first, second = (
            StratifiedTest(one, one + abs(excess), variance).log_lower for one in short
        )
        return np.asarray(np.minimum(first, second))

    def log_plain_p(self) -> Floats:
        own, held = self.held + self.without, self.held + self.other_held
        total = np.maximum(np.sum(self, axis=0), 2)
        expected = own * held / total
        return self.log_p(
            expected, expected * (total - own) * (total - held) / (total * (total - 1))
        )


class Contrast(NamedTuple):
    """The outcome of some tests."""

    sums: Records

    @property
    def excess(self) -> Floats:
        """How many more of the group's transactions hold the consequent than chance would give."""
        return np.asarray(self.sums["count"] - self.sums["expected"])

    @property
    def log_p(self) -> Floats:
        names = ("count", "without", "other_count", "other_without")
        tables = Tables(*(self.sums[name] for name in names))
        return tables.log_p(self.sums["expected"], self.sums["variance"])

    @property
    def design_effect(self) -> Floats:
        """How many transactions are worth one independent one, as customers repeat themselves."""
        apart, together = self.sums["apart"], self.sums["together"]
        effects = np.ones(len(apart))
        np.divide(together, apart, out=effects, where=together > apart)
        return effects

    @property
    def standardised(self) -> Tables:
        """The tables as they would be, had both sides the same mix of sizes."""
        sums = self.sums
        weight = np.maximum(sums["weight"], 1e-300)
        own, other = sums["count"] + sums["without"], sums["other_count"] + sums["other_without"]
        # Sides that overlap little in size tell less than their numbers suggest.
        worth = sums["weight"] * (own + other) / np.maximum(own * other, 1)
        shares = np.clip([sums["other"] + self.excess, sums["other"]] / weight, 0, 1)
        held, sizes = shares * [own, other] * worth, np.array([own, other]) * worth
        return Tables(held[0], sizes[0] - held[0], held[1], sizes[1] - held[1])


class Contraster:
    """An index of transactions, for setting any of them against any others."""

    def __init__(self, data: Transactions, sizes: Counts, *, by_customer: bool) -> None:
        self._data = data
        everyone = np.arange(len(data), dtype=np.int32)
        keys = data.rows.items.astype(np.int64) << 32 | everyone.repeat(lengths_of(data.rows))
        keys.sort()
        lengths = np.append(np.bincount(data.rows.items, minlength=len(data.names)), len(data))
        self._holders = Rows(offsets_of(lengths), np.append(keys.astype(np.int32), everyone))
        self._strata = strata_of(sizes)
        self._customers = _repeaters(data) if by_customer else np.full(len(data), -1)

    def __call__(self, sides: Sides, tests: kernels.Tests, threads: int | None) -> Contrast:
        weights = self._data.row_weights * (sides.own | sides.other)
        own = sides.own.astype(np.int64)
        baskets = kernels.Baskets(self._holders, self._strata, own, weights, self._customers)
        sums, size = np.zeros(len(tests.given.offsets) - 1, kernels.SUMS), len(weights)

        def sum_span(span: tuple[int, int]) -> None:
            room = kernels.Room(
                np.zeros((3, size), np.int32),
                np.empty(size, np.int64),
                np.zeros((self._strata.max() + 1, 2, 2)),
                np.zeros(self._customers.max() + 1),
            )
            kernels.sum_tests(baskets, tests, *span, room, sums)

        run_all(sum_span, spans(len(sums), _VISITS_PER_TASK // size + 16), threads)
        return Contrast(sums)


def strata_of(sizes: Counts) -> Counts:
    """Large baskets seldom agree in size exactly, so those within about 4% count as alike."""
    doublings = np.log2(np.maximum(sizes, _EXACT_SIZES) / _EXACT_SIZES)
    return np.minimum(sizes, _EXACT_SIZES) + (doublings * _STRATA_PER_DOUBLING).astype(np.int64)


def _repeaters(data: Transactions) -> Counts:
    """A code for each transaction's customer, or -1 if that is unknown or has no other."""
    if "customer" not in data.row_columns:
        return np.full(len(data), -1)
    codes = ordered_values(data.attribute("customer"))[1] + 1
    repeats = np.bincount(codes, data.row_weights, 1) > 1
    repeats[0] = False
    return np.where(repeats, np.cumsum(repeats) - 1, -1)[codes]
