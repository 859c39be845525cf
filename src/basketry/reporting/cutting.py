"""Which rows a page holds, when it cannot hold them all."""

from dataclasses import replace

import numpy as np

from basketry.data.rows import lengths_of
from basketry.kernels.arrays import RowIds
from basketry.patterns.ordering import sort_key, stable_order
from basketry.plot.parts.ranking import Ranking, rank
from basketry.reporting.explorer import columns_of
from basketry.results import Itemsets, Rules
from basketry.results.patterns import Patterns

_ROWS = 10_000
_FIGURES = 150_000  # About 3 MB.
_PER_ITEM = 10


def rows_for_page(result: Rules | Itemsets, by: str | None, top: int | None) -> Ranking:
    """The `top` best rows, or by default as many as a page can carry.

    Common items would fill those, so up to half of them go to the best rows of each item.
    """
    best = rank(result, by, _ROWS if top is None else top)
    room = min(_ROWS, _FIGURES // len(columns_of(result, best.by)))
    if top is not None or len(result) <= room:
        return best
    order = stable_order([sort_key(result, best.by), result["length"]])
    places = _first_of_each(np.r_[_best_of_items(result, order)[: room // 2], np.arange(room)])
    chosen = rank(result.take(np.sort(order[places[:room]])), best.by, room)
    return replace(best, rows=chosen.rows)


def _best_of_items(result: Patterns, order: RowIds) -> RowIds:
    """Places in `order`: of every item's best row, then of every item's second, and so on."""
    rows = len(order)
    place_of = np.empty_like(order)
    place_of[order] = np.arange(rows)
    keys = np.concatenate(
        [
            side.items.astype(np.int64) * rows + place_of.repeat(lengths_of(side))
            for side in result.sides
        ]
    )
    keys.sort()  # By item, then by place.
    bounds = keys.searchsorted(np.arange(len(result.origin.names) + 1) * rows)
    turns = (bounds[:-1][np.diff(bounds) > turn] + turn for turn in range(_PER_ITEM))
    return _first_of_each(np.concatenate([np.sort(keys[turn] % rows) for turn in turns]))


def _first_of_each(places: RowIds) -> RowIds:
    return places[np.sort(np.unique(places, return_index=True)[1])]
