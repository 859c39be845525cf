"""Columns across which each row lists its items, and those that stand beside them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import dropwhile, pairwise

import numpy as np

from basketry.kernels.arrays import Counts
from basketry.reading.inference.ends import are_sorted
from basketry.reading.inference.header import form_of
from basketry.reading.inference.headings import ANY_ID, hints, series_among
from basketry.reading.inference.profiles import Profile
from basketry.reading.shares import mostly, share

_SHARED, _APART = 0.3, 0.1
"""How much of a column other columns hold too: at least, for items, and at most, for ids."""
_MOST_GAPS, _PADDED_ROWS, _FEW_CELLS = 0.03, 0.2, 5


class Across:
    """A table's columns, taken for baskets."""

    def __init__(self, columns: Sequence[Profile]) -> None:
        self._columns = columns
        self._series = series_among([one.name for one in columns])
        self.filler = _filler(columns)
        self.items = list(columns)
        while len(self.items) > 1 and (odd := list(filter(self._is_beside, self.items))):
            self.items = [one for one in self.items if one not in odd]
        self.beside = [one for one in columns if one not in self.items]
        """Those that say something about each basket: its id, its date, its size, its buyer."""

    @cached_property
    def do_share(self) -> bool:
        """Whether the columns draw on one stock of values."""
        return self._do_share(self.items)

    @property
    def hold_own_names(self) -> bool:
        """Whether each item has a column of its own, which repeats its name."""
        return mostly(one.stock - {self.filler} <= {one.name} for one in self.items)

    @property
    def thin_out(self) -> bool:
        """Whether rows are filled from the left with things of one kind, and some end early."""
        fills = [[cell not in ("", self.filler) for cell in one.cells] for one in self.items]
        gaps = (share(np.greater(own, left)) for left, own in pairwise(fills))
        telling = [one for one in self.items if len(one.texts) > _FEW_CELLS and not self.filler]
        are_mixed = any(one.is_numeric for one in telling) and any(one.is_wordy for one in telling)
        return not all(fills[-1]) and max(gaps, default=0) < _MOST_GAPS and not are_mixed

    @property
    def are_ragged(self) -> bool:
        """Whether rows end all over, which those of a table do not."""
        if len(self._columns) < 3:
            return False
        ends = np.sum([one.filled for one in self._columns], axis=0)
        are_packed = all((own.filled <= left.filled).all() for left, own in pairwise(self._columns))
        return are_packed and len(set(ends)) > 2 and (ends == ends.max()).mean() < 0.6

    def _is_beside(self, column: Profile) -> bool:
        if column.name in self._series:
            return False
        if column.is_time or hints(column.name, ANY_ID):
            return True
        if column.counts_rows or self._counts_cells(column):
            return True
        if column.filled.mean() < 0.9 or not column.texts or self.filler in column.stock:
            return False
        is_unlike = column.is_coded and form_of(column.texts[-1]) != self._usual_form
        is_at_end = column in (self.items[0], self.items[-1]) and column.variety >= 3
        could_be_label = len(column) > _FEW_CELLS and (column.is_unique or is_at_end)
        # Where each column has values of its own, one that has says nothing.
        is_apart = could_be_label and self._do_share([c for c in self.items if c is not column])
        is_odd = is_unlike or (is_apart and not are_sorted(self._rows))
        return is_odd and self._shared(column, self.items) < _APART

    @property
    def _rows(self) -> list[list[str]]:
        rows = zip(*(one.cells for one in self.items), strict=True)
        return [[cell for cell in row if cell not in ("", self.filler)] for row in rows]

    def _counts_cells(self, column: Profile) -> bool:
        is_full = column.is_whole and len(column.texts) == len(column.cells) > 2
        return is_full and len(set(self._sizes - column.numbers)) == 1 < len(set(self._sizes))

    @cached_property
    def _sizes(self) -> Counts:
        sizes: Counts = np.sum([list(map(bool, one.cells)) for one in self._columns], axis=0)
        return sizes

    @cached_property
    def _usual_form(self) -> str:
        forms = Counter(
            form_of(text) if one.is_coded else ""
            for one in self._columns
            for text in one.texts
            if text != self.filler
        )
        return max(forms, key=forms.__getitem__, default="")

    def _shared(self, column: Profile, columns: Sequence[Profile]) -> float:
        """The share of the column's cells that other columns hold too."""
        return share(
            any(text in other.stock for other in columns if other is not column)
            for text in column.texts
            if text != self.filler
        )

    def _do_share(self, columns: Sequence[Profile]) -> bool:
        used = [one for one in columns if one.stock - {self.filler}]
        return share(self._shared(one, used) >= _SHARED for one in used) >= 0.6


def _filler(columns: Sequence[Profile]) -> str | None:
    """The one value that rows repeat, such as a word for "none": often, or only at their ends."""
    rows = list(zip(*(one.cells for one in columns), strict=True))
    repeated = Counter(cell for row in rows for cell, n in Counter(row).items() if cell and n > 1)
    word = max(repeated, key=repeated.__getitem__, default=None)
    if word is None or repeated[word] < 0.9 * repeated.total():
        return None
    does_trail = all(set(dropwhile(word.__ne__, row)) <= {word} for row in rows)
    return word if does_trail or repeated[word] >= _PADDED_ROWS * len(rows) else None
