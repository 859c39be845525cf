"""Pairs of items that avoid each other."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from basketry.data.arrow import to_numpy
from basketry.data.rows import rows_of_matrix
from basketry.data.vocabulary import recode
from basketry.options.mining import Items
from basketry.patterns import ordering, selection
from basketry.patterns.tables import ItemsetTable
from basketry.results.listings import Listing
from basketry.results.loadable import Loadable

CLEAR_LIKENESS = 0.1
"""A likeness nearer to 0 says nothing either way."""


class Substitutes(Listing, Loadable):
    """Pairs of an `item` and an `other` that avoid each other, the likeliest substitutes first."""

    noun = ("pair", "pairs")
    item_names = ("item", "other")
    figures = ("count", "expected_count", "adjusted_lift", "adjusted_p", "likeness")

    @classmethod
    def rebuilt(cls, description: Mapping[str, Any], table: pa.Table) -> Self:
        from basketry.results.files.loading import rebuilt_listing

        return rebuilt_listing(cls, description, table)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The numbers of a column."""
        return self._as_sets[name]

    def sort(self, *by: str, descending: bool | None = None) -> Self:
        """The rows in order of columns: high values first, but low p-values. Ties keep theirs."""
        return self.take(ordering.order(self._as_sets, by, descending))

    def filter(
        self,
        mask: ArrayLike | None = None,
        *,
        contains: Items | None = None,
        **bounds: float | None,
    ) -> Self:
        """The rows that a mask flags, that hold an item, and that meet limits: `min_likeness=0`."""
        kept, step, advice = selection.select(self._as_sets, mask, {"contains": contains} | bounds)
        origin = replace(self.origin, notes=(*self.origin.notes, self.kept(kept, step, advice)))
        return replace(self.take(np.flatnonzero(kept)), origin=origin)

    @cached_property
    def _as_sets(self) -> ItemsetTable:
        sides = (self.table[name].combine_chunks() for name in self.item_names)
        pairs = np.column_stack([recode(side, self.origin.names) for side in sides])
        counts, *others = (to_numpy(self.table[name].combine_chunks()) for name in self.figures)
        extra = dict(zip(self.figures[1:], others, strict=True))
        return ItemsetTable(self.origin, rows_of_matrix(np.sort(pairs)), counts, extra)
