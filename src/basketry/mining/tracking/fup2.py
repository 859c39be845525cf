"""An update from the added and removed transactions alone, after FUP2 (Cheung, Lee and Kao).

It goes level by level. A kept set gains its count in the added transactions, and loses that in
the removed ones. A set that was not kept can pass the bound only by being common in the added
ones, and is then listed with the most that it can have. Where FUP2 would count such a set in the
history at once, the margin below the threshold lets that wait until the set might be frequent.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basketry.data import Dataset
from basketry.data.index.set_index import SetIndex
from basketry.data.index.support_counter import counter_of
from basketry.data.rows import rows_of_matrix
from basketry.kernels import apriori
from basketry.kernels.arrays import Counts, ItemCodes
from basketry.mining.apriori.levels import join_and_prune
from basketry.mining.framework.resources import Resources
from basketry.mining.tracking.kept import (
    Kept,
    Level,
    in_rank_order,
    ranking_of,
    recoded,
)
from basketry.mining.tracking.seeding import check_room, pairs_in

MOST_IN_MARGIN = 200_000
"""With more new or inexact sets of one length, the bound rises and the rarest of them go."""
_MOST_ITEMS_TO_PAIR = 1000


class Undecided(Exception):
    """Some set may be frequent, and only the history has its count."""


class Impossible(Exception):
    """The counts show that some removed transaction was not there."""


class _Parents(NamedTuple):
    """The exact sets of one length after the update, with two more counts of each."""

    level: Level
    before: Counts
    added: Counts


def updated(
    kept: Kept,
    added: Dataset,
    removed: Dataset,
    min_count_of: Callable[[int], int],
    max_length: int,
    resources: Resources,
) -> Kept:
    """Both data sets have the codes of `kept`, and perhaps more. `min_count_of` takes a total."""
    return _Update(kept, added, removed, min_count_of, resources).up_to(max_length)


class _Update:
    def __init__(
        self,
        kept: Kept,
        added: Dataset,
        removed: Dataset,
        min_count_of: Callable[[int], int],
        resources: Resources,
    ) -> None:
        self._kept, self._added, self._resources = kept, added, resources.afresh()
        self._counters = counter_of(added), counter_of(removed)
        self._removed = removed.total
        self._total = kept.total + added.total - removed.total
        before = np.pad(kept.item_counts, (0, len(added.names) - len(kept.item_counts)))
        self._item_counts = counts = before + added.counts - removed.counts
        if self._total < 0 or np.any((counts < 0) | (counts > self._total)):
            raise Impossible
        self._items = _Parents(Level.of_items(counts), before, added.counts)
        self._min_count = min_count_of(self._total)
        # The more the bound rises, the fewer sets pass it. It follows the threshold at half its
        # pace, or else gives up a tenth of it while all transactions are replaced.
        growth = self._min_count - min_count_of(kept.total)
        turnover = self._min_count * added.total // max(self._total, 1)
        self._bound = min(kept.bound + max(growth // 2, turnover // 10), self._min_count - 1)

    def up_to(self, max_length: int) -> Kept:
        # Whatever the history holds, sets with this count in the added transactions are frequent.
        check_room(self._added, self._min_count + self._removed, max_length, self._resources)
        parents, levels = self._items, [self._items.level]
        while len(levels) < max_length and (
            len(parents.level.counts) or len(levels) < len(self._kept.levels)
        ):
            level, parents = self._next_level(parents)
            self._resources.budget.spend(sum(column.nbytes for column in level))
            levels.append(level)
        # The bound may have risen since a level was made.
        longer = (one.where(one.is_exact | (one.counts > self._bound)) for one in levels[1:])
        filled = (level for level in longer if len(level.counts))
        return Kept(self._total, (levels[0], *filled), self._bound)

    def _next_level(self, parents: _Parents) -> tuple[Level, _Parents]:
        old = self._listed(parents.level.sets.shape[1] + 1)
        new = self._candidates(parents)
        new = new[SetIndex(rows_of_matrix(old.sets)).find(rows_of_matrix(new)) < 0]
        sets = np.concatenate([old.sets, new])
        is_old = np.arange(len(sets)) < len(old.sets)
        subsets = parents.level.subsets_of(sets)

        most_before = (
            parents.before[subsets[:, len(old.sets) :]].min(axis=0).clip(max=self._kept.bound)
        )
        before = np.concatenate([old.counts, most_before])
        rows, threads = rows_of_matrix(sets), self._resources.threads
        added, removed = (count(rows, threads) for count in self._counters)
        level = Level(sets, before + added - removed, np.append(old.is_exact, most_before == 0))

        # A subset that is gone has a count of 0.
        subset_counts = np.append(parents.level.counts, 0)[subsets]
        if self._removed and not self._are_possible(level, subset_counts):
            raise Impossible
        counts = np.minimum(level.counts, subset_counts.min(axis=0))
        if np.any(~level.is_exact & (counts >= self._min_count)):
            raise Undecided
        is_settled = is_old & level.is_exact
        self._limit_margin(counts[~is_settled])
        is_kept = counts > np.where(is_settled, 0, self._bound)
        level, is_parent = level._replace(counts=counts), is_kept & level.is_exact
        return level.where(is_kept), _Parents(
            level.where(is_parent), before[is_parent], added[is_parent]
        )

    def _are_possible(self, level: Level, subset_counts: Counts) -> bool:
        """Whether any transactions could give the sets these counts, beside their subsets'."""
        overlaps = subset_counts + self._item_counts[level.sets.T] - self._total
        fits_subsets = ~level.is_exact | (level.counts <= subset_counts.min(axis=0))
        return bool(np.all((level.counts >= overlaps.max(axis=0, initial=0)) & fits_subsets))

    def _listed(self, length: int) -> Level:
        if length <= len(self._kept.levels):
            return self._kept.levels[length - 1]
        return Level.exact(np.empty((0, length), np.int32), np.empty(0, np.int64))

    def _candidates(self, parents: _Parents) -> ItemCodes:
        """Among these is every unlisted set of the border that may now pass the bound."""
        least_added = self._bound + 1 - self._kept.bound
        is_live = (parents.level.counts > self._bound) & (parents.added >= least_added)
        live, length = parents.level.where(is_live), parents.level.sets.shape[1] + 1
        if len(live.counts) < length:
            parts = []
        elif length == 2 and least_added > 0:
            found = pairs_in(self._added, is_live, least_added, self._resources)
            parts = [pairs.sets for pairs in found]
        elif length == 2 and len(live.counts) > _MOST_ITEMS_TO_PAIR:
            raise Undecided  # The threshold fell to the old bound, which any pair may have met.
        else:
            ranking = ranking_of(self._item_counts)
            ranked = apriori.Level(*in_rank_order(live, ranking)[:2])
            parts = [
                recoded(one.sets, ranking) for one in join_and_prune(ranked, self._resources)[0]
            ]
        return np.concatenate([np.empty((0, length), np.int32), *parts])

    def _limit_margin(self, counts: Counts) -> None:
        if len(counts) > MOST_IN_MARGIN:
            first_dropped = int(np.partition(counts, -MOST_IN_MARGIN - 1)[-MOST_IN_MARGIN - 1])
            self._bound = min(max(self._bound, first_dropped), self._min_count - 1)
