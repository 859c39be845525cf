"""Every kind of source. One that can only hold baskets yields chunks; the others give a table."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa

from basketry.reading.files import opened, suffix_of, text_blocks
from basketry.reading.formats.arff import is_arff, open_arff
from basketry.reading.formats.delimited import open_delimited
from basketry.reading.formats.excel import open_excel
from basketry.reading.formats.json_lines import json_document, json_rows
from basketry.reading.formats.memory import open_object, open_rows
from basketry.reading.formats.orange import is_orange, orange_chunks
from basketry.reading.formats.spmf import is_spmf, screened, spmf_chunks
from basketry.reading.job import Job
from basketry.reading.tables import Table
from basketry.transactions import Transactions

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
ARROW = (".arrow", ".feather")
JSON_LINES = (".jsonl", ".ndjson")


def open_source(source: object, job: Job) -> Table | Iterator[Transactions]:
    if not isinstance(source, Path):
        job.forbid("separator", "sheet", "encoding", because="the data is not a file")
        return open_object(source, job)
    suffix = suffix_of(source)
    if suffix in SPREADSHEETS:
        return open_excel(source, job)
    job.forbid("sheet", because=f"{job.label} is not a spreadsheet")
    if suffix in PARQUET:
        from basketry.reading.formats.parquet import open_parquet  # Slow to import.

        return open_parquet(source, job)
    if suffix in ARROW:
        with opened(source) as file:
            table = pa.ipc.open_file(file).read_all()
        table.validate(full=True)  # Arrow's reader takes the file's buffers on trust.
        return open_object(table, job)
    texts = text_blocks(source, job.encoding, job.gauge)
    first = next(texts, "")
    if first.startswith("```"):  # Pasted from Markdown, fences and all.
        first = re.sub(r"(?m)^```\w*$", "", first)
    texts = chain([first], texts)
    if suffix in JSON_LINES:
        return open_rows(json_rows(texts, job), job)
    if suffix == ".json":
        return open_object(json_document("".join(texts), job), job)
    if suffix == ".arff" or is_arff(first):
        return open_arff(texts, job, source)
    if not job.needs_columns:
        texts = screened(first, texts, job)
    if not job.needs_columns and job.separator is None:
        if is_spmf(first):
            return spmf_chunks(texts, job)
        if suffix == ".basket" and not (job.split or job.header) and is_orange(first):
            return orange_chunks(texts, job)
    return open_delimited(texts, job, dat=suffix == ".dat")
