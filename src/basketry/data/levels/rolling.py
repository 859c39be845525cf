"""Rolling items up: transactions that hold categories in place of their items, or beside them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, spell
from basketry.data.attributes import UNCUT
from basketry.data.catalogue import Catalogue, Cell, ItemColumns
from basketry.data.disk.scanned import Scanned
from basketry.data.item_codes import recode_rows, sum_repeats
from basketry.data.levels.hierarchy import (
    ALL,
    Hierarchy,
    check_level,
    completed,
    level_of,
)
from basketry.data.transactions import Dataset, Transactions
from basketry.data.vocabulary import vocabulary_of

Data = TypeVar("Data", bound=Dataset)


def at_level(data: Data, level: str | None) -> Data:
    """The transactions with their categories as items, in memory or on disk as they were.

    A named level replaces the items, and drops those with no category. `all` adds every level to
    them, and keeps the number of plain items as the row column `size`. Amounts add up, and
    every transaction stays. With None, the data is returned as it is.
    """
    if level is None or level == level_of(data.catalogue):
        return data
    return rolled_up(data, hierarchy_of(data.catalogue, data.names, level))


def hierarchy_of(catalogue: Catalogue, names: pa.Array, level: str) -> Hierarchy:
    check_level(catalogue, "level", level, ALL)
    if own := level_of(catalogue):
        raise InputError(
            f"This data is already at {spell(level=own)}. "
            f"For {spell(level=level)}, start from the data as it was read."
        )
    if names.type == pa.binary():
        raise InputError(f"{spell(level=level)} needs items that are text or integers, not bytes.")
    if clashes := sorted(catalogue.columns & catalogue.levels.keys()):
        raise InputError(f"{clashes[0]!r} names both a column and a level. Rename the level.")
    columns = {level}
    if level == ALL:
        spelled = catalogue.columns or (cell.column for cell in catalogue.columns.cells(names))
        columns = {*spelled, *catalogue.levels}
    placed = replace(catalogue, columns=ItemColumns(columns), levels=completed(catalogue))
    return Hierarchy(**vars(placed), level=level)


def rolled_up(data: Data, hierarchy: Hierarchy) -> Data:
    roll = _Roll(data.names, hierarchy)
    if isinstance(data, Scanned):
        return RolledScan(data, roll)  # type: ignore[return-value]
    assert isinstance(data, Transactions), "Counts of items do not give those of categories."
    data.check()
    return roll(data)  # type: ignore[return-value]


class _Roll:
    """Each item becomes `width` others, of which some may be none."""

    def __init__(self, names: pa.Array, hierarchy: Hierarchy) -> None:
        self.hierarchy, self._keeps_items = hierarchy, hierarchy.level == ALL
        items = list(map(str, names.to_pylist()))
        columns: list[list[str | None]] = [[*items]] if self._keeps_items else []
        for level in hierarchy.levels if self._keeps_items else [hierarchy.level]:
            of = hierarchy.levels[level]
            columns.append([Cell(level, of[item]).item if item in of else None for item in items])
        self.width = len(columns)
        becomes = (name for row in zip(*columns, strict=True) for name in row)
        self.names, self._code_of = vocabulary_of(becomes)

    def __call__(self, data: Transactions) -> Transactions:
        offsets, width, size = data.rows.offsets * self.width, self.width, len(self.names)
        values = np.add.outer(data.rows.items * width, np.arange(width, dtype=np.int32)).ravel()
        rows, counts = recode_rows(offsets, values, self._code_of, size)
        amounts = {name: each.repeat(width) for name, each in data.amounts.items()}
        columns = {name: each for name, each in data.row_columns.items() if name != UNCUT}
        rolled = replace(
            data,
            rows=rows,
            names=self.names,
            amounts=amounts and sum_repeats(offsets, self._code_of[values], amounts, size),
            row_columns=columns | ({"size": data.attribute("size")} if self._keeps_items else {}),
            catalogue=self.hierarchy,
        )
        return rolled.with_counts(counts) if data.weights is None else rolled.vouched_for()


class RolledScan(Scanned):
    """Each chunk is rolled up as it is read, so nothing more is written to disk."""

    def __init__(self, scanned: Scanned, roll: _Roll) -> None:
        super().__init__(scanned.spool, roll.names)
        self._scanned, self._roll = scanned, roll
        self.rows, self.total, self.room = scanned.rows, scanned.total, scanned.room
        # At most: the items of a basket may share their categories.
        self.entries, self.cells = scanned.entries * roll.width, scanned.cells * roll.width
        self.notes, self.catalogue = scanned.notes, roll.hierarchy

    def chunks(self) -> Iterator[Transactions]:
        return map(self._roll, self._scanned.chunks())
