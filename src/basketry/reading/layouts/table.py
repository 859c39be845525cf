"""A column is an attribute, and a cell becomes the item `column=value`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.catalogue import Cell
from basketry.data.vocabulary import clean
from basketry.kernels.arrays import RowIds
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.items import Coded, distinct, is_list, name_values, unpack
from basketry.reading.job import Job
from basketry.reading.layouts.basket import split_cells
from basketry.reading.layouts.entries import Entries, gather
from basketry.reading.tables import Batch


def table_entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
    headings = list(map(heading_of, batch.names))
    absent = job.missing or ()

    def parts() -> Iterator[tuple[RowIds, Coded]]:
        for rows, columns, values in batch.cells(positions):
            if is_list(values.type) or job.split:
                offsets, values = (
                    unpack(values) if is_list(values.type) else split_cells(values, job.split)
                )
                rows, columns = rows.repeat(np.diff(offsets)), columns.repeat(np.diff(offsets))
            indices, spellings = distinct(values)
            texts = [clean(text_of(value)) for value in _as_written(spellings)]
            cells, pairs = distinct(from_numpy(columns * len(texts) + indices))
            texts = ["" if text in absent else text for text in texts]
            items = [
                Cell(headings[column], texts[value]).item if texts[value] else None
                for column, value in (divmod(pair, len(texts)) for pair in pairs.to_pylist())
            ]
            yield rows, name_values(cells, items, None)

    return gather(batch.height, parts())


def _as_written(values: pa.Array) -> list[Any]:
    if values.type in (pa.float16(), pa.float32()):  # Or 0.1 would come out as 0.10000000149.
        return [float(str(number)) for number in to_numpy(values, null=np.nan)]
    return list(values.to_pylist())


def heading_of(column: object) -> str:
    return clean(str(column))
