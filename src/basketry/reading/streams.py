"""Any source as one stream of chunks, and the advice that follows a refusal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data import Transactions
from basketry.reading.doubts import Reread
from basketry.reading.formats import open_file, with_own_header
from basketry.reading.formats.memory import is_stored
from basketry.reading.inference.plain import Company, plain_reading
from basketry.reading.inference.suggesting.sample import Sample
from basketry.reading.inference.suggesting.trials import advice_for
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.repeats import Repeats
from basketry.reading.sources import FILE_COLUMN, File, Files
from basketry.reading.tables import folded
from basketry.reading.text.files import Gauge, label_of

Data = TypeVar("Data")

_ROWS_PER_FILE = 1 << 34


def read_with(assemble: Callable[[Stream, Job], Data], source: object, job: Job) -> Data:
    """What `assemble` makes of the source. A refusal comes with options that would lift it."""
    sample, lasts = Sample(), _lasts(source)
    job = job if lasts else replace(job, keeps_units=True)
    if isinstance(source, Files):
        names = {name for file in source for name in _company_of(file, source, job).partition}
        job = replace(job, from_paths=frozenset(map(folded, names)))
    try:
        with arrow_errors(job):
            return assemble(_stream_of(source, job, sample), job)
    except Reread as reread:
        again = job.afresh(**reread.fields)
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
        raise InputError(f"Cannot read {job.source}: {error}") from error


def _lasts(source: object) -> bool:
    """Whether it can be read twice, unlike a pipe or a query."""
    if isinstance(source, Files):
        return all(file.path.is_file() for file in source)
    return isinstance(source, Sequence | Mapping) or is_stored(source)


def _stream_of(source: object, job: Job, sample: Sample) -> Stream:
    if not isinstance(source, Files):
        job.forbid("separator", "sheet", "encoding", because="the data is not a file")
        return plain_reading(with_own_header(sample.of_object(source, job), job), job, Company())
    if len(source) == 1:
        (file,) = source
        sample.company = _company_of(file, source, job)
        return plain_reading(sample.watching(open_file(file.path, job)), job, sample.company)
    return _across(source, job, sample)


def _company_of(file: File, files: Files, job: Job, model: Stream | None = None) -> Company:
    columns = dict(file.partition)
    if len(files) > 1 and FILE_COLUMN in map(folded, (*job.transaction, *job.keep)):
        columns.setdefault(FILE_COLUMN, str(file.path))
    return Company(columns, is_alone=len(files) == 1, model=model)


def _across(files: Files, job: Job, sample: Sample) -> Stream:
    """The files one after another, each read as the largest that has rows is."""
    sizes = {at: file.size for at, file in enumerate(files) if not file.is_empty}
    total = max(sum(sizes.values()), 1)

    def job_of(at: int) -> Job:
        return replace(
            job,
            source=label_of(files[at].path),
            first_position=at * _ROWS_PER_FILE,
            gauge=Gauge(),
            ledger=replace(job.ledger, returns=[]),
            marks={},
        )

    for largest in sorted(sizes, key=lambda at: -sizes[at]):
        leading = replace(job_of(largest), marks=job.marks)
        sample.company = _company_of(files[largest], files, job)
        with _naming(leading):
            opened = sample.watching(open_file(files[largest].path, leading))
            if model := _unless_empty(plain_reading(opened, leading, sample.company)):
                break
        job.notes.clear()  # Beside the others, what seemed only a header may be a row.
    else:
        return Stream(iter(()))
    evident = {**job.evident, **(model.plan.evident_names if model.plan else {})}

    def chunks(model: Stream) -> Iterator[Transactions]:
        repeats, done = Repeats(), 0
        for at, size in sizes.items():
            own = leading if at == largest else replace(job_of(at), evident=evident)
            with _naming(own):
                company = _company_of(files[at], files, job, model)
                stream = model if at == largest else _following(model, files[at], company, own)
                if stream.plan and stream.plan.evident.keys() - evident.keys() and _lasts(files):
                    raise Reread(evident=stream.plan.evident_names | evident)
                for chunk in repeats.checked(files[at], stream, own):
                    job.gauge.share = (done + size * own.gauge.share) / total
                    yield chunk
            job.ledger.returns += own.ledger.returns
            model.columns.update(stream.columns)
            done += size

    return replace(model, chunks=chunks(model))


def _unless_empty(stream: Stream) -> Stream | None:
    if stream.plan:
        return stream
    first = next(filter(len, stream.chunks), None)
    return None if first is None else replace(stream, chunks=chain([first], stream.chunks))


def _following(model: Stream, file: File, company: Company, job: Job) -> Stream:
    stream = plain_reading(open_file(file.path, job), job, company)
    if stream.layout == model.layout and stream.by_key == model.by_key:
        return stream
    if next(filter(len, stream.chunks), None) is None:
        return replace(stream, chunks=iter(()))
    raise InputError(
        f"{job.source} has the layout {stream.layout}, unlike the other files ({model.layout}). "
        "Choose the files with a pattern, such as sales/*.csv."
    )


@contextmanager
def _naming(job: Job) -> Iterator[None]:
    try:
        with arrow_errors(job):
            yield
    except InputError as error:
        if job.source not in str(error):
            raise InputError(f"In {job.source}: {error}") from error
        raise
