"""What is known of items beside their names. Only this module spells `column=value`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import pyarrow as pa

from basketry.data.vocabulary import Item, clean

Value = TypeVar("Value")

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
        if not isinstance(item, str):
            return None
        at = item.rfind(_MARK) if self else item.find(_MARK)
        while self and at >= 0 and item[:at] not in self:  # The value holds one too.
            at = item.rfind(_MARK, 0, at)
        return Cell(item[:at], item[at + 1 :]) if at >= 0 else None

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


@dataclass(frozen=True)
class Catalogue:
    """It goes by the items' names, so it holds for any part of the data, however that is coded."""

    columns: ItemColumns = field(default_factory=ItemColumns)
    levels: Mapping[str, Mapping[Item, str]] = field(default_factory=dict)
    """For each level, finest first, the category of each item that has one."""
    codes: Mapping[Item, Item] = field(default_factory=dict)
    """The code in the source of each item that was given a name from `label`."""
    is_folded: bool = False
    """Whether the names were put in lower case, so that a table may spell them in any."""
    are_terms: bool = False
    """Whether the items are the words of documents."""

    def folded(self) -> "Catalogue":
        """For the same items in lower case."""

        def rekeyed(by_item: Mapping[Item, Value]) -> dict[Item, Value]:
            return {k.casefold() if isinstance(k, str) else k: v for k, v in by_item.items()}

        columns = ItemColumns(map(str.casefold, self.columns))
        levels = {level: rekeyed(categories) for level, categories in self.levels.items()}
        return Catalogue(columns, levels, rekeyed(self.codes), True, self.are_terms)
