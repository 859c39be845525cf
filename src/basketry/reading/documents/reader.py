"""Documents as baskets of their terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.checks import several
from basketry.common.errors import InputError, quoted, spell, unknown
from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy, to_numpy
from basketry.options.declaration import takes
from basketry.options.reading import DocumentOptions
from basketry.reading.assembly.whole import joined
from basketry.reading.documents.stop_words import STOP_WORDS
from basketry.reading.documents.terms import Terms, normal
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.items import is_list
from basketry.reading.formats import ARROW, JSON_LINES, PARQUET, SPREADSHEETS, open_file
from basketry.reading.formats.memory import open_object
from basketry.reading.inference.plain import Company, as_table
from basketry.reading.inference.profiles import profiles_of
from basketry.reading.job import Job
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.plan import Plan
from basketry.reading.layouts.stream import Stream, table_stream
from basketry.reading.reader import with_notes
from basketry.reading.repeats import Repeats
from basketry.reading.sources import File, Files, locate
from basketry.reading.streams import arrow_errors
from basketry.reading.tables import ArrowBatch, Batch, Table, find_column
from basketry.reading.text.files import suffix_of, text_blocks

_TABLES = (".csv", ".tsv", ".json", ".arff", *ARROW, *JSON_LINES, *PARQUET, *SPREADSHEETS)
_LANGUAGES = {"en": "en", "english": "en", "zh": "zh", "chinese": "zh"}


@takes(DocumentOptions)
def read_documents(source: Any, options: DocumentOptions) -> Transactions:
    """Transactions whose items are the terms of documents, in lower case.

    Args:
        source: A text file with a document on each line, a folder with one in each file, strings,
            or any table that `read` takes.
    """
    is_folder = isinstance(source, str | PathLike) and Path(source).expanduser().is_dir()
    files, label = locate(source, may_be_data=True)
    job = Job(
        source=label,
        from_file=isinstance(files, Files),
        layout="table",  # Any source is opened as one.
        transaction=several(options.transaction),
        columns=several(options.column),
        encoding=options.encoding,
    )
    terms = _terms(options.language, options.stop_words, options.min_term_length)

    def entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
        cells = batch.column(positions[0])
        if is_list(cells.type):
            raise InputError("A document is one string. For lists of terms, use `read`.")
        return terms.in_each(cells)

    def streams() -> Iterator[Stream]:
        repeats = Repeats()
        for table, file in _tables(files, job, is_folder):
            if first := next(table.batches, None):
                keys = tuple(find_column(first.names, name) for name in job.transaction)
                text = _text_column(first, {*keys, *table.index, *table.partition}, job)
                plan = Plan("basket", (text,), keys, table.index)
                stream = table_stream(chain([first], table.batches), plan, job, entries)
                if file:  # An author's documents may well be in every file, so keys are no matter.
                    chunks = repeats.checked(file, replace(stream, plan=None), job)
                    stream = replace(stream, chunks=chunks)
                yield stream

    with arrow_errors(job):
        if (stream := next(later := streams(), None)) is None:
            raise InputError(f"There are no documents in {label}.")
        chunks = (chunk for one in chain([stream], later) for chunk in one.chunks)
        data = with_notes(joined(replace(stream, chunks=chunks), job), job)
        return data.with_columns(catalogue=replace(data.catalogue, are_terms=True))


def _terms(language: str | None, stop_words: Any, min_length: int) -> Terms:
    if language is not None and str(language).lower() not in _LANGUAGES:
        raise unknown("language", language, STOP_WORDS)
    if stop_words is None:
        stop_words = STOP_WORDS["en"] | STOP_WORDS["zh"]
    elif isinstance(stop_words, str | PathLike):
        stop_words = "".join(text_blocks(Path(stop_words), None)).replace(",", " ").split()
    segment = language is None or _LANGUAGES[language.lower()] == "zh"
    return Terms({normal(str(word)).strip() for word in stop_words}, min_length, segment)


def _tables(source: Any, job: Job, is_folder: bool) -> Iterator[tuple[Table, File | None]]:
    """Each with its file, if that is an export which may have been saved twice."""
    if type(source) in (list, tuple, np.ndarray) and not job.named_columns:
        texts = pa.record_batch({"text": to_column(list(source), "text")})
        yield Table(iter([ArrowBatch(texts)])), None
    elif not isinstance(source, Files):
        job.forbid("encoding", because="the data is not a file")
        if table := as_table(open_object(source, job), job, Company()):
            yield table, None
    elif is_folder and not job.named_columns:
        yield Table(_files(Path(job.source), job), index=(1,)), None
    else:
        for file in (file for file in source if not file.is_empty):
            if not (job.named_columns or suffix_of(file.path) in _TABLES):
                yield Table(map(_lines, text_blocks(file.path, job.encoding))), None
            elif table := as_table(open_file(file.path, job), job, Company(file.partition)):
                yield table, file if len(source) > 1 else None


def _lines(text: str) -> Batch:
    lines = pc.split_pattern(from_items([text], pa.string()), "\n").values
    filled = to_numpy(pc.binary_length(lines)).astype(bool) & ~to_numpy(pc.utf8_is_space(lines))
    return ArrowBatch(pa.RecordBatch.from_arrays([lines.filter(from_numpy(filled))], ["text"]))


def _files(folder: Path, job: Job) -> Iterator[Batch]:
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    paths = [path for path in found if not any(part.startswith(".") for part in path.parts)]
    for start in range(0, len(paths), 256):
        some = paths[start : start + 256]
        texts = ["".join(text_blocks(folder / path, job.encoding)) for path in some]
        names = [path.as_posix() for path in some]
        columns = [from_items(texts, pa.string()), from_items(names, pa.string())]
        yield ArrowBatch(pa.RecordBatch.from_arrays(columns, ["text", "file"]))


def _text_column(first: Batch, taken: set[int], job: Job) -> int:
    if job.columns:
        return find_column(first.names, job.columns[0])
    left = [at for at in range(len(first.names)) if at not in taken] or [0]
    if len(left) == 1:
        return left[0]
    longest = max(profiles_of([first], left, 1000), key=lambda one: sum(map(len, one.texts)))
    raise InputError(
        f"{job.source} has the columns {quoted(first.names, 12)}. "
        f"Name the one with the text, as in {spell(column=longest.name)}.",
        {"column": longest.name},
    )
