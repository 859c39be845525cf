"""All that a tracker holds. It never changes: an update makes a new one, or fails."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from basketry.common.limits import NEVER
from basketry.mining.framework.thresholds import least_count
from basketry.mining.tracking.items import Items
from basketry.mining.tracking.kept import Kept, Level

_NOTHING = Kept(0, (Level.of_items(np.empty(0, np.int64)),), 0)


@dataclass(frozen=True, eq=False)
class State:
    min_support: float | None
    min_count: int | None
    max_length: int | None
    reading: Mapping[str, Any] = field(default_factory=dict)
    items: Items = field(default_factory=Items)
    kept: Kept = _NOTHING
    digest: int = 0
    """Of the tracked transactions."""
    marks: Mapping[str, int] = field(default_factory=dict)
    """How many times each file or batch that has been seen is among them now."""
    updates: int = 0
    history_reads: int = 0

    @property
    def longest(self) -> int:
        return self.max_length or NEVER

    def min_count_of(self, total: int) -> int:
        """The threshold for so many transactions."""
        return self.min_count or least_count(self.min_support or 0, total)
