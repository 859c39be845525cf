"""Cutting a table's numbers where those of a result were cut, whatever `bins` it was read with."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.data import Dataset, Transactions
from basketry.data.attributes import UNCUT
from basketry.data.catalogue import Cell, ItemColumns
from basketry.data.disk.scanned import Scanned
from basketry.data.vocabulary import vocabulary_of
from basketry.kernels.arrays import Floats
from basketry.reading.assembly.storing import Storage
from basketry.reading.encoding.items import encode, unpack
from basketry.reading.encoding.numbers import numbers_among

_NUMBER = r"-?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
_RANGE = re.compile(rf"([\[(])({_NUMBER}), ({_NUMBER})([\])])|({_NUMBER})")


class _Range(NamedTuple):
    """What an item such as `age=[18, 30)` or `children=0` says."""

    item: str
    column: str
    low: float
    high: float
    has_low: bool
    has_high: bool

    def within(self, ascending: Floats) -> slice:
        """Which of these numbers the range holds."""
        start = np.searchsorted(ascending, self.low, "left" if self.has_low else "right")
        return slice(
            start, np.searchsorted(ascending, self.high, "right" if self.has_high else "left")
        )


class Ranges:
    """The ranges among a result's items. Their names say all, so saved results have them too."""

    def __init__(self, names: pa.Array, columns: ItemColumns) -> None:
        self._columns = columns
        self._by_column: dict[str, list[_Range]] = defaultdict(list)
        self._known: set[str] = set()
        for one in _ranges_in(columns.cells(names)):
            self._by_column[one.column].append(one)
            self._known.add(one.item)

    def imposed_on(self, data: Dataset) -> Dataset:
        if not self._by_column or data.names.type != pa.string():
            return data
        if not isinstance(data, Scanned):
            return self.cut(*data.chunks())
        anew = Storage(data.spool.folder, data.room).store(map(self.cut, data.chunks()))
        anew.notes, anew.catalogue = data.notes, data.catalogue
        return anew

    def cut(self, data: Transactions) -> Transactions:
        if not self._by_column or data.names.type != pa.string():
            return data
        if UNCUT in data.row_columns:
            offsets, items = unpack(data.row_columns[UNCUT])
            kept = ("weights", "notes", "keys", "row_columns", "catalogue")
            others = {name: getattr(data, name) for name in kept}
            data = Transactions.from_lists(offsets, *encode(items), **others)
        self._refuse_other_ranges(data.names)
        new = dict(self._renamed(data.names))
        if not new:
            return data
        names, code_of = vocabulary_of(new.get(name, name) for name in data.names.to_pylist())
        return data.recoded(code_of, names)

    def _renamed(self, names: pa.Array) -> Iterator[tuple[str, str]]:
        by_column = defaultdict(list)
        for cell in self._columns.cells(names):
            if cell.column in self._by_column and cell.item not in self._known:
                by_column[cell.column].append(cell)
        for column, cells in by_column.items():
            numbers = numbers_among([cell.value for cell in cells])
            order = np.argsort(numbers)
            numbers = numbers[order]
            for one in self._by_column[column]:
                yield from ((cells[at].item, one.item) for at in order[one.within(numbers)])

    def _refuse_other_ranges(self, names: pa.Array) -> None:
        """Ranges that came ready-made cannot be cut again, and zeros would hide the mismatch."""
        for own in _ranges_in(self._columns.cells(names)):
            mined = self._by_column.get(own.column, ()) if own.item not in self._known else ()
            for one in mined if own.low < own.high else ():
                if max(own.low, one.low) < min(own.high, one.high):
                    raise InputError(
                        f"The data has the range {own.item!r}, where the result has {one.item!r}. "
                        f"Read its numbers as they are, or with {option('bins')}, and they are cut "
                        "as the mined ones were."
                    )


def _ranges_in(cells: Iterator[Cell]) -> Iterator[_Range]:
    for cell in cells:
        if found := _RANGE.fullmatch(cell.value):
            opening, low, high, closing, only = found.groups()
            bounds = float(low or only), float(high or only)
            yield _Range(cell.item, cell.column, *bounds, opening != "(", closing != ")")
