"""Every kind of file and object, opened as far as its format tells."""

import re
from itertools import chain
from pathlib import Path

import pyarrow as pa

from basketry.common.errors import InputError, spell
from basketry.reading.formats.arff import is_arff, open_arff
from basketry.reading.formats.excel import open_excel
from basketry.reading.formats.json_lines import json_document, json_rows
from basketry.reading.formats.memory import open_object, open_rows
from basketry.reading.formats.orange import is_orange, orange_chunks
from basketry.reading.formats.spmf.sequences import holds_sequences, sequence_chunks
from basketry.reading.formats.spmf.transactions import is_spmf, screened, spmf_chunks
from basketry.reading.job import Job
from basketry.reading.tables import Source, Table, Text
from basketry.reading.text.files import opened, suffix_of, text_blocks

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
ARROW = (".arrow", ".feather")
JSON_LINES = (".jsonl", ".ndjson")


def open_file(path: Path, job: Job) -> Source:
    suffix = suffix_of(path)
    if suffix in (*SPREADSHEETS, *PARQUET, *ARROW):
        job.forbid("separator", "encoding", because=f"{job.source} is not a text file")
    if suffix in SPREADSHEETS:
        return open_excel(path, job)
    job.forbid("sheet", because=f"{job.source} is not a spreadsheet")
    source = (
        _open_arrow(path, suffix, job)
        if suffix in (*PARQUET, *ARROW)
        else _open_text(path, suffix, job)
    )
    if not isinstance(source, Text):
        job.forbid("separator", because=f"the format of {job.source} has its own")
    return with_own_header(source, job)


def with_own_header(source: Source, job: Job) -> Source:
    """Refuse a `header` that the source contradicts, since it says itself what its columns are."""
    is_headed = isinstance(source, Table) and source.headed
    if job.header is not None and not isinstance(source, Text) and job.header != is_headed:
        has = "its own column names" if is_headed else "no row that could be a header"
        raise InputError(f"{spell(header=job.header)} does not apply, as {job.source} has {has}.")
    return source


def _open_arrow(path: Path, suffix: str, job: Job) -> Source:
    if suffix in PARQUET:
        from basketry.reading.formats.parquet import open_parquet  # Slow to import.

        return open_parquet(path, job)
    with opened(path) as file:
        table = pa.ipc.open_file(file).read_all()
    table.validate(full=True)  # Arrow's reader takes the file's buffers on trust.
    return open_object(table, job)


def _open_text(path: Path, suffix: str, job: Job) -> Source:
    texts = text_blocks(path, job.encoding, job.gauge)
    first = next(texts, "")
    if first.startswith("```"):  # Pasted from Markdown, fences and all.
        first = re.sub(r"(?m)^```\w*$", "", first)
    texts = chain([first], texts)
    if suffix in JSON_LINES:
        return open_rows(json_rows(texts, job), job)
    if suffix == ".json":
        return open_object(json_document("".join(texts), job), job)
    if suffix == ".arff" or is_arff(first):
        return open_arff(texts, job, path)
    is_unasked = not (job.needs_columns or job.separator or job.split or job.header)
    if job.keeps_order and is_unasked and holds_sequences(first):
        return sequence_chunks(first, texts, job)
    if not job.needs_columns:
        texts = screened(first, texts, job)
    if is_unasked:
        if is_spmf(first):
            return spmf_chunks(texts, job)
        if suffix == ".basket" and is_orange(first):
            return orange_chunks(texts, job)
    return Text(texts, suffix)
