"""What a tracker knows of the counts of sets."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from basketry.data.index.set_index import SetIndex
from basketry.data.rows import rows_of_matrix
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds


class Level(NamedTuple):
    """Sets of one length, as a matrix with ascending rows."""

    sets: ItemCodes
    counts: Counts
    is_exact: Flags
    """Where it is not, the count is the most that the set can have."""

    @classmethod
    def exact(cls, sets: ItemCodes, counts: Counts) -> Self:
        return cls(sets, counts, np.ones(len(counts), bool))

    @classmethod
    def of_items(cls, counts: Counts) -> Self:
        return cls.exact(np.arange(len(counts), dtype=np.int32)[:, None], counts)

    def where(self, flags: Flags) -> "Level":
        return Level(self.sets[flags], self.counts[flags], self.is_exact[flags])

    def subsets_of(self, longer: ItemCodes) -> RowIds:
        """At [i, s], the row here that is the longer set s without its item i, or -1."""
        index = SetIndex(rows_of_matrix(self.sets))
        return index.find_subsets(rows_of_matrix(longer)).reshape(longer.shape).T.copy()


@dataclass(frozen=True, eq=False)
class Kept:
    """Enough to tell which sets are frequent, and with what counts.

    Every item has an exact count, and so has each subset of a set that has one. The *border* holds
    the other sets whose subsets are all exact. Each of those is either listed with an upper bound,
    or has a count of at most `bound`. Any set beyond the border contains one on it. So while all
    these bounds are below the threshold, every frequent set is here with its exact count.
    """

    total: int
    levels: tuple[Level, ...]
    """By length. The first has every item, in order of the codes."""
    bound: int

    @property
    def item_counts(self) -> Counts:
        return self.levels[0].counts

    def __len__(self) -> int:
        return sum(len(level.counts) for level in self.levels)

    def among(self, items: Flags) -> "Kept":
        """Under new codes for just these items. No longer set may hold any other."""
        code_of = np.cumsum(items, dtype=np.int32) - 1
        longer = (level._replace(sets=code_of[level.sets]) for level in self.levels[1:])
        return Kept(self.total, (Level.of_items(self.item_counts[items]), *longer), self.bound)


def ranking_of(item_counts: Counts) -> ItemCodes:
    """The codes from the rarest, which is how Apriori ranks them."""
    return np.argsort(item_counts, kind="stable").astype(np.int32)


def in_rank_order(level: Level, ranking: ItemCodes) -> Level:
    """With each item's rank in place of its code, and sorted."""
    sets = recoded(level.sets, np.argsort(ranking).astype(np.int32))
    order = np.lexsort(sets.T[::-1])
    return Level(sets[order], level.counts[order], level.is_exact[order])


def recoded(sets: ItemCodes, code_of: ItemCodes) -> ItemCodes:
    return np.sort(code_of[sets], axis=1)
