"""What one search is asked to find, and the means that it may use."""

import time
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa

from basketry.common.memory import Budget
from basketry.common.threads import usable_cores
from basketry.kernels.arrays import Counts, Flags, ItemCodes
from basketry.kernels.search.state import NEVER
from basketry.transactions import Transactions


class OutOfTime(Exception):
    """A search that only served a hint passed its deadline."""


@dataclass(frozen=True)
class Means:
    threads: int = field(default_factory=usable_cores)
    budget: Budget = field(default_factory=Budget)
    progress: bool = False
    deadline: float = float("inf")

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


@dataclass(frozen=True, eq=False)
class Scope:
    """The items that a result may hold. A result's codes number them in the order of names."""

    data: Transactions
    codes: ItemCodes
    """Each item's code in the data."""
    names: pa.Array
    counts: Counts

    @classmethod
    def of(cls, data: Transactions, chosen: Flags) -> Self:
        codes = np.flatnonzero(chosen)
        names = data.names.filter(chosen)
        order = pa.compute.sort_indices(names).to_numpy()
        codes = codes[order].astype(np.int32)
        return cls(data, codes, names.take(order), data.counts[codes])


@dataclass(eq=False)
class Cutoff:
    """What a result must reach to be among the best. It rises while the search runs."""

    count: int = 0
    tie_length: int = NEVER
    """The longest set that can still enter with exactly that count."""
    leverage: float = -np.inf


@dataclass(frozen=True, eq=False)
class Plan:
    """One search. Items are given in the scope's codes; for rules, its sets are the antecedents."""

    scope: Scope
    kind: int
    min_count: int
    min_length: int = 1
    max_length: int = NEVER
    required: tuple[int, ...] = ()
    """Items that every set holds."""
    allowed: Flags | None = None
    """Items that a set may hold, if not all may."""
    lean: bool = False
    head_floors: Counts | None = None
    """For rules, the least count with each item as the head; NEVER where it may not be."""
    min_confidence: float = 0.0
    min_lift: float = 0.0
    thresholds: tuple[int, ...] = ()
    """For a census, the least counts to count sets for."""
    quota: int = NEVER
    """How many sets of one family can matter."""
    cutoff: Cutoff = field(default_factory=Cutoff)
