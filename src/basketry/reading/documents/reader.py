"""Documents as baskets of their terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.checks import several, whole_number
from basketry.common.errors import InputError, quoted, spell, unknown
from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy, to_numpy
from basketry.reading.assembly.whole import joined
from basketry.reading.documents.stop_words import STOP_WORDS
from basketry.reading.documents.terms import Terms, normal
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.items import is_list
from basketry.reading.formats import ARROW, JSON_LINES, PARQUET, SPREADSHEETS, open_file
from basketry.reading.formats.memory import open_object
from basketry.reading.inference.plain import Company, as_table
from basketry.reading.inference.profiles import profiles_of
from basketry.reading.job import Column, Job
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.plan import Plan
from basketry.reading.layouts.stream import Stream, table_stream
from basketry.reading.reader import with_notes
from basketry.reading.sources import Files, listed, locate
from basketry.reading.streams import arrow_errors
from basketry.reading.tables import ArrowBatch, Batch, Table, find_column
from basketry.reading.text.files import suffix_of, text_blocks

_TABLES = (".csv", ".tsv", ".json", ".arff", *ARROW, *JSON_LINES, *PARQUET, *SPREADSHEETS)
_LANGUAGES = {"en": "en", "english": "en", "zh": "zh", "chinese": "zh"}


def read_documents(
    source: Any,
    *,
    column: Column | None = None,
    transaction: Column | Sequence[Column] | None = None,
    language: str | None = None,
    stop_words: Iterable[str] | str | PathLike[str] | None = None,
    min_term_length: int = 2,
    encoding: str | None = None,
) -> Transactions:
    """Transactions whose items are the terms of documents, in lower case.

    Args:
        source: A text file with a document on each line, a folder with one in each file, strings,
            or any table that `read` takes.
        column: The table's column of text.
        transaction: The column or columns whose values merge documents, such as an author.
        language: `en`, which leaves Chinese uncut, or `zh`. By default both are recognised.
        stop_words: The words to leave out, or a file of them, in place of the built-in lists.
        min_term_length: The fewest characters in a term.
        encoding: The encoding of text files, if it is not UTF-8.
    """
    source = listed(source)
    # Strings in a list are documents, whatever files there may be.
    is_texts = isinstance(source, list | tuple) and not any(isinstance(s, PathLike) for s in source)
    is_folder = isinstance(source, str | PathLike) and Path(source).expanduser().is_dir()
    files, label = (source, "the data") if is_texts else locate(source)
    job = Job(
        label,
        from_file=isinstance(files, Files),
        layout="table",  # Any source is opened as one.
        transaction=several(transaction),
        columns=several(column),
        encoding=encoding,
    )
    terms = _terms(language, stop_words, min_term_length)

    def entries(batch: Batch, positions: Sequence[int], job: Job) -> Entries:
        cells = batch.column(positions[0])
        if is_list(cells.type):
            raise InputError("A document is one string. For lists of terms, use `read`.")
        return terms.in_each(cells)

    def streams() -> Iterator[Stream]:
        for table in _tables(files, job, is_folder):
            if first := next(table.batches, None):
                keys = tuple(find_column(first.names, name) for name in job.transaction)
                text = _text_column(first, {*keys, *table.index, *table.partition}, job)
                plan = Plan("basket", (text,), keys, table.index)
                yield table_stream(chain([first], table.batches), plan, job, entries)

    with arrow_errors(job):
        if (stream := next(later := streams(), None)) is None:
            raise InputError(f"There are no documents in {label}.")
        chunks = (chunk for one in chain([stream], later) for chunk in one.chunks)
        return with_notes(joined(replace(stream, chunks=chunks), job), job)


def _terms(language: str | None, stop_words: Any, min_length: int) -> Terms:
    if language is not None and str(language).lower() not in _LANGUAGES:
        raise unknown("language", language, STOP_WORDS)
    whole_number("min_term_length", min_length)
    if stop_words is None:
        stop_words = STOP_WORDS["en"] | STOP_WORDS["zh"]
    elif isinstance(stop_words, str | PathLike):
        stop_words = "".join(text_blocks(Path(stop_words), None)).replace(",", " ").split()
    segment = language is None or _LANGUAGES[language.lower()] == "zh"
    return Terms({normal(str(word)).strip() for word in stop_words}, min_length, segment)


def _tables(source: Any, job: Job, is_folder: bool) -> Iterator[Table]:
    if type(source) in (list, tuple, np.ndarray) and not job.named_columns:
        yield Table(iter([ArrowBatch(pa.record_batch({"text": to_column(list(source), "text")}))]))
    elif not isinstance(source, Files):
        job.forbid("encoding", because="the data is not a file")
        yield from filter(None, [as_table(open_object(source, job), job, Company())])
    elif is_folder and not job.named_columns:
        yield Table(_files(Path(job.label), job), index=(1,))
    else:
        for path, partition in source:
            if job.named_columns or suffix_of(path) in _TABLES:
                yield from filter(None, [as_table(open_file(path, job), job, Company(partition))])
            else:
                yield Table(map(_lines, text_blocks(path, job.encoding)))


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
        yield _batch(text=texts, file=[path.as_posix() for path in some])


def _batch(**columns: list[str]) -> Batch:
    arrays = [from_items(texts, pa.string()) for texts in columns.values()]
    return ArrowBatch(pa.RecordBatch.from_arrays(arrays, list(columns)))


def _text_column(first: Batch, taken: set[int], job: Job) -> int:
    if job.columns:
        return find_column(first.names, job.columns[0])
    left = [at for at in range(len(first.names)) if at not in taken] or [0]
    if len(left) == 1:
        return left[0]
    longest = max(profiles_of([first], left, 1000), key=lambda one: sum(map(len, one.texts)))
    raise InputError(
        f"{job.label} has the columns {quoted(first.names, 12)}. "
        f"Name the one with the text, as in {spell(column=longest.name)}.",
        {"column": longest.name},
    )
