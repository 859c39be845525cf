"""A stream's chunks as transactions on disk."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.files import FilePath
from basketry.common.spool import Spool
from basketry.data import Transactions
from basketry.data.disk.chunk_store import in_lots
from basketry.data.disk.scanned import Scanned
from basketry.kernels.arrays import Rows
from basketry.reading.assembly.clock import Clock
from basketry.reading.assembly.gathering import gathered
from basketry.reading.assembly.joining import join
from basketry.reading.assembly.renaming import renaming_for
from basketry.reading.assembly.returns import without_ledger
from basketry.reading.assembly.whole import check_total, net_of_returns, within_size
from basketry.reading.encoding.items import merge_names
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream

_CELLS_PER_CHUNK = 1 << 22
_CELLS_PER_BUCKET = 1 << 26


@dataclass(frozen=True)
class Storage:
    """Takes the steps of `assembly.whole`, each from one temporary file to the next."""

    folder: FilePath | None
    room: int

    def joined(self, stream: Stream, job: Job) -> Scanned:
        data = self.store(stream.chunks, mixed=stream.plan is not None)
        if job.time is not None:
            clock = Clock(data.chunks(), job)
            data = self._following(data, (clock.timed([chunk])[0] for chunk in data.chunks()))
        if stream.by_key:
            chunks = gathered(data, min(self.room // 2, _CELLS_PER_BUCKET))
            data = self._following(
                data, chunks if job.ledger.returns else map(without_ledger, chunks)
            )
        return data

    def finished(self, data: Scanned, stream: Stream, job: Job) -> Scanned:
        if renaming := renaming_for(data.names, data.counts, stream, job):
            data = self._following(data, map(renaming, data.chunks()))
        if job.ledger.returns or job.max_basket_size or (job.has("customer") and not stream.by_key):
            sales = net_of_returns(data.with_ids, data.names, stream, job)
            data = self._following(data, (within_size(chunk, job) for chunk in sales))
        return data

    def store(self, chunks: Iterable[Transactions], mixed: bool = False) -> Scanned:
        """Each chunk may have a vocabulary of its own."""
        with ExitStack() as on_failure:
            spool = on_failure.enter_context(closing(Spool(self.folder)))
            data = Scanned(spool, merge_names([])[0])
            for lot in in_lots(chunks, min(self.room // 8, _CELLS_PER_CHUNK)):
                chunk = join(lot, by_key=False, mixed=mixed)
                if not chunk.counts.all():
                    chunk = chunk.recoded(np.arange(len(chunk.names), dtype=np.int32), chunk.names)
                check_total(chunk, data.total)
                data.names, (_, code_of) = merge_names([data.names, chunk.names], mixed)
                data.add(replace(chunk, rows=Rows(chunk.rows.offsets, code_of[chunk.rows.items])))
            on_failure.pop_all()
        data.room = self.room
        return data

    def _following(self, data: Scanned, chunks: Iterable[Transactions]) -> Scanned:
        with closing(data.spool):
            return self.store(chunks)
