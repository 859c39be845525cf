"""A stream's chunks as one set of transactions in memory."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, phrase
from basketry.common.limits import MOST_WEIGHT
from basketry.common.memory import available_memory, describe_size
from basketry.data import Transactions
from basketry.data.disk.chunk_store import cells_of
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Flags
from basketry.reading.assembly.clock import Clock
from basketry.reading.assembly.joining import join
from basketry.reading.assembly.renaming import folded, renaming_for
from basketry.reading.assembly.returns import Cancellation, describe, without_ledger
from basketry.reading.doubts import Reread
from basketry.reading.job import Job
from basketry.reading.layouts.amounts import UNITS
from basketry.reading.layouts.stream import Stream

_SAMPLE_BYTES = 1 << 26
_PEAK_BYTES_PER_CELL = 8
"""Joining holds the chunks and their copy."""


def joined(stream: Stream, job: Job) -> Transactions:
    """Whole transactions, with their items as the source spells them."""
    chunks = list(_while_fitting(stream.chunks, job) if job.from_file else stream.chunks)
    if job.time is not None:
        chunks = Clock(chunks, job).timed(chunks)
    return join(_emptying(chunks), stream.by_key, mixed=stream.plan is not None)


def finished(data: Transactions, stream: Stream, job: Job) -> Transactions:
    """The transactions with their items renamed, and their returns cancelled."""
    if renaming := renaming_for(data.names, data.counts, stream, job):
        data = renaming(data)
    (net,) = net_of_returns(lambda: [data], data.names, stream, job)
    return net


def net_of_returns(
    chunks: Callable[[], Iterable[Transactions]], names: pa.Array, stream: Stream, job: Job
) -> Iterator[Transactions]:
    """`chunks` gives whole transactions under `names`, as often as it is called."""
    if not job.ledger.returns:
        return map(without_ledger, chunks())
    returns = folded(join(job.ledger.returns, by_key=False, mixed=True), job)
    if job.returns == "drop":
        dropped = describe(returns, np.ones(len(returns.rows.items)))
        job.notes.add(f"Dropped {dropped}. What they took back still counts as sold.")
        return map(without_ledger, chunks())
    returns = returns if stream.by_key else returns.with_columns(keys=None)
    if not (cancellation := Cancellation(returns, chunks(), names, job)):
        return map(without_ledger, chunks())
    if stream.plan and stream.plan.unnamed_measure and UNITS not in returns.amounts:
        raise Reread(keeps_units=True)
    return map(without_ledger, cancellation.applied_to(chunks()))


def within_size(data: Transactions, job: Job) -> Transactions:
    if (most := job.max_basket_size) is None:
        return data
    return without(data, lengths_of(data.rows) > most, f"of over {most:,} items", job)


def without(data: Transactions, unwanted: Flags, reason: str, job: Job) -> Transactions:
    job.notes.dropped(int(unwanted.sum()), "transaction", reason)
    return data.take(np.flatnonzero(~unwanted)) if unwanted.any() else data


def check_total(data: Transactions, before: int = 0) -> None:
    if data.weights is not None and before + data.weights.sum(dtype=float) > MOST_WEIGHT:
        raise InputError(f"The weights add up to too much to count. Scale {option('weight')} down.")


def _while_fitting(chunks: Iterable[Transactions], job: Job) -> Iterator[Transactions]:
    """The chunks of a file, until those so far show that all of them would be too much."""
    peak, available = 0, 0
    for chunk in chunks:
        peak += _PEAK_BYTES_PER_CELL * cells_of(chunk)
        if peak > _SAMPLE_BYTES:
            available = available or available_memory() + peak // 2
            if (needed := peak / (job.gauge.share or 1)) > available:
                raise InputError(
                    f"Reading {job.source} would take {'about' if job.gauge.share else 'over'} "
                    f"{describe_size(needed)} of memory, and {describe_size(available)} is "
                    f"available. {phrase('scan_instead')}, which keeps the transactions on disk."
                )
        yield chunk


def _emptying(chunks: list[Transactions]) -> Iterator[Transactions]:
    """Hand the chunks over, so that `join` can free them."""
    yield from chunks
    chunks.clear()
