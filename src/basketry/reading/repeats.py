"""What recurs from file to file, and would be miscounted: a whole file, or receipts' numbers."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, quoted, spell
from basketry.common.notes import Call, Note
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.reading.assembly.gathering import hashes_of
from basketry.reading.encoding.items import among
from basketry.reading.encoding.keys import parts_of, run_starts
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.sources import FILE_COLUMN, File

_PART = re.compile(r"part[-.]\d+|(?:data_\d+|\d{1,3})(?=\.parquet)")
"""How Spark, Dask, Arrow and DuckDB name the files of one table."""
_FEWEST_KEYS, _MOST_KEYS, _MOST_ITEMS = 5, 200, 50


class _Place(NamedTuple):
    """Where a key was first seen."""

    file: int
    rank: int


class _Opening(NamedTuple):
    """How a file starts."""

    file: File
    keys: pa.Array
    best_sellers: pa.Array


class Repeats:
    """Remembers a little of each file of one source."""

    def __init__(self) -> None:
        self._by_digest: dict[object, File] = {}
        self._places: dict[int, _Place] = {}
        self._openings: list[_Opening] = []

    def checked(self, file: File, stream: Stream, job: Job) -> Iterator[Transactions]:
        """The file's chunks. The job's ledger must be the file's own."""
        digest, opening, rows = None, None, 0
        for chunk in filter(len, stream.chunks):
            if not rows:  # Now, as joining changes a chunk's items.
                digest, opening = _digest(chunk), _opening_of(file, chunk, stream, job)
            rows += len(chunk)
            yield chunk
        self._refuse_copy(file, (digest, rows, *sorted(map(_digest, job.ledger.returns))))
        if opening:
            self._check_numbering(opening, stream, job)

    def _refuse_copy(self, file: File, contents: tuple[object, ...]) -> None:
        # Files in different partitions, and different parts of one job, may well be equal.
        part = _PART.match(file.path.name)
        place = (*file.partition.items(), part and part[0])
        earlier = self._by_digest.setdefault((contents, place), file)
        if earlier is not file and any(contents):
            raise InputError(
                f"{earlier.path} and {file.path} hold the same data, which would be counted "
                "twice. Remove one, or choose the files with a pattern."
            )

    def _check_numbering(self, opening: _Opening, stream: Stream, job: Job) -> None:
        """Two files that list whole baskets of like goods, under the same keys in the same order.

        An order's lines may also be spread over files, but then by the kind of item, or by a job.
        """
        own, ranks = len(self._openings), defaultdict(list)
        self._openings.append(opening)
        for rank, key in enumerate(hashes_of(opening.keys).tolist()):
            place = self._places.setdefault(key, _Place(own, rank))
            if place.file != own:
                ranks[place.file].append(place.rank)
        for other, shared in ranks.items():
            earlier = self._openings[other]
            if (
                len(shared) >= max(_FEWEST_KEYS, min(len(opening.keys), len(earlier.keys)) / 2)
                and shared == sorted(shared)
                and among(opening.best_sellers, earlier.best_sellers.to_pylist()).mean() >= 0.1
                and not _are_parts_of_one_job(earlier.file, opening.file)
            ):
                key = earlier.keys[shared[0]].as_py()
                _doubt_numbering(earlier.file, opening.file, key, stream, job)


def _digest(chunk: Transactions) -> bytes:
    """Of what was read, as a second download of a workbook or an archive has other bytes."""
    digest = hashlib.blake2b(digest_size=16)
    columns = [chunk.names, *map(chunk.row_columns.get, ("customer", "time")), chunk.keys]
    if chunk.keys is not None and pa.types.is_struct(chunk.keys.type):
        parts = zip(chunk.keys.type, parts_of(chunk.keys), strict=True)
        columns[-1:] = [part for field, part in parts if field.name != FILE_COLUMN]
    arrays: list[Any] = [*chunk.rows, *chunk.amounts.values()]
    for array in (*arrays, *map(hashes_of, filter(None, columns))):
        digest.update(array.tobytes())
    return digest.digest()


def _opening_of(file: File, chunk: Transactions, stream: Stream, job: Job) -> _Opening | None:
    """None unless each key's lines stand together."""
    if not stream.by_key or job.is_by_visit or chunk.keys is None:
        return None
    starts = np.flatnonzero(run_starts(chunk.keys[: 20 * _MOST_KEYS]))[:_MOST_KEYS]
    keys = chunk.keys.take(from_numpy(starts))
    # Scattered lines seem to stand together too, but each alone.
    are_baskets = chunk.rows.offsets[starts[-1] + 1] >= 1.2 * len(keys)
    if not are_baskets or len(np.unique(hashes_of(keys))) < 0.95 * len(keys):
        return None
    commonest = np.argsort(-chunk.counts)[:_MOST_ITEMS]
    return _Opening(file, keys, chunk.names.take(from_numpy(commonest)))


def _are_parts_of_one_job(*files: File) -> bool:
    folders = {file.path.parent for file in files}
    return len(folders) == 1 and all(_PART.match(file.path.name) for file in files)


def _doubt_numbering(earlier: File, file: File, key: object, stream: Stream, job: Job) -> None:
    differing = [
        name for name, value in file.partition.items() if earlier.partition.get(name) != value
    ]
    assert stream.plan
    keys = job.transaction or [stream.plan.names[at] for at in stream.plan.keys]
    apart = {"transaction": [*(differing or [FILE_COLUMN]), *keys]}
    if job.layout:
        fact = "Merged the transactions that have the same key in different files."
        job.notes.add(Note(fact, "If each file numbers its own, use $apart.", apart=Call(apart)))
        return
    raise InputError(
        f"{earlier.path} and {file.path} both have a transaction {quoted([key])}, and share many "
        "more keys, as if each file numbered its own. Different transactions would be merged.\n"
        f"To keep them apart, read them with: {spell(**apart)}\n"
        f"If one key is one transaction in all files, use {spell(layout=stream.layout)}.",
        apart,
    )
