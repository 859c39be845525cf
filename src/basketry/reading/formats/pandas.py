"""pandas frames and series, read without importing pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_numpy
from basketry.data.validation import check_arrow
from basketry.data.vocabulary import is_null
from basketry.kernels.arrays import Flags, RowIds
from basketry.reading.encoding.columns import ordinary, to_column
from basketry.reading.tables import Batch, Cells, Table


def open_pandas(frame: Any) -> Table:
    """The index follows the columns, so that options can name its levels too."""
    if frame.ndim == 1:
        frame = frame.to_frame()
    names = _names(frame.columns)
    headed = names != list(range(len(names)))
    columns = [column for _, column in frame.items()]
    index = frame.index
    if not _is_default(index):
        names += [
            f"index {at}" if name in (None, *names) else name for at, name in enumerate(index.names)
        ]
        columns += map(index.get_level_values, range(index.nlevels))
    levels = tuple(range(frame.shape[1], len(names)))
    return Table(iter([_Frame(names, columns, len(frame))]), headed, levels, decimal=".")


def _is_default(index: Any) -> bool:
    if index.name is not None or index.nlevels > 1 or index.hasnans:  # NA cannot be compared.
        return False
    return np.array_equal(index, np.arange(len(index)))


def _names(columns: Any) -> list[Any]:
    """Of several levels, as `unstack` makes them, the last is used if it tells columns apart."""
    if columns.nlevels == 1:
        return list(map(_label, columns.get_level_values(0).tolist()))
    paths = [[_label(part) for part in path if part != ""] or [""] for path in columns.tolist()]
    names = [path[-1] for path in paths]
    return names if len(set(names)) == len(names) else [".".join(map(str, p)) for p in paths]


def _label(name: Any) -> Any:
    return int(name) if isinstance(name, float) and name.is_integer() else name


class _Frame(Batch):
    def __init__(
        self, names: list[Any], columns: list[Any], height: int, rows: RowIds | None = None
    ) -> None:
        super().__init__(names, height)
        self._whole, self._rows = columns, rows
        self._converted: dict[int, pa.Array] = {}

    def _series(self, position: int) -> Any:
        series = self._whole[position]
        return series if self._rows is None else series.take(self._rows)

    def column(self, position: int) -> pa.Array:
        if position not in self._converted:  # Planning looks at a column before it is read.
            self._converted[position] = self._convert(position)
        return self._converted[position]

    def column_ignoring(self, position: int, rows: Flags) -> pa.Array:
        column = self._series(position)
        if column.dtype != object:
            return self.column(position)
        cells = [None if skip else cell for cell, skip in zip(column, rows, strict=True)]
        return to_column(cells, self.names[position])

    def excerpt(self, rows: RowIds) -> Batch:
        return _Frame(
            list(self.names),
            self._whole,
            len(rows),
            rows if self._rows is None else self._rows[rows],
        )

    def _convert(self, position: int) -> pa.Array:
        column = self._series(position)
        if hasattr(getattr(column.dtype, "categories", None), "closed"):  # Made by `pd.cut`.
            column = column.array.rename_categories(str)
        kind = getattr(column.dtype, "categories", column).dtype
        if str(kind).startswith(("object", "interval", "period", "Sparse")):
            return to_column(column.tolist(), self.names[position])
        converted = pa.array(column, from_pandas=True)
        chunks = getattr(converted, "chunks", [converted])
        for chunk in chunks:
            check_arrow(chunk)
        return ordinary(chunks[0] if len(chunks) == 1 else converted.combine_chunks())

    def flags(self, positions: Sequence[int]) -> Iterator[Cells]:
        for position in positions:
            column = self._series(position)
            array = column.array
            if hasattr(array, "sp_index") and (is_null(array.fill_value) or not array.fill_value):
                rows = array.sp_index.to_int_index().indices
                values = pa.array(array.sp_values, from_pandas=True)
            elif isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
                rows = np.flatnonzero(numbers := column.to_numpy())
                values = from_numpy(numbers[rows])
            else:
                rows, values = np.arange(self.height), self.column(position)
            yield Cells(rows, np.broadcast_to(position, len(rows)), values)
