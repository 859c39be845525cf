"""From counts of what came next to the chance that it will."""

from typing import NamedTuple, Self

import numpy as np

from basketry.data.rows import entries_of, join_rows, lengths_of, offsets_of, rows_of_matrix
from basketry.kernels.arrays import Counts, Floats, RowIds, Rows
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.results.recommending.next_event.offers import FOLLOWERS, Offers

_DOUBT = 10
"""Misses added to each offer's record, so that a short record counts for less."""
_UNPROMPTED = 0.01
"""The part of its own rate that an item has where nothing leads to it."""
_SKIPPING, _SKIPPED = 0.25, 10
"""The weight of items two steps away, and how many of an item's followers may be skipped."""


class Rated(NamedTuple):
    """Offers as in `Offers`, each with a rate."""

    wholes: Rows
    rates: Floats

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        wholes, rates = zip(*parts, strict=True)
        return cls(join_rows(wholes), np.concatenate(rates))


def plain_rates(offers: Offers) -> Rated:
    rates = offers.counts / (offers.chances + _DOUBT)
    return Rated(offers.wholes, np.where(lengths_of(offers.wholes) > 1, 1, _UNPROMPTED) * rates)


def rule_rates(offers: Offers) -> Rated:
    """The best of many rules is likely to have been lucky, so each loses about two standard errors.

    They get the weight that direct steps have in `usual_rates`, with which they compete.
    """
    luck = 1 + 2 / np.sqrt(np.maximum(offers.counts, 1))
    return Rated(offers.wholes, (1 - _SKIPPING) * plain_rates(offers).rates / luck)


def usual_rates(usual: Offers, size: int) -> Rated:
    """What follows an item's followers is likely to follow it too, even if it never has yet."""
    is_step = lengths_of(usual.wholes) == 2
    wholes, rates = plain_rates(usual.where(is_step))
    firsts, seconds = (wholes.items.reshape(-1, 2).T >> 1).astype(np.int64)
    order, places = ranked_within(firsts, rates)
    starts, skipped = offsets_of(np.bincount(firsts, minlength=size)), order[places < _SKIPPED]
    sizes = np.diff(starts)[seconds[skipped]]
    onward = order[entries_of(starts[seconds[skipped]], offsets_of(sizes))]
    pairs = np.r_[firsts * size + seconds, firsts[skipped].repeat(sizes) * size + seconds[onward]]
    # Where events hold many items, an item's rates add up to more than 1.
    shares = rates / np.maximum(np.bincount(firsts, rates), 1)[firsts]
    indirect = shares[skipped].repeat(sizes) * rates[onward]
    pairs, positions = np.unique(pairs, return_inverse=True)
    rates = np.bincount(positions, np.r_[(1 - _SKIPPING) * rates, _SKIPPING * indirect]).astype(
        float
    )
    order, places = ranked_within(pairs // size, rates)
    best = order[places < 2 * FOLLOWERS]
    wholes = rows_of_matrix(2 * np.stack(np.divmod(pairs[best], size), axis=1) + STARTS_EVENT)
    return Rated.joined(Rated(wholes, rates[best]), plain_rates(usual.where(~is_step)))


def ranked_within(groups: RowIds, scores: Floats) -> tuple[RowIds, Counts]:
    """An order by group and then from the best, and the place that each then has in its group."""
    order = np.lexsort((-scores, groups))
    return order, np.arange(len(order)) - offsets_of(np.bincount(groups))[groups[order]]
