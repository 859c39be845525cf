"""Counting the transactions that equal a set, rather than hold it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from basketry.common.spool import Spool
from basketry.data import Dataset
from basketry.data.index.set_index import SetIndex, distinct
from basketry.data.rows import join_rows, offsets_of, take_rows
from basketry.data.selection import sorted_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Flags, Rows
from basketry.results import Itemsets


class _Tally(NamedTuple):
    rows: SetIndex
    copies: Counts
    """Of each row, and last a 0 for the sets that are absent, whose position is -1."""


class EqualRows:
    """Reads unweighted data once, and keeps the rows that could equal a frequent set.

    Items that are not `usable` are taken out first. With `on_disk` the rows wait in a spool.
    """

    def __init__(
        self, data: Dataset, usable: Flags, min_count: int, max_length: int, *, on_disk: bool
    ) -> None:
        self._names = data.names
        parts = _possible_rows(data, usable, min_count, max_length)
        self._spool = Spool(None) if on_disk else None
        self._held = [] if self._spool else [_tally(join_rows(list(parts)))]
        self._places = [self._spool.put(_tally(part)) for part in parts] if self._spool else []

    def count(self, sets: Itemsets) -> Counts:
        queries = sorted_rows(sets.sets, recode(sets.origin.names, self._names))
        tallies: Iterable[_Tally] = (
            map(self._spool.get, self._places) if self._spool else self._held
        )
        counts = (copies[rows.find(queries)] for rows, copies in tallies)
        return sum(counts, np.zeros(len(sets), np.int64))


def _possible_rows(data: Dataset, usable: Flags, min_count: int, max_length: int) -> Iterator[Rows]:
    code_of = np.where(usable, np.arange(len(usable)), -1).astype(np.int32)
    # One rare item makes a row too long.
    longest = min(max_length, len(usable))
    sizes = np.where(usable, np.where(data.counts < min_count, longest + 1, 1), 0)
    for chunk in data.chunks():
        lengths = np.diff(offsets_of(sizes[chunk.rows.items])[chunk.rows.offsets])
        yield sorted_rows(take_rows(chunk.rows, np.flatnonzero(lengths <= longest)), code_of)


def _tally(rows: Rows) -> _Tally:
    different, positions = distinct(rows)
    return _Tally(SetIndex(different), np.append(np.bincount(positions), 0))
