"""What a format hands on: a table in batches of rows, or text or cells that may hold one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, unknown
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, spread, to_numpy
from basketry.data.vocabulary import clean
from basketry.kernels.arrays import Flags, RowIds
from basketry.options.reading import Column
from basketry.reading.encoding.columns import ordinary, to_column
from basketry.reading.encoding.items import is_text

ROWS_PER_BATCH = 1 << 17


class Cells(NamedTuple):
    """values[i] stands at rows[i] and columns[i]."""

    rows: RowIds
    columns: RowIds
    values: pa.Array


class Batch(ABC):
    """Consecutive rows of a table. A column is converted only when it is asked for."""

    def __init__(self, names: Sequence[Column], height: int) -> None:
        self.names = names
        self.height = height

    @abstractmethod
    def column(self, position: int) -> pa.Array: ...

    def column_ignoring(self, position: int, rows: Flags) -> pa.Array:
        """The column, in the type that it would have without these rows. Theirs may be nulls."""
        return self.column(position)

    def cells(self, positions: Sequence[int]) -> Iterator[Cells]:
        """The cells of these columns, in groups of one type. Empty ones may be left out."""
        rows = np.arange(self.height)
        for position in positions:
            yield Cells(rows, np.broadcast_to(position, self.height), self.column(position))

    def flags(self, positions: Sequence[int]) -> Iterator[Cells]:
        """The same, but cells that are false or zero may be left out too."""
        return self.cells(positions)

    def overflow(self) -> list[str] | None:
        """A row that has more cells than the table has columns, if there is one."""
        return None

    def signed_rows(self, position: int) -> RowIds:
        """The rows in which the column may hold a negative number."""
        column = self.column(position)
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            return np.flatnonzero(to_numpy(column) < 0)
        return np.arange(self.height)

    def excerpt(self, rows: RowIds) -> "Batch":
        """Some of the rows, to look at."""
        return _Excerpt(self, rows)


class _Excerpt(Batch):
    def __init__(self, whole: Batch, rows: RowIds) -> None:
        super().__init__(whole.names, len(rows))
        self._whole, self._rows = whole, from_numpy(rows)

    def column(self, position: int) -> pa.Array:
        column = self._whole.column(position)
        return (column.cast(pa.string()) if is_text(column.type) else column).take(self._rows)


class ArrowBatch(Batch):
    def __init__(self, batch: pa.RecordBatch) -> None:
        super().__init__(batch.schema.names, len(batch))
        self._batch = batch

    def column(self, position: int) -> pa.Array:
        return ordinary(self._batch.column(position))


class RecordBatch(Batch):
    """Rows that are mappings from column to value."""

    def __init__(self, names: Sequence[Column], records: Sequence[Mapping[Any, Any]]) -> None:
        super().__init__(names, len(records))
        self._records = records

    def column(self, position: int) -> pa.Array:
        name = self.names[position]
        return to_column([record.get(name) for record in self._records], name)

    def excerpt(self, rows: RowIds) -> Batch:
        return RecordBatch(self.names, [self._records[row] for row in rows])


class CellBatch(Batch):
    """Rows that are given cell by cell. Those not given are empty."""

    def __init__(self, names: Sequence[Column], height: int, cells: Cells) -> None:
        super().__init__(names, height)
        self._cells = cells

    def column(self, position: int) -> pa.Array:
        rows, _, values = next(self.cells([position]))
        return spread(values, rows, self.height)

    def cells(self, positions: Sequence[int]) -> Iterator[Cells]:
        yield select(self._cells, positions)


@dataclass(frozen=True)
class Table:
    batches: Iterator[Batch]
    """A later batch may add columns at the end."""
    headed: bool = True
    """Whether columns have names of their own, rather than their positions."""
    index: tuple[int, ...] = ()
    """The columns that label rows, as a frame's index does."""
    layout: str | None = None
    """The layout that the format implies."""
    decimal: str | None = None
    """The decimal mark that the format makes likely."""
    weight: int | None = None
    """The column in which the format itself gives the rows' weights."""
    partition: tuple[int, ...] = ()
    """The columns that the file's folders give."""
    narrowed: Callable[[Collection[int]], Iterator[Batch]] | None = None
    """The batches anew with only these columns, where that is quicker than with all."""
    unsigned: Collection[int] = ()
    """The columns that are known to hold no negative number."""


Retype = Callable[[pa.Array], pa.Array]
"""Gives cells back the type that they had before they were text."""


@dataclass(frozen=True)
class Grid:
    """Rows of text cells, as delimited files and spreadsheets hold them."""

    blocks: Iterator[pa.Array]
    """Each lists the cells of some rows."""
    decimal: str | None
    retype: Retype = lambda cells: cells


@dataclass(frozen=True)
class Text:
    """Lines whose separator is still to be found."""

    blocks: Iterator[str]
    suffix: str


Source = Text | Grid | Table | Iterator[Transactions]
"""A format that can only hold baskets yields chunks of them."""


def spread_out(total: int, most: int, runs: int = 10) -> RowIds:
    """Positions for a sample: runs of neighbours, from the very start to the very end."""
    if total <= most:
        return np.arange(total)
    length = most // runs
    return (
        np.linspace(0, total - length, runs, dtype=np.int64)[:, None] + np.arange(length)
    ).ravel()


def select(cells: Cells, positions: Sequence[int]) -> Cells:
    """The cells in these columns."""
    kept = np.isin(cells.columns, positions, kind="table" if len(positions) else None)
    return Cells(cells.rows[kept], cells.columns[kept], cells.values.filter(from_numpy(kept)))


def arrow_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[Batch]:
    for batch in batches:
        for start in range(0, len(batch), ROWS_PER_BATCH):
            yield ArrowBatch(batch.slice(start, ROWS_PER_BATCH))


def record_batches(groups: Iterable[Sequence[Mapping[Any, Any]]]) -> Iterator[Batch]:
    names: dict[Column, None] = {}
    for records in groups:
        names |= {name: None for record in records for name in record}
        yield RecordBatch(list(names), records)


def folded(name: object) -> str:
    """A column's name as it is compared: without case or surrounding spaces."""
    return clean(str(name)).casefold()


def find_column(names: Sequence[Column], wanted: Column) -> int:
    """The position of a column that is given by name, or else by position."""
    found = [position for position, name in enumerate(names) if name == wanted]
    found = found or [at for at, name in enumerate(names) if folded(name) == folded(wanted)]
    if not found and str(wanted).isdecimal() and int(wanted) < len(names):
        return int(wanted)
    if not found:
        raise unknown("column", wanted, names)
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {wanted!r}. Rename all but one.")
    return found[0]
