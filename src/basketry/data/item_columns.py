"""The table's column that an item comes from. Only this module knows how such items are spelt."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from basketry.data.vocabulary import clean

_MARK = "="


class Cell(NamedTuple):
    column: str
    value: str

    @property
    def item(self) -> str:
        return f"{self.column}{_MARK}{self.value}"


class ItemColumns(frozenset[str]):
    """The columns that gave items. A source that names none may spell its items as a table's."""

    def cell_of(self, item: object) -> Cell | None:
        at = item.find(_MARK) if isinstance(item, str) else -1
        while isinstance(item, str) and at >= 0:
            if item[:at] in self or not self:
                return Cell(item[:at], item[at + 1 :])
            at = item.find(_MARK, at + 1)  # The column's own name holds one too.
        return None

    def cells(self, names: pa.Array) -> Iterator[Cell]:
        """Those of the items that have a column."""
        letters = names.buffers()[2] if names.type == pa.string() else None
        if letters and _MARK.encode() in letters.to_pybytes():
            yield from filter(None, map(self.cell_of, names.to_pylist()))

    def expanded(self, items: Iterable[object], names: pa.Array) -> Iterator[object]:
        """The items, with each name of a column replaced by all its items among `names`."""
        known = set(names.to_pylist() if names.type == pa.string() else ())
        for item in items:
            if isinstance(item, str) and (column := clean(item)) not in known:
                cells = (self or ItemColumns([column])).cells(names)
                yield from [cell.item for cell in cells if cell.column == column] or [item]
            else:
                yield item
