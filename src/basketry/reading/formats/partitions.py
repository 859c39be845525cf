"""Hive's partitions: the folders above a file, such as `store=north/`, as its last columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_items, from_numpy
from basketry.kernels.arrays import Flags, RowIds
from basketry.reading.tables import Batch, Cells, Table, folded


def with_partition(table: Table, partition: Mapping[str, str | None]) -> Table:
    first = next(table.batches, None) if partition else None
    if first is None:
        return table
    width, taken = len(first.names), set(map(folded, first.names))
    values = {name: value for name, value in partition.items() if folded(name) not in taken}

    def widened(batches: Iterator[Batch]) -> Iterator[Batch]:
        return (_Widened(batch, width, values) for batch in batches)

    narrowed = table.narrowed
    return replace(
        table,
        batches=widened(chain([first], table.batches)),
        partition=tuple(range(width, width + len(values))),
        narrowed=narrowed and (lambda wanted: widened(narrowed(wanted))),
    )


class _Widened(Batch):
    """Columns that the batch has beyond `width` come after the partition's."""

    def __init__(self, batch: Batch, width: int, values: Mapping[str, str | None]) -> None:
        super().__init__([*batch.names[:width], *values, *batch.names[width:]], batch.height)
        self._batch, self._width, self._values = batch, width, values

    def column(self, position: int) -> pa.Array:
        if position < self._width:
            return self._batch.column(position)
        if position >= self._width + len(self._values):
            return self._batch.column(position - len(self._values))
        value = from_items([self._values[str(self.names[position])] or ""], pa.string())
        return value.take(from_numpy(np.zeros(self.height, np.int8)))

    def column_ignoring(self, position: int, rows: Flags) -> pa.Array:
        is_own = position < self._width
        return self._batch.column_ignoring(position, rows) if is_own else self.column(position)

    def cells(self, positions: Sequence[int]) -> Iterator[Cells]:
        own, others = self._divided(positions)
        return chain(self._batch.cells(own), super().cells(others))

    def flags(self, positions: Sequence[int]) -> Iterator[Cells]:
        own, others = self._divided(positions)
        return chain(self._batch.flags(own), super().cells(others))

    def signed_rows(self, position: int) -> RowIds:
        is_own = position < self._width
        return self._batch.signed_rows(position) if is_own else super().signed_rows(position)

    def overflow(self) -> list[str] | None:
        return self._batch.overflow()

    def excerpt(self, rows: RowIds) -> Batch:
        return _Widened(self._batch.excerpt(rows), self._width, self._values)

    def _divided(self, positions: Sequence[int]) -> tuple[list[int], list[int]]:
        width = self._width
        return [at for at in positions if at < width], [at for at in positions if at >= width]
