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
from basketry.data import Transactions
from basketry.data.disk.chunk_store import room_in
from basketry.data.disk.scanned import Scanned
from basketry.options.declaration import takes
from basketry.options.reading import ReadOptions, ScanOptions, is_listed
from basketry.reading.assembly.labelling import labelled
from basketry.reading.assembly.renaming import catalogue_of
from basketry.reading.assembly.storing import Storage
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.reader import all_notes
from basketry.reading.sources import Files, locate
from basketry.reading.streams import read_with


@takes(ScanOptions)
def scan(path: FilePath | Sequence[FilePath], options: ScanOptions) -> Scanned:
    """Transactions that stay on disk. Every miner takes them, and gives the rows that `read` would.

    Args:
        path: A file, a folder of files, a pattern such as `2025-*.csv`, a list of those, or `-`.
            The lines of an order may be anywhere in them.
    """
    named: Any = path
    if isinstance(named, list | tuple):  # Here strings cannot be baskets.
        named = [Path(one) if isinstance(one, str) else one for one in named]
    files, label = locate(named)
    if not isinstance(files, Files):
        raise InputError("scan takes a file, a folder or a pattern. For data in memory, use read.")
    if is_listed(options.weight):
        raise InputError(f"With scan, {option('weight')} names a column. It cannot be a list.")
    folder = None if options.temp_dir is None else Path(options.temp_dir).expanduser()
    storage = Storage(folder, room_in(Budget(options.max_memory).limit))
    stamps = [stamp_of(file.path) for file in files]

    def watched(stream: Stream, job: Job) -> Iterator[Transactions]:
        with ProgressBar("Reading", options.progress) as bar:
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
            data.names, data.catalogue = labelled(data, catalogue_of(stream, job), job)
            data.notes = all_notes(data, job)
            on_failure.pop_all()
        return data

    given = {k: v for k, v in options.chosen().items() if k in ReadOptions.declarations()}
    return read_with(assemble, files, Job(source=label, from_file=True, keeps_units=True, **given))
