"""The saved format: plain Parquet, with the run described in its metadata.

docs/saved-format.md specifies it. Every release must open every earlier version.
"""

import json
from contextlib import ExitStack
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from basketry.common.errors import label
from basketry.common.threads import spans
from basketry.judging.adjusting import check_as_json
from basketry.patterns.frames import decoded
from basketry.patterns.tables import RuleTable
from basketry.results.files.batches import Batch, Batches
from basketry.results.files.notes import as_json

KEY = "basketry"
VERSION = 1

_MOST_CHECKED = 50_000  # Rules. More are not read by people, and would be slow to save.
_ROWS_PER_GROUP = 1 << 18
_OPTIONS = {"compression": "zstd", "store_schema": False, "write_page_checksum": True}


def write_parquet(batches: Batches, file: BinaryIO) -> None:
    rows, rules = 0, list[RuleTable]()
    with ExitStack() as stack:
        for at, batch in enumerate(batches):
            table, rows = batch.to_arrow(), rows + len(batch)
            if isinstance(batch, RuleTable):
                rules = [*rules, batch] if rows <= _MOST_CHECKED else []
            if at == 0:
                schema = decoded(table.slice(0, 0)).schema
                parquet = stack.enter_context(pq.ParquetWriter(file, schema, **_OPTIONS))
            for start, stop in spans(len(table), _ROWS_PER_GROUP):
                parquet.write_table(decoded(table[start:stop]))
        description = _describe(batch, schema.names, rows)
        if rules and (check := check_as_json(RuleTable.concat(rules))) is not None:
            description["size_check"] = check
        if isinstance(batch, RuleTable) and batch.origin.names.type != pa.binary():
            description["best_sellers"] = list(batch.origin.lasting_best_sellers().items())
        parquet.add_key_value_metadata({KEY: json.dumps(description, default=label)})


def _describe(result: Batch, columns: list[str], rows: int) -> dict[str, object]:
    origin = result.origin
    return {
        "format_version": VERSION,
        "kind": result.noun[1],
        "columns": columns,
        "rows": rows,
        "item_type": str(origin.names.type),
        "transactions": int(origin.transactions),
        "distinct_items": int(origin.distinct_items),
        "item_columns": sorted(origin.item_columns),
        "settings": dict(origin.settings),
        "notes": origin.discreet_notes,
        "note_values": list(map(as_json, origin.discreet_notes)),
    }
