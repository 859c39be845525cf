"""Parquet files, of which only the columns in use are read."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from basketry.reading.encoding.items import is_text
from basketry.reading.formats.arrow import indexed_table, pandas_index
from basketry.reading.job import Job
from basketry.reading.tables import ROWS_PER_BATCH, Batch, Table, folded
from basketry.reading.text.files import opened

_CELLS_PER_BATCH = 1 << 26
_ROWS_AT_A_GLANCE = 1 << 13


def open_parquet(path: Path, job: Job) -> Table:
    with opened(path) as file:
        footer = pq.ParquetFile(file)
        schema, metadata = footer.schema_arrow, footer.metadata
    stored, ranges = pandas_index(schema, metadata.num_rows)
    # Items repeat, so the file's own dictionary saves hashing each of them again.
    coded = [
        one.name for one in schema if folded(one.name) == folded(job.item) and is_text(one.type)
    ]

    def batches(wanted: Collection[int], most_rows: int) -> Iterator[pa.RecordBatch]:
        """Nulls stand in for the other columns, so that all keep their positions."""
        names = [name for at, name in enumerate(schema.names) if at in wanted]
        size, done = min(most_rows, _CELLS_PER_BATCH // max(len(names), 1)), 0
        buffer = 1 << 16 if most_rows < ROWS_PER_BATCH else 0  # A glance needs no whole column.
        with opened(path) as file:
            reader = pq.ParquetFile(
                file, read_dictionary=coded, pre_buffer=False, buffer_size=buffer
            )
            whole = len(names) == len(schema)
            for batch in reader.iter_batches(
                size, columns=None if whole else names, use_threads=False
            ):
                done += len(batch)
                job.gauge.share = done / max(metadata.num_rows, 1)
                if not whole:
                    nulls = pa.nulls(len(batch))
                    columns = [batch[name] if name in names else nulls for name in schema.names]
                    batch = pa.RecordBatch.from_arrays(columns, schema.names)
                yield batch

    def narrowed(wanted: Collection[int]) -> Iterator[Batch]:
        return indexed_table(batches(wanted, ROWS_PER_BATCH), schema.names, stored, ranges).batches

    everything = batches(range(len(schema)), min(_ROWS_AT_A_GLANCE, ROWS_PER_BATCH))
    table = indexed_table(everything, schema.names, stored, ranges)
    if metadata.num_rows <= _ROWS_AT_A_GLANCE:
        return table
    return replace(table, narrowed=narrowed, unsigned=_unsigned(metadata, schema.names))


def _unsigned(metadata: pq.FileMetaData, names: list[str]) -> set[int]:
    """The columns whose stated least value is a number from 0, in every group of rows."""
    if metadata.num_columns * metadata.num_row_groups > 10_000:
        return set()
    found = set(names)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        found &= {
            column.path_in_schema
            for column in map(group.column, range(group.num_columns))
            if column.physical_type in ("INT32", "INT64", "FLOAT", "DOUBLE")
            and column.is_stats_set
            and column.statistics.has_min_max
            and column.statistics.min_raw >= 0
        }
    return set(map(names.index, found))
