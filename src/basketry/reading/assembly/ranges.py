"""Cutting a table's numbers where those of a result were cut, whatever `bins` it was read with."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError, option
from basketry.data import Dataset, Transactions
from basketry.data.disk.scanned import Scanned
from basketry.data.transactions import UNCUT
from basketry.data.vocabulary import vocabulary_of
from basketry.kernels.arrays import Floats
from basketry.reading.assembly.storing import Storage
from basketry.reading.encoding.items import encode, unpack
from basketry.reading.encoding.numbers import numbers_among

_NUMBER = r"-?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
_RANGE = re.compile(rf"(.*=)(?:([\[(])({_NUMBER}), ({_NUMBER})([\])])|({_NUMBER}))", re.DOTALL)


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

    def __init__(self, names: pa.Array) -> None:
        self._by_column: dict[str, list[_Range]] = defaultdict(list)
        self._known: set[str] = set()
        for one in _ranges_in(names):
            self._by_column[one.column].append(one)
            self._known.add(one.item)

    def imposed_on(self, data: Dataset) -> Dataset:
        if not self._by_column or data.names.type != pa.string():
            return data
        if not isinstance(data, Scanned):
            return self.cut(*data.chunks())
        anew = Storage(data.spool.folder, data.room).store(map(self.cut, data.chunks()))
        anew.notes = data.notes
        return anew

    def cut(self, data: Transactions) -> Transactions:
        if not self._by_column or data.names.type != pa.string():
            return data
        if UNCUT in data.row_columns:
            offsets, items = unpack(data.row_columns[UNCUT])
            others = {
                name: getattr(data, name) for name in ("weights", "notes", "keys", "row_columns")
            }
            data = Transactions.from_lists(offsets, *encode(items), **others)
        self._refuse_other_ranges(data.names)
        old = data.names.to_pylist()
        new = dict(self._renamed(old))
        if not new:
            return data
        names, code_of = vocabulary_of(new.get(name, name) for name in old)
        return data.recoded(code_of, names)

    def _renamed(self, names: list[str]) -> Iterator[tuple[str, str]]:
        by_column = defaultdict(list)
        for name in names:
            column = name[: name.rfind("=") + 1]
            if column in self._by_column and name not in self._known:
                by_column[column].append(name)
        for column, items in by_column.items():
            numbers = numbers_among([item.removeprefix(column) for item in items])
            order = np.argsort(numbers)
            numbers = numbers[order]
            for one in self._by_column[column]:
                yield from ((items[at], one.item) for at in order[one.within(numbers)])

    def _refuse_other_ranges(self, names: pa.Array) -> None:
        """Ranges that came ready-made cannot be cut again, and zeros would hide the mismatch."""
        for own in _ranges_in(names):
            mined = self._by_column.get(own.column, ()) if own.item not in self._known else ()
            for one in mined if own.low < own.high else ():
                if max(own.low, one.low) < min(own.high, one.high):
                    raise InputError(
                        f"The data has the range {own.item!r}, where the result has {one.item!r}. "
                        f"Read its numbers as they are, or with {option('bins')}, and they are cut "
                        "as the mined ones were."
                    )


def _ranges_in(names: pa.Array) -> Iterator[_Range]:
    if names.type != pa.string():
        return
    for name in names.filter(pc.match_substring(names, "=")).to_pylist():
        if found := _RANGE.fullmatch(name):
            column, opening, low, high, closing, only = found.groups()
            bounds = float(low or only), float(high or only)
            yield _Range(name, column, *bounds, opening != "(", closing != ")")
