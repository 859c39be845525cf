"""A fitted recommender, which is a table of weights."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from basketry.analysis.recommender.scoring import MOST_WEIGHT, UNIT, WeightRanker, model_of
from basketry.common.checks import several, whole_number
from basketry.data.arrow import to_numpy
from basketry.data.vocabulary import as_item
from basketry.options.mining import Items
from basketry.reading import read
from basketry.results.listings import HitRates, Listing
from basketry.results.loadable import Loadable
from basketry.results.recommending.hit_rate import hit_rate
from basketry.results.recommending.ranker import Recommendations


class Recommender(Listing, Loadable):
    """Scores an `item` by adding up its `weight` for each `given` item that is in a basket.

    A row with no `given` holds the item's base, which counts in every basket. Those rows come last,
    the commonest item first. An item that has none is never offered.
    """

    noun = ("recommender weight", "recommender weights")
    item_names = ("given", "item")
    figures = ("weight",)

    @classmethod
    def rebuilt(cls, description: Mapping[str, Any], table: pa.Table) -> Self:
        from basketry.results.files.opening import ITEM_TYPES, insist, numbers_of, origin_of

        insist(table.column_names == [*cls.item_names, *cls.figures], "its columns differ")
        given, item, weights = table.columns
        insist(given.type == item.type in ITEM_TYPES.values(), "its items cannot be read")
        insist(not item.null_count, "an item is null")
        insist((abs(numbers_of(weights)) <= MOST_WEIGHT / UNIT).all(), "a weight is impossible")
        insist(
            len(table.group_by(cls.item_names).aggregate([])) == len(table),
            "a weight is there twice",
        )
        return cls(origin_of(description, [given.drop_null(), item]), table)

    def size_in_words(self, rows: int) -> str:
        return f"A recommender of {rows:,} weights"

    def recommend(
        self, baskets: Any, k: int = 5, *, exclude: Items | None = None, threads: int | None = None
    ) -> Recommendations:
        """Up to `k` items that each basket lacks, and never those in `exclude`.

        The `score` estimates the chance that the item belongs in the basket. `because` names up to
        three of the basket's items that weigh most, and is empty if popularity decided.
        """
        return self._without(exclude).recommend(read(baskets), whole_number("k", k), threads)

    def hit_rate(
        self, held_out: Any, k: int = 5, *, exclude: Items | None = None, seed: int = 0
    ) -> HitRates:
        """How often an item hidden from each basket is among `k` recommended, or `k` popular."""
        return hit_rate(self._without(exclude), self.origin.source, held_out, k, seed)

    def to_sql(self, dialect: str, k: int = 5, *, exclude: Items | None = None) -> str:
        """A script for postgres, duckdb or sqlite that ranks items as `recommend` does.

        It makes a view `recommendations` over your table `baskets(basket, item)`.
        """
        return self._without(exclude).to_sql(dialect, k)

    def _without(self, exclude: Items | None) -> WeightRanker:
        return self._ranker.without(frozenset(map(as_item, several(exclude))))

    @cached_property
    def _ranker(self) -> WeightRanker:
        """Its codes follow the rows of the bases, since those settle ties."""
        import pyarrow.compute as pc

        given, item, weight = (column.combine_chunks() for column in self.table.columns)
        is_base = to_numpy(given.is_null())
        names = pc.unique(pa.concat_arrays([item.filter(given.is_null()), self.origin.names]))
        givens, items = (to_numpy(pc.index_in(one, names)) for one in (given, item))
        weights, bases = np.rint(to_numpy(weight) * UNIT), np.full(len(names), -np.inf)
        bases[items[is_base]] = weights[is_base]
        model = model_of(bases, givens[~is_base], items[~is_base], weights[~is_base])
        return WeightRanker(replace(self.origin, names=names), model)

    def __getstate__(self) -> dict[str, object]:
        return {"origin": self.origin, "table": self.table}
