"""What one search is asked to find, and the resources that it may use."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, Self

import numpy as np
import pyarrow as pa

from basketry.common.limits import NEVER
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.disk.scanned import Scanned
from basketry.data.index.support_counter import StoreCounter, SupportCounter, counter_of
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds
from basketry.kernels.eclat.targets import MAXIMAL
from basketry.results import Origin


class OnDisk(Protocol):
    """Transactions that are read again for every pass, in chunks that share their codes."""

    @property
    def names(self) -> pa.Array: ...
    @property
    def counts(self) -> Counts: ...
    @property
    def total(self) -> int: ...
    def chunks(self) -> Iterator[Transactions]: ...


@dataclass(frozen=True, eq=False)
class ItemStatistics:
    """Transactions that are somewhere else. Their counts are enough to plan a search."""

    names: pa.Array
    counts: Counts
    total: int

    def chunks(self) -> Iterator[Transactions]:
        raise NotImplementedError


Data = Transactions | OnDisk


@dataclass(frozen=True, eq=False)
class Scope:
    """The items that a result may hold. A result's codes number them in the order of names."""

    data: Data
    codes: ItemCodes
    """Each item's code in the data."""
    names: pa.Array
    counts: Counts

    @classmethod
    def of(cls, data: Data, chosen: Flags) -> Self:
        codes = np.flatnonzero(chosen).astype(np.int32)
        if data.names.type == pa.int64():
            values = to_numpy(data.names)
            codes = codes[np.argsort(values[codes])]
            return cls(data, codes, from_numpy(values[codes]), data.counts[codes])
        import pyarrow.compute as pc

        names = data.names.take(from_numpy(codes))
        order = pc.sort_indices(names)
        codes = codes[to_numpy(order)]
        return cls(data, codes, names.take(order), data.counts[codes])

    @property
    def transactions(self) -> Transactions:
        assert isinstance(self.data, Transactions), "The transactions are not in memory."
        return self.data

    @cached_property
    def counter(self) -> SupportCounter | StoreCounter:
        """It counts sets that are given in the data's codes."""
        return counter_of(self.data if isinstance(self.data, Scanned) else self.transactions)

    @property
    def origin(self) -> Origin:
        source = self.data if isinstance(self.data, Transactions | Scanned) else None
        return Origin(self.names, self.data.total, len(self.data.names), source=source)

    @cached_property
    def ranking(self) -> RowIds:
        """The codes here, most frequent first."""
        return np.argsort(-self.counts, kind="stable")

    def own_codes(self) -> ItemCodes:
        """For each code in the data, its code here or -1."""
        codes = np.full(len(self.data.names), -1, np.int32)
        codes[self.codes] = np.arange(len(self.codes))
        return codes

    def positions(self, flags: Flags) -> tuple[int, ...]:
        """The codes here of items flagged by their codes in the data."""
        return tuple(np.flatnonzero(flags[self.codes]).tolist())


@dataclass(eq=False)
class Cutoff:
    """What a result must reach to be among the best. It rises while the search runs."""

    count_and_length: tuple[int, int] = (0, NEVER)
    """The least count, and the longest set that can enter with just that. Threads swap the pair."""
    leverage: float = -np.inf

    @property
    def count(self) -> int:
        return self.count_and_length[0]


@dataclass(frozen=True, eq=False)
class Shard:
    """A part of a search: the sets whose last item in `Scope.ranking` belongs to a group.

    Required items aside, a set has just one such item, so shards are independent. The set of only
    the required items is in none.
    """

    group: Flags
    """By the scope's codes. The items are neighbours in the ranking."""
    rows: Transactions
    """Every transaction with an item of the group, in the data's codes. Frequent sets, generators
    and the census need none of the items ranked after the group."""


@dataclass(frozen=True, eq=False)
class Plan:
    """One search. Items are given in the scope's codes; for rules, its sets are the antecedents."""

    scope: Scope
    target: int
    min_count: int
    min_length: int = 1
    max_length: int = NEVER
    required: tuple[int, ...] = ()
    """Items that every set holds."""
    allowed: Flags | None = None
    """Items that a set may hold, if not all may."""
    generators_only: bool = False
    consequent_floors: Counts | None = None
    """For rules, the least count with each item as the head; NEVER where it may not be."""
    min_confidence: float = 0.0
    min_lift: float = 0.0
    thresholds: tuple[int, ...] = ()
    """For a census, the least counts to count sets for."""
    is_for_best: bool = False
    quota: int = NEVER
    """How many sets of one family can matter."""
    cutoff: Cutoff = field(default_factory=Cutoff)
    shard: Shard | None = None

    @property
    def bound(self) -> int:
        """The least count of a set that is still worth visiting."""
        return max(self.min_count, self.cutoff.count)

    @property
    def floor(self) -> int:
        """The least count at which an item still matters in a set's rows."""
        if self.consequent_floors is not None:
            return max(int(self.consequent_floors.min(initial=self.min_count)), self.cutoff.count)
        return self.min_count if self.target == MAXIMAL else self.bound
