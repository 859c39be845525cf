"""Baskets scored by a recommender's weights, here or in a database."""

from collections.abc import Set
from copy import copy
from typing import Self

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.rows import offsets_of, slice_rows
from basketry.data.vocabulary import codes_of
from basketry.kernels.arrays import Floats, ItemCodes, Rows
from basketry.kernels.recommender import scoring
from basketry.kernels.recommender.scoring import MOST_REASONS, Model, Picks, pick_items
from basketry.kernels.recommender.sparse import NO_ITEM, Matrix, Sums
from basketry.patterns.origin import Origin
from basketry.results.recommending.ranker import Ranked, Ranker
from basketry.results.recommending.sql import Script, places_of

UNIT = 1_000_000
"""Weights are whole millionths, so that they add up to the same sum in any order and anywhere."""
MOST_WEIGHT = 16 * UNIT
"""Single precision holds every whole number up to here."""
_PICKS_PER_TASK = 1 << 14

# Of the items that no held one speaks of, only so many matter as can be held or lowered, plus k.
# The greatest weight carries the code of its item along, for `because`.
_BY_WEIGHTS = """parts AS NOT MATERIALIZED (
  SELECT h.basket, w.code, w.weight, w.weight * {codes} + {codes} - 1 - w.given AS reason
  FROM held AS h JOIN basketry_weights AS w ON w.given = h.code
  UNION ALL
  SELECT s.basket, i.code, 0, 0
  FROM (
    SELECT h.basket, {k} + COALESCE(SUM(g.lowers), 0) AS reach
    FROM held AS h LEFT JOIN basketry_items AS g ON g.code = h.code GROUP BY h.basket
  ) AS s JOIN basketry_items AS i ON i.place <= s.reach
  UNION ALL
  SELECT basket, code, NULL, NULL FROM held
), ranked AS NOT MATERIALIZED (
  SELECT s.*, i.base + s.gain AS score,
    ROW_NUMBER() OVER (PARTITION BY s.basket ORDER BY i.base + s.gain DESC, s.code) AS rank
  FROM (
    SELECT basket, code, CAST(SUM(weight) AS BIGINT) AS gain, MAX(reason) AS reason
    FROM parts GROUP BY basket, code HAVING COUNT(weight) = COUNT(*)
  ) AS s JOIN basketry_items AS i ON i.code = s.code
)
SELECT r.basket, r.rank, {item} AS item, CAST(r.score AS DOUBLE PRECISION) / {unit} AS score,
  CASE WHEN r.reason >= {codes} AND {least_gain} * r.gain >= r.score THEN g.item END AS because
FROM ranked AS r
JOIN basketry_items AS i ON i.code = r.code
LEFT JOIN basketry_items AS g ON g.code = {codes} - 1 - r.reason % {codes}
WHERE r.rank <= {k}"""


def model_of(bases: Floats, givens: ItemCodes, items: ItemCodes, weights: Floats) -> Model:
    """All figures are in millionths."""
    order = np.argsort(givens.astype(np.int64) << 32 | items)
    offsets = offsets_of(np.bincount(givens, minlength=len(bases)))
    matrix = Matrix(offsets, items[order].astype(np.int32), weights[order].astype(np.float32))
    return with_bases(matrix, bases)


def with_bases(weights: Matrix, bases: Floats) -> Model:
    order = np.argsort(-bases, kind="stable").astype(np.int32)
    return Model(bases, order[np.isfinite(bases[order])], weights)


def picks_for(model: Model, baskets: Rows, k: int, reasons: int = 0) -> Picks:
    shape = len(baskets.offsets) - 1, max(min(k, len(model.on_offer)), 1)
    picks = Picks(np.empty(shape, np.int32), np.empty(shape), np.empty((*shape, reasons), np.int32))
    pick_items(model, baskets, Sums.of(len(model.bases)), picks, np.empty(reasons))
    return picks


class WeightRanker(Ranker):
    method = "recommender"
    when_unserved, when_unknown = "Nothing is left to offer to", "The recommender does not know"

    def __init__(self, origin: Origin, model: Model) -> None:
        super().__init__(origin, frozenset())
        self._model = model

    def without(self, exclude: Set[object]) -> Self:
        """The same, but never offering these items."""
        if not exclude:
            return self
        if strangers := [item for item in exclude if item not in self.code_of]:
            codes_of(self.origin.names, strangers)  # Refuses them.
        bases, on_offer = self._model.bases.copy(), self._model.on_offer
        bases[[self.code_of[item] for item in exclude]] = -np.inf
        other = copy(self)
        other.exclude = exclude
        other._model = Model(bases, on_offer[np.isfinite(bases[on_offer])], self._model.weights)
        return other

    def ranked(self, baskets: Rows, k: int, threads: int | None) -> Ranked:
        def pick(span: tuple[int, int]) -> Picks:
            return picks_for(self._model, slice_rows(baskets, *span), k, MOST_REASONS)

        tasks = spans(len(baskets.offsets) - 1, _PICKS_PER_TASK // k + 1)
        items, scores, reasons = map(
            np.concatenate, zip(*run_all(pick, tasks, threads), strict=True)
        )
        is_filled = items != NO_ITEM
        reasons = reasons[is_filled]
        is_reason = reasons != NO_ITEM
        because = Rows(offsets_of(is_reason.sum(1)), reasons[is_reason])
        positions, ranks = np.nonzero(is_filled)
        return Ranked(positions, ranks, items[is_filled], scores[is_filled] / UNIT, because)

    def to_sql(self, dialect: str, k: int) -> str:
        script, (bases, on_offer, matrix) = Script(dialect, self.origin.names, k), self._model
        is_offered = np.isfinite(bases)
        kept = is_offered[matrix.items]
        givens = np.arange(len(bases)).repeat(np.diff(matrix.offsets))[kept]
        weights = matrix.values[kept].astype(np.int64)
        items = {
            "base BIGINT": np.where(is_offered, bases, 0).astype(np.int64).tolist(),
            "place INTEGER": places_of(on_offer.tolist(), len(bases)),
            "lowers INTEGER": (1 + np.bincount(givens[weights < 0], minlength=len(bases))).tolist(),
        }
        script.items(items, "place")
        columns = {
            "given INTEGER": givens.tolist(),
            "code INTEGER": matrix.items[kept].tolist(),
            "weight BIGINT": weights.tolist(),
        }
        script.table("weights", columns, "given")
        terms = {"codes": max(len(bases), 1), "unit": UNIT, "least_gain": scoring.LEAST_GAIN}
        return script.with_view(_BY_WEIGHTS, **terms)
