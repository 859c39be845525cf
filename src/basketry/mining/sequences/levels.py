"""Sequential patterns of one length."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.data.rows import rows_of_matrix
from basketry.data.sequences.searcher import Found
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds
from basketry.kernels.prefixspan import STARTS_EVENT


class Level(NamedTuple):
    patterns: ItemCodes
    """A matrix of tokens, whose rows ascend."""
    counts: Counts
    parent_counts: Counts

    def where(self, flags: Flags) -> "Level":
        return Level(self.patterns[flags], self.counts[flags], self.parent_counts[flags])

    def find(self, patterns: ItemCodes) -> RowIds:
        """The row of each of these patterns, or -1."""
        own, wanted = sortable(self.patterns), sortable(patterns)
        places = np.searchsorted(own, wanted).clip(max=len(own) - 1)
        return np.where(own[places] == wanted, places, -1)

    @property
    def found(self) -> Found:
        return Found(rows_of_matrix(self.patterns), *self[1:], np.zeros_like(self.counts))


def sortable(patterns: ItemCodes) -> NDArray[Any]:
    """Each row as one value. Big-endian bytes compare as the rows do."""
    padded = np.pad(patterns, ((0, 0), (0, 1))).astype(">i4", order="C")
    return padded.view(f"S{4 * padded.shape[1]}")[:, 0]


def without_item(patterns: ItemCodes, place: int) -> ItemCodes:
    shorter = np.delete(patterns, place, axis=1)
    shorter[:, place : place + 1] |= patterns[:, place : place + 1] & STARTS_EVENT
    return shorter
