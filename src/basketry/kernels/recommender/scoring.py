"""An item's score is its base plus a weight from each item in the basket. All are whole numbers."""

from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Floats, ItemCodes, Rows
from basketry.kernels.jit.compiling import kernel, step
from basketry.kernels.recommender.sparse import (
    NO_ITEM,
    Matrix,
    Shortlist,
    Sums,
    add,
    add_row,
    consider,
    empty,
    take_sum,
)

MOST_REASONS = 3
LEAST_GAIN = 10
"""A basket gives reasons for an item only if it adds one part in so many of the score."""
LEAST_REASON = 4
"""A further reason weighs at least one part in so many of the first."""


class Model(NamedTuple):
    bases: Floats
    """Minus infinity for an item that is not on offer."""
    on_offer: ItemCodes
    """The others, from the highest base."""
    weights: Matrix
    """A row for each item in a basket, with the items that it speaks for in ascending order."""


class Picks(NamedTuple):
    """A row for each basket. `reasons` has a third axis."""

    items: ItemCodes
    scores: Floats
    reasons: ItemCodes


@kernel
def pick_items(model: Model, baskets: Rows, sums: Sums, picks: Picks, spare: Floats) -> None:
    """A code beyond the model's stands for an unknown item. `spare` has room for the reasons."""
    for row in range(len(picks.items)):
        basket = baskets.items[baskets.offsets[row] : baskets.offsets[row + 1]]
        best = Shortlist(picks.items[row], picks.scores[row])
        _rank(model, basket, sums, best)
        for rank in range(len(best.items) if len(spare) else 0):
            reasons = Shortlist(picks.reasons[row, rank], spare)
            empty(reasons)
            item, score = best.items[rank], best.scores[rank]
            if item != NO_ITEM and LEAST_GAIN * (score - model.bases[item]) >= score:
                _explain(model.weights, basket, item, reasons)


@step
def _rank(model: Model, basket: ItemCodes, sums: Sums, best: Shortlist) -> None:
    used = 0
    for held in basket:
        if held < len(model.bases):
            used = add(sums, add_row(sums, used, model.weights, held, 1.0), held, -np.inf)
    empty(best)
    for item in model.on_offer:  # Those of which the basket says nothing.
        if not (sums.is_listed[item] or consider(best, item, model.bases[item])):
            break
    for item in sums.listed[:used]:
        consider(best, item, model.bases[item] + take_sum(sums, item))


@step
def _explain(weights: Matrix, basket: ItemCodes, item: int, reasons: Shortlist) -> None:
    for held in basket:
        if held < len(weights.offsets) - 1:
            weight = _weight(weights, held, item)
            consider(reasons, held, weight if weight > 0 else -np.inf)
    for place in range(1, len(reasons.items)):
        if LEAST_REASON * reasons.scores[place] < reasons.scores[0]:
            reasons.items[place] = NO_ITEM


@step
def _weight(weights: Matrix, row: int, item: int) -> float:
    """By bisection."""
    start, size = weights.offsets[row], weights.offsets[row + 1] - weights.offsets[row]
    while size > 1:
        half = size // 2
        start += half * (weights.items[start + half] <= item)
        size -= half
    return float(weights.values[start]) if size and weights.items[start] == item else 0.0
