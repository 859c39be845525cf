"""Any source as one stream of chunks, and the advice that follows a refusal."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data import Transactions
from basketry.reading.assembly.gathering import hashes_of
from basketry.reading.assembly.returns import UnitsNeeded
from basketry.reading.formats import open_file, with_own_header
from basketry.reading.inference.advice import advice_for
from basketry.reading.inference.plain import Company, plain_reading
from basketry.reading.inference.sample import Sample
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.sources import File, Files
from basketry.reading.text.files import Gauge, label_of

Data = TypeVar("Data")

_ROWS_PER_FILE = 1 << 34
_PART = re.compile(r"part[-.]\d+|(?:data_\d+|\d{1,3})(?=\.parquet)")
"""How Spark, Dask, Arrow and DuckDB name the files of one table."""


def read_with(assemble: Callable[[Stream, Job], Data], source: object, job: Job) -> Data:
    """What `assemble` makes of the source. A refusal comes with options that would lift it."""
    sample, lasts = Sample(), _lasts(source)
    job = job if lasts else replace(job, keeps_units=True)
    try:
        with arrow_errors(job):
            return assemble(_stream_of(source, job, sample), job)
    except UnitsNeeded:
        again = job.afresh(keeps_units=True)
    except InputError as refusal:
        advice = advice_for(sample, job)
        if advice is None:
            raise InputError(str(refusal), refusal.suggestion) from refusal.__cause__
        if not (advice.is_plain and lasts):
            raise advice.added_to(refusal) from None
        again = job.afresh(**advice.options, proposed=frozenset(advice.options))
    return read_with(assemble, source, again)


@contextmanager
def arrow_errors(job: Job) -> Iterator[None]:
    """Arrow refuses damaged files, and columns of types that cannot hold items."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"Cannot read {job.label}: {error}") from error


def _lasts(source: object) -> bool:
    """Whether it can be read twice, unlike a pipe or a query."""
    if isinstance(source, Files):
        return all(file.size for file in source)
    return isinstance(source, Sequence | Mapping) or any(
        hasattr(type(source), name) for name in ("iloc", "null_count", "nbytes")
    )


def _stream_of(source: object, job: Job, sample: Sample) -> Stream:
    if not isinstance(source, Files):
        job.forbid("separator", "sheet", "encoding", because="the data is not a file")
        return plain_reading(with_own_header(sample.of_object(source, job), job), job, Company())
    if len(source) == 1:
        (file,) = source
        sample.company = Company(file.partition)
        return plain_reading(sample.watching(open_file(file.path, job)), job, sample.company)
    return _across(source, job, sample)


def _across(files: Files, job: Job, sample: Sample) -> Stream:
    """The files one after another, each read as the largest is."""
    sizes = [file.size for file in files]
    jobs = [
        replace(job, label=label_of(file.path), first_position=at * _ROWS_PER_FILE, gauge=Gauge())
        for at, file in enumerate(files)
    ]
    largest = sizes.index(max(sizes))
    sample.company = Company(files[largest].partition, is_alone=False)
    with _naming(jobs[largest]):
        opened = sample.watching(open_file(files[largest].path, jobs[largest]))
        model = plain_reading(opened, jobs[largest], sample.company)

    def chunks() -> Iterator[Transactions]:
        seen: dict[object, File] = {}
        done = 0
        for at, (file, own) in enumerate(zip(files, jobs, strict=True)):
            with _naming(own):
                stream = model if at == largest else _following(model, file, replace(own, marks={}))
                first, rows = None, 0
                for chunk in filter(len, stream.chunks):
                    first, rows = first or _digest(chunk), rows + len(chunk)
                    job.gauge.share = (done + sizes[at] * own.gauge.share) / max(sum(sizes), 1)
                    yield chunk
            model.columns.update(stream.columns)
            done += sizes[at]
            if first:
                _refuse_copy(file, seen.setdefault((first, rows, _place_of(file)), file))

    return replace(model, chunks=chunks())


def _following(model: Stream, file: File, job: Job) -> Stream:
    company = Company(file.partition, is_alone=False, model=model)
    stream = plain_reading(open_file(file.path, job), job, company)
    if stream.layout == model.layout and stream.by_key == model.by_key:
        return stream
    if next(filter(len, stream.chunks), None) is None:
        return replace(stream, chunks=iter(()))
    raise InputError(
        f"{job.label} has the layout {stream.layout}, unlike the other files ({model.layout}). "
        "Choose the files with a pattern, such as sales/*.csv."
    )


@contextmanager
def _naming(job: Job) -> Iterator[None]:
    try:
        with arrow_errors(job):
            yield
    except InputError as error:
        if job.label not in str(error):
            raise InputError(f"In {job.label}: {error}") from error
        raise


def _digest(chunk: Transactions) -> bytes:
    """Of what was read, as a second download of a workbook or an archive has other bytes."""
    digest = hashlib.blake2b(digest_size=16)
    columns = [chunk.names, *filter(None, [chunk.keys, chunk.row_columns.get("time")])]
    arrays: list[Any] = [*chunk.rows, *chunk.amounts.values(), *map(hashes_of, columns)]
    for array in arrays:
        digest.update(array.tobytes())
    return digest.digest()


def _place_of(file: File) -> object:
    """Files in different partitions, and different parts of one job, may well be equal."""
    part = _PART.match(file.path.name)
    return (*file.partition.items(), part and part[0])


def _refuse_copy(file: File, earlier: File) -> None:
    if file is not earlier:
        raise InputError(
            f"{earlier.path} and {file.path} hold the same data, which would be counted twice. "
            "Remove one, or choose the files with a pattern."
        )
