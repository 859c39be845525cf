"""Ridge regression of each item on its partners, from the Gram matrix alone.

Partners are chosen as in orthogonal matching pursuit: half by how they correlate with the item,
and the rest by how they correlate with what the first half leaves unexplained.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Floats, ItemCodes, Rows
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.recommender.gram import Gram
from basketry.kernels.recommender.sparse import (
    NO_ITEM,
    Shortlist,
    Sums,
    add,
    add_row,
    consider,
    empty,
    take_sum,
)

Singles = NDArray[np.float32]

ALWAYS_TRIED = 128
"""The commonest items, for which never meeting an item says something too."""
ONE_ROUND = 24
"""So few partners are chosen all at once."""
STEADYING = 1e-4
"""The share of an item's total that joins the penalty, so that single precision is enough."""
_LANES = 16


class Fit(NamedTuple):
    """Row p of `weights` and of `bases` is for penalty p. The first penalty chooses partners."""

    penalties: Floats
    partners: Rows
    """A row that cannot be filled ends in NO_ITEM."""
    weights: Floats
    bases: Floats


class Room(NamedTuple):
    sums: Sums
    scores: Floats
    place_of: ItemCodes
    """Each item's column in `covariances`, or a spare one."""
    covariances: Singles
    factor: Singles

    @classmethod
    def of(cls, items: int, most_partners: int) -> "Room":
        spare = most_partners + _LANES
        square = np.zeros((2, spare, spare // _LANES * _LANES + _LANES), np.float32)
        return cls(Sums.of(items), np.empty(spare), np.full(items, spare, np.int32), *square)


@kernel
def fit_items(gram: Gram, span: tuple[int, int], fit: Fit, room: Room) -> None:
    for item in range(span[0], span[1]):
        start, stop = fit.partners.offsets[item], fit.partners.offsets[item + 1]
        partners, chosen = fit.partners.items[start:stop], 0
        fit.bases[:, item] = gram.shares[item]
        is_last_round = len(partners) <= ONE_ROUND
        while chosen < len(partners):
            wanted = len(partners) if is_last_round else len(partners) // 2
            used = _residuals(gram, item, partners[:chosen], fit.weights[0, start:stop], room.sums)
            more = Shortlist(partners[chosen:wanted], room.scores[: wanted - chosen])
            chosen += _choose(gram, fit.bases[0, item], fit.penalties[0], room.sums, used, more)
            _gather_covariances(gram, item, partners[:chosen], room)
            for trial in range(len(fit.penalties) if is_last_round else 1):
                weights = fit.weights[trial, start : start + chosen]
                _factorise(gram, partners[:chosen], fit.penalties[trial], room)
                _substitute_back(room.factor, weights)
                fit.bases[trial, item] = _base(gram, item, partners[:chosen], weights)
            if is_last_round:
                break
            is_last_round = True


@step
def _residuals(gram: Gram, item: int, partners: ItemCodes, weights: Floats, sums: Sums) -> int:
    """Each candidate's product with the item, less what its partners so far predict."""
    used = add_row(sums, 0, gram.pairs, item, 1.0)
    for common in range(min(ALWAYS_TRIED, len(gram.totals))):
        used = add(sums, used, common, 0.0)
    for place in range(len(partners)):
        used = add_row(sums, used, gram.pairs, partners[place], -weights[place])
        used = add(sums, used, partners[place], np.nan)  # No longer a candidate.
    return add(sums, used, item, np.nan)


@step
def _choose(gram: Gram, base: float, penalty: float, sums: Sums, used: int, more: Shortlist) -> int:
    """Fill `more` with the candidates that would each cut the squared error most."""
    empty(more)
    for candidate in sums.listed[:used]:
        total = gram.totals[candidate]
        covariance = take_sum(sums, candidate) - base * total
        consider(more, candidate, covariance**2 / (total * (1 - gram.shares[candidate]) + penalty))
    found = 0
    for candidate in more.items:
        found += candidate != NO_ITEM
    return found


@step
def _gather_covariances(gram: Gram, item: int, partners: ItemCodes, room: Room) -> None:
    """Those of the partners in the upper triangle, and theirs with the item in the next column."""
    size, spare, square = len(partners), room.place_of[item], room.covariances
    for place in range(size + 1):
        room.place_of[partners[place] if place < size else item] = place
    for place in range(size + 1):
        one, row = partners[place] if place < size else item, square[place]
        row[: size + 1] = 0
        for at in range(gram.pairs.offsets[one], gram.middles[one]):
            row[room.place_of[gram.pairs.items[at]]] = gram.pairs.values[at]
    for place in range(size):
        total = gram.totals[partners[place]]
        for column in range(place, size + 1):
            both = total if column == place else square[place, column] + square[column, place]
            other = partners[column] if column < size else item
            square[place, column] = both - total * gram.shares[other]
        room.place_of[partners[place]] = spare
    room.place_of[item] = spare


@step
def _factorise(gram: Gram, partners: ItemCodes, penalty: float, room: Room) -> None:
    """Cholesky's upper factor, row by row. The item's column comes out half solved."""
    stop = len(partners) // _LANES * _LANES + _LANES
    for place in range(len(partners)):
        start = place // _LANES * _LANES  # Whole vectors are quicker, and the excess is never read.
        row = room.factor[place, start:stop]
        for column in range(len(row)):
            is_inside = place <= start + column <= len(partners)
            row[column] = room.covariances[place, start + column] * is_inside
        row[place - start] += penalty + STEADYING * gram.totals[partners[place]]
        _subtract_rows_above(room.factor, place, start, row)
        scale = np.float32(1 / np.sqrt(row[place - start]))
        for column in range(len(row)):
            row[column] *= scale * np.float32(start + column >= place)


@inlined
def _subtract_rows_above(factor: Singles, place: int, start: int, row: Singles) -> None:
    """Four at a time, since storing the row takes longer than the arithmetic."""
    for above in range(0, place - 3, 4):
        a, b = factor[above, start:], factor[above + 1, start:]
        c, d = factor[above + 2, start:], factor[above + 3, start:]
        by_a, by_b, by_c, by_d = (
            a[place - start],
            b[place - start],
            c[place - start],
            d[place - start],
        )
        for at in range(len(row)):
            row[at] -= by_a * a[at] + by_b * b[at] + (by_c * c[at] + by_d * d[at])
    for above in range(place // 4 * 4, place):
        a, by_a = factor[above, start:], factor[above, place]
        for at in range(len(row)):
            row[at] -= by_a * a[at]


@step
def _substitute_back(factor: Singles, weights: Floats) -> None:
    size = len(weights)
    for place in range(size - 1, -1, -1):
        rest = np.float64(factor[place, size])
        for later in range(size - 1, place, -1):
            rest -= factor[place, later] * weights[later]
        weights[place] = rest / factor[place, place]


@step
def _base(gram: Gram, item: int, partners: ItemCodes, weights: Floats) -> float:
    """The intercept: the item's score in a basket with none of its partners."""
    base: float = gram.shares[item]
    for place in range(len(partners)):
        base -= weights[place] * gram.shares[partners[place]]
    return base
