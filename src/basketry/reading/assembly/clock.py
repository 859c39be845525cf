"""Giving chunks their times, once every spelling in the column has been seen."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.data import Transactions
from basketry.data.arrow import concatenated, to_numpy
from basketry.data.rows import offsets_of
from basketry.data.times import parse_times
from basketry.reading.job import Job
from basketry.reading.notes import naming


class Clock:
    """Reads the times of these chunks, and of the job's returns."""

    def __init__(self, chunks: Iterable[Transactions], job: Job) -> None:
        assert job.time is not None
        self._job = job
        seen = [chunk.row_columns["time"].unique() for chunk in chunks]
        seen += [chunk.row_columns["time"] for chunk in job.ledger.returns]
        self._spellings = concatenated(seen or [pa.nulls(0, pa.string())]).unique()
        self._times = parse_times(self._spellings, job.time, job.time_format)
        job.ledger.returns = self.timed(job.ledger.returns)

    def timed(self, chunks: Sequence[Transactions]) -> list[Transactions]:
        if not chunks:
            return []
        written = [chunk.row_columns["time"].cast(self._spellings.type) for chunk in chunks]
        times = self._times.take(pc.index_in(pa.concat_arrays(written), self._spellings))
        starts = offsets_of(np.array(list(map(len, chunks))))
        return [
            self._with(chunk, times.slice(start, len(chunk)))
            for chunk, start in zip(chunks, starts, strict=False)
        ]

    def _with(self, chunk: Transactions, times: pa.Array) -> Transactions:
        chunk = chunk.with_columns(row_columns={**chunk.row_columns, "time": times})
        if not self._job.is_by_visit:
            return chunk
        assert chunk.keys is not None
        names = [field.name for field in chunk.keys.type]
        visits = pa.StructArray.from_arrays([chunk.row_columns["customer"], times], names)
        self._job.notes.dropped(times.null_count, "transaction", naming("with no $name", names[1]))
        chunk = chunk.with_columns(keys=visits)
        return chunk.take(np.flatnonzero(to_numpy(times.is_valid()))) if times.null_count else chunk
