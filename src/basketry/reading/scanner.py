"""Reading files that are too large for memory: parse them once, into a compact copy on disk."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from basketry.common.errors import InputError, option
from basketry.common.files import FilePath, stamp_of
from basketry.common.memory import Budget
from basketry.common.progress import ProgressBar
from basketry.reading.assembly.storing import Storage
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.reader import all_notes, is_listed
from basketry.reading.sources import Files, locate
from basketry.reading.streams import read_with
from basketry.transactions import Transactions
from basketry.transactions.piles import room_in
from basketry.transactions.scanned import Scanned


def scan(
    path: FilePath | Sequence[FilePath],
    *,
    max_memory: float | str | None = None,
    temp_dir: FilePath | None = None,
    progress: bool = True,
    **options: Any,
) -> Scanned:
    """Transactions that stay on disk. Every miner takes them, and gives the rows that `read` would.

    Args:
        path: A file, a folder of files, a pattern such as `2025-*.csv`, a list of those, or `-`.
            The lines of an order may be anywhere in them.
        max_memory: The most that transactions may take at a time, here and while they are mined:
            bytes, or text such as "2GB". By default, half of what is available.
        temp_dir: The folder for temporary files. By default, the system's.
        progress: Whether long work shows a bar on a terminal or in a notebook.
        **options: Those of `read`.
    """
    named: Any = path
    if isinstance(named, list | tuple):  # Here strings cannot be baskets.
        named = [Path(one) if isinstance(one, str) else one for one in named]
    files, label = locate(named)
    if not isinstance(files, Files):
        raise InputError("scan takes a file, a folder or a pattern. For data in memory, use read.")
    if is_listed(options.get("weight")):
        raise InputError(f"With scan, {option('weight')} names a column. It cannot be a list.")
    folder = None if temp_dir is None else Path(temp_dir).expanduser()
    storage = Storage(folder, room_in(Budget(max_memory).limit))
    stamps = [stamp_of(file.path) for file in files]

    def watched(stream: Stream, job: Job) -> Iterator[Transactions]:
        with ProgressBar("Reading", progress) as bar:
            for chunk in stream.chunks:
                yield chunk
                bar.update(job.gauge.share)
        for (file, _), stamp in zip(files, stamps, strict=True):
            if stamp_of(file) != stamp:
                raise InputError(
                    f"{file} changed while it was being read. Scan it when it is complete."
                )

    def assemble(stream: Stream, job: Job) -> Scanned:
        with ExitStack() as on_failure:
            data = storage.joined(replace(stream, chunks=watched(stream, job)), job)
            on_failure.enter_context(closing(data.spool))
            if first := next(data.chunks(), None):
                outcome = Outcome(data.names, data.counts, first.rows, len(data), data.entries)
                judge(outcome, stream, job)
            data = storage.finished(data, stream, job)
            on_failure.enter_context(closing(data.spool))
            data.notes = all_notes(data, job)
            on_failure.pop_all()
        return data

    return read_with(assemble, files, replace(Job.of(label, True, options), keeps_units=True))
