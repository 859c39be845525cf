"""All that a tracker holds. It never changes: an update makes a new one, or fails."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.limits import NEVER
from basketry.data import Dataset, ItemStatistics
from basketry.data.vocabulary import Item
from basketry.mining.framework.thresholds import least_count
from basketry.mining.tracking.items import Items
from basketry.mining.tracking.kept import Kept, Level
from basketry.mining.tracking.labels import Votes, names_by

_NOTHING = Kept(0, (Level.of_items(np.empty(0, np.int64)),), 0)


@dataclass(frozen=True, eq=False)
class State:
    min_support: float | None
    min_count: int | None
    max_length: int | None
    reading: Mapping[str, Any] = field(default_factory=dict)
    items: Items = field(default_factory=Items)
    votes: Votes | None = None
    """If the first items came with labels."""
    kept: Kept = _NOTHING
    digest: int = 0
    """Of the tracked transactions."""
    marks: Mapping[str, int] = field(default_factory=dict)
    """How many times each file or batch that has been seen is among them now."""
    updates: int = 0
    history_reads: int = 0

    @cached_property
    def names(self) -> pa.Array:
        """What results call the items."""
        keys = ItemStatistics(self.items.array, self.kept.item_counts, self.kept.total)
        return keys.names if self.votes is None else names_by(self.votes, keys)

    def keys_in(self, data: Dataset) -> Mapping[Item, Item]:
        """For names that are not keys. With no labels, data may give an item's name or its code."""
        if self.votes is None:
            return {} if self.items.keys else data.catalogue.codes
        return data.catalogue.codes or dict(
            zip(self.names.to_pylist(), self.items.keys, strict=True)
        )

    @property
    def longest(self) -> int:
        return self.max_length or NEVER

    def min_count_of(self, total: int) -> int:
        """The threshold for so many transactions."""
        return self.min_count or least_count(self.min_support or 0, total)
