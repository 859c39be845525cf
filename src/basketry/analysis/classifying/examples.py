"""What both learners work on: labelled rows, the conditions on them, and limits on a rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from basketry.data.rows import take_rows
from basketry.kernels.arrays import Counts, Floats, RowIds, Rows
from basketry.kernels.rules.conditions import Conditions, keep_meeting
from basketry.measures import Measure
from basketry.mining.framework.thresholds import least_count

_ROWS_AT_ONCE = 1 << 14


class ClassRule(NamedTuple):
    conditions: frozenset[int]
    label: int


class Settings(NamedTuple):
    min_support: float
    """A share of the rule's own class."""
    min_confidence: float
    max_conditions: int
    max_rules: int
    penalty: float
    """What a nat of a rule's description costs, in nats saved on the labels."""
    by: Measure | None


def presence_of(items: int) -> Conditions:
    """One condition for each item of a basket: that it is there."""
    edges = np.arange(items + 1)
    return Conditions(edges[:-1], edges[1:], np.full(items, -1), edges)


@dataclass(frozen=True)
class Cases:
    """Rows of ascending items, and the conditions that a rule may put on them."""

    rows: Rows
    conditions: Conditions
    members: RowIds
    """The rows that count, so that a fold needs no copy."""

    def meeting(self, conditions: Iterable[int], among: RowIds | None = None) -> RowIds:
        among = self.members if among is None else among
        for condition in conditions:
            kept = np.empty_like(among)
            among = kept[: keep_meeting(self.rows, self.conditions, condition, among, kept)]
        return among

    def only(self, members: RowIds) -> Self:
        return replace(self, members=members)

    def blocks(self) -> Iterator["Cases"]:
        """The members copied out a few at a time, to bound the memory for their scores."""
        for start in range(0, max(len(self.members), 1), _ROWS_AT_ONCE):
            some = self.members[start : start + _ROWS_AT_ONCE]
            yield Cases(take_rows(self.rows, some), self.conditions, np.arange(len(some)))

    @property
    def height(self) -> int:
        """The number of rows, members or not."""
        return len(self.rows.offsets) - 1


@dataclass(frozen=True)
class Examples(Cases):
    """Cases whose classes are known, and numbered from 0."""

    labels: RowIds
    classes: int
    items: int

    def by_class(self, rows: RowIds) -> Counts:
        return np.bincount(self.labels[rows], minlength=self.classes)

    @cached_property
    def sizes(self) -> Counts:
        return self.by_class(self.members)

    def least_counts(self, min_support: float) -> list[int]:
        return [least_count(min_support, size) for size in self.sizes.tolist()]

    def log_shares(self, tallies: Counts) -> Floats:
        """One row's worth of the prior keeps every share above 0, and changes no leader."""
        smoothed = tallies + (self.sizes + 1) / (len(self.members) + self.classes)
        return np.asarray(np.log(smoothed / smoothed.sum(axis=-1, keepdims=True)))
