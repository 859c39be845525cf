"""Reading files that are too large for memory: parse them once, into a compact copy on disk."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from basketry.common.errors import InputError, option
from basketry.common.files import FilePath, stamp_of
from basketry.common.memory import Budget
from basketry.common.progress import ProgressBar
from basketry.common.spool import Spool
from basketry.kernels.arrays import Rows
from basketry.reading.assembly.gathering import gathered
from basketry.reading.assembly.joining import join
from basketry.reading.encoding.items import merge_names
from basketry.reading.job import Job
from basketry.reading.reader import (
    all_notes,
    arrow_errors,
    check_total,
    folded,
    is_listed,
    job_of,
    locate,
    within_size,
)
from basketry.reading.stream import Stream, open_stream
from basketry.reading.text.files import files_at, label_of
from basketry.transactions import Transactions
from basketry.transactions.piles import in_lots, room_in
from basketry.transactions.scanned import Scanned

_CELLS_PER_CHUNK = 1 << 22
_CELLS_PER_BUCKET = 1 << 26


def scan(
    path: FilePath,
    *,
    max_memory: float | str | None = None,
    temp_dir: FilePath | None = None,
    progress: bool = True,
    **options: Any,
) -> Scanned:
    """Transactions that stay on disk. Every miner takes them, and gives the rows that `read` would.

    Args:
        path: A file, a folder of files, a pattern such as `2025-*.csv`, or `-`. The lines of an
            order may be anywhere in them.
        max_memory: The most that transactions may take at a time, here and while they are mined:
            bytes, or text such as "2GB". By default, half of what is available.
        temp_dir: The folder for temporary files. By default, the system's.
        progress: Whether long work shows a bar on a terminal or in a notebook.
        **options: Those of `read`.
    """
    source, label = locate(path)
    if not isinstance(source, Path):
        raise InputError("scan takes a file, a folder or a pattern. For data in memory, use read.")
    if is_listed(options.get("weight")):
        raise InputError(f"With scan, {option('weight')} names a column. It cannot be a list.")
    if not (files := files_at(source)):
        raise InputError(f"There are no files at {source}.")
    job, room = job_of(label, from_file=True, **options), room_in(Budget(max_memory).limit)
    folder = None if temp_dir is None else Path(temp_dir).expanduser()
    with arrow_errors(job), ProgressBar("Reading", progress) as bar, ExitStack() as on_failure:

        def store(chunks: Iterable[Transactions]) -> Scanned:
            data = Scanned(on_failure.enter_context(closing(Spool(folder))), merge_names([])[0])
            for lot in in_lots(chunks, min(room // 8, _CELLS_PER_CHUNK)):
                _adopt(join(lot, by_key=False), data)
            return data

        streams: list[Stream] = []
        data = store(_chunks(files, job, streams, bar))
        stream = Stream.across(streams, job)
        if stream.by_key:
            data = store(gathered(data, min(room // 2, _CELLS_PER_BUCKET)))
        stream.check(data.names, is_lone=data.entries == len(data) > 1)
        renaming = folded(stream.binned(_each_alone(data)), job)
        if job.max_basket_size or not renaming.names.equals(data.names):
            data = store(within_size(_renamed(chunk, renaming), job) for chunk in data.chunks())
        data.notes, data.room = all_notes(data, job), room
        on_failure.pop_all()
    return data


def _chunks(
    files: list[Path], job: Job, streams: list[Stream], bar: ProgressBar
) -> Iterator[Transactions]:
    stamps = list(map(stamp_of, files))
    for number, file in enumerate(files):
        own = replace(job, label=label_of(file), marks={})
        with _naming(own, len(files) > 1), arrow_errors(own):
            streams.append(open_stream(file, own))
            for chunk in streams[-1].chunks:
                yield chunk
                bar.update((number + job.gauge.share) / len(files))
    for file, stamp in zip(files, stamps, strict=True):
        if stamp_of(file) != stamp:
            raise InputError(
                f"{file} changed while it was being read. Scan it when it is complete."
            )


@contextmanager
def _naming(job: Job, is_one_of_many: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if is_one_of_many and job.label not in str(error):
            raise InputError(f"In {job.label}: {error}") from error
        raise


def _adopt(chunk: Transactions, data: Scanned) -> None:
    """Add a chunk that has a vocabulary of its own."""
    check_total(chunk, data.total)
    data.names, (_, code_of) = merge_names([data.names, chunk.names])
    data.add(replace(chunk, rows=Rows(chunk.rows.offsets, code_of[chunk.rows.items])))


def _each_alone(data: Scanned) -> Transactions:
    """A row for each item, with the item's true count. Renaming these shows where each one goes."""
    size = len(data.names)
    rows = Rows(np.arange(size + 1), np.arange(size, dtype=np.int32))
    return Transactions(rows, data.names).with_counts(data.counts)


def _renamed(chunk: Transactions, renaming: Transactions) -> Transactions:
    offsets, codes = renaming.rows
    code_of = np.full(len(renaming), -1, np.int32)
    code_of[offsets[1:] > offsets[:-1]] = codes
    return chunk.recoded(code_of, renaming.names)
