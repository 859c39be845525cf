"""Parquet files, of which only the columns in use are read."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from basketry.reading.files import opened
from basketry.reading.job import Job
from basketry.reading.tables import ROWS_PER_BATCH, Batch, Table, arrow_batches, find_column

_CELLS_PER_BATCH = 1 << 26


def open_parquet(path: Path, job: Job) -> Table:
    with opened(path) as file:
        schema = pq.read_schema(file)
    names = schema.names
    index = [
        name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in names
    ]
    wanted = job.named_columns
    if (job.item is not None or job.columns) and wanted == job.column_names:
        used = {*index, *(names[find_column(names, column)] for column in wanted)}
        names = [name for name in names if name in used]
    # Items repeat, so the file's own dictionary saves hashing each of them again.
    coded = (
        [names[find_column(names, job.item)]] if job.item is not None and job.transaction else []
    )

    def batches() -> Iterator[Batch]:
        size = min(ROWS_PER_BATCH, _CELLS_PER_BATCH // max(len(names), 1))
        with opened(path) as file:
            reader = pq.ParquetFile(file, read_dictionary=coded, pre_buffer=False)
            rows = 0
            for batch in arrow_batches(reader.iter_batches(size, columns=names, use_threads=False)):
                rows += batch.height
                job.gauge.share = rows / max(reader.metadata.num_rows, 1)
                yield batch

    return Table(batches(), index=tuple(map(names.index, index)), decimal=".")
