"""The saved format: plain Parquet, with the run described in its metadata.

docs/saved-format.md specifies it. Every release must open every earlier version.
"""

from contextlib import ExitStack
from typing import BinaryIO

import pyarrow.parquet as pq

from basketry.common.threads import spans
from basketry.patterns.frames import decoded
from basketry.results.files.batches import Batches
from basketry.results.files.description import KEY, Description

_ROWS_PER_GROUP = 1 << 18
_OPTIONS = {"compression": "zstd", "store_schema": False, "write_page_checksum": True}


def write_parquet(batches: Batches, file: BinaryIO) -> None:
    description = Description()
    with ExitStack() as stack:
        for at, batch in enumerate(batches):
            table = batch.to_arrow()
            description.add(batch)
            if at == 0:
                schema = decoded(table.slice(0, 0)).schema
                parquet = stack.enter_context(pq.ParquetWriter(file, schema, **_OPTIONS))
            for start, stop in spans(len(table), _ROWS_PER_GROUP):
                parquet.write_table(decoded(table[start:stop]))
        parquet.add_key_value_metadata({KEY: description.as_json(schema.names)})
