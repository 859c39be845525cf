"""Polars frames, lazy frames and series, read without importing Polars."""

from typing import Any

import pyarrow as pa

from basketry.common.limits import check_rows
from basketry.data.arrow import from_items
from basketry.reading.encoding.columns import ordinary, text_of, to_column
from basketry.reading.tables import ROWS_PER_BATCH, Batch, Table


def open_polars(frame: Any) -> Table:
    if hasattr(frame, "collect"):
        frame = frame.collect()
        check_rows(len(frame))
    elif hasattr(frame, "to_frame"):
        is_struct = hasattr(frame.dtype, "fields")
        frame = frame.struct.unnest() if is_struct else frame.to_frame(frame.name or "0")
    return Table(map(_Frame, frame.iter_slices(ROWS_PER_BATCH)), decimal=".")


class _Frame(Batch):
    def __init__(self, frame: Any) -> None:
        super().__init__(frame.columns, len(frame))
        self._frame = frame

    def column(self, position: int) -> pa.Array:
        series = self._frame.to_series(position)
        # Polars exports an object as its address, and a 128-bit integer in a type of its own.
        if str(series.dtype) == "Object":
            return to_column(series.to_list(), series.name)
        if str(series.dtype).endswith("Int128"):
            return from_items(list(map(text_of, series.to_list())), pa.string())
        # As a frame, since older releases stream a series of dates or categories as bare integers.
        return ordinary(pa.table(series.rechunk().to_frame()).column(0).chunk(0))
