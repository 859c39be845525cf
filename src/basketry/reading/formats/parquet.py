"""Parquet files, of which only the columns in use are read."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from basketry.reading.encoding.items import is_text
from basketry.reading.formats.arrow import indexed_table, pandas_index
from basketry.reading.job import Job
from basketry.reading.tables import ROWS_PER_BATCH, Table, find_column
from basketry.reading.text.files import opened

_CELLS_PER_BATCH = 1 << 26


def open_parquet(path: Path, job: Job) -> Table:
    with opened(path) as file:
        footer = pq.ParquetFile(file)
        schema, rows = footer.schema_arrow, footer.metadata.num_rows
    stored, ranges = pandas_index(schema, rows)
    names, every = schema.names, [*schema.names, *ranges]
    if (job.item is not None or job.columns) and job.named_columns == job.column_names:
        used = {*stored, *(every[find_column(every, column)] for column in job.named_columns)}
        names = [name for name in names if name in used]
    # Items repeat, so the file's own dictionary saves hashing each of them again.
    item = every[find_column(every, job.item)] if job.item is not None and job.transaction else None
    coded = [field.name for field in schema if field.name == item and is_text(field.type)]

    def batches() -> Iterator[pa.RecordBatch]:
        size, done = min(ROWS_PER_BATCH, _CELLS_PER_BATCH // max(len(names), 1)), 0
        with opened(path) as file:
            reader = pq.ParquetFile(file, read_dictionary=coded, pre_buffer=False)
            for batch in reader.iter_batches(size, columns=names, use_threads=False):
                done += len(batch)
                job.gauge.share = done / max(rows, 1)
                yield batch

    return indexed_table(batches(), names, stored, ranges)
