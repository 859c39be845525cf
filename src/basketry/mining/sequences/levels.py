"""Sequential patterns of one length, and the closed or maximal ones among them."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.data.rows import lengths_of, rows_of_matrix, take_rows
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


def levels_in(found: Found) -> Iterator[Level]:
    """What a depth-first search found, by length."""
    lengths = lengths_of(found.rows)
    for length in range(1, lengths.max(initial=0) + 1):
        rows = np.flatnonzero(lengths == length)
        patterns = take_rows(found.rows, rows).items.reshape(-1, length)
        yield Level(patterns, found.counts[rows], found.parent_counts[rows])


def of_kind(levels: Iterable[Level], kind: str) -> Iterator[Level]:
    """With no `max_gap`, if any longer pattern beats one, so does one with just one more item."""
    if kind == "frequent":
        yield from levels
        return
    for level, above in pairwise(chain(levels, [None])):
        assert level is not None
        is_kept = np.ones(len(level.counts), bool)
        for place in range(above.patterns.shape[1]) if above else ():
            assert above is not None
            rows = level.find(without_item(above.patterns, place))
            is_kept[rows if kind == "maximal" else rows[level.counts[rows] == above.counts]] = False
        yield level.where(is_kept)
