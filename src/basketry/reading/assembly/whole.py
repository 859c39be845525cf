"""A stream's chunks as one set of transactions in memory."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.limits import MOST_WEIGHT
from basketry.data import Transactions
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Flags
from basketry.reading.assembly.capacity import while_fitting
from basketry.reading.assembly.clock import Clock
from basketry.reading.assembly.joining import join
from basketry.reading.assembly.renaming import folded, renaming_for
from basketry.reading.assembly.returns import Cancellation, describe, without_ledger
from basketry.reading.doubts import Reread
from basketry.reading.job import Job
from basketry.reading.layouts.amounts import UNITS
from basketry.reading.layouts.stream import Stream


def joined(stream: Stream, job: Job) -> Transactions:
    """Whole transactions, with their items as the source spells them."""
    chunks = list(while_fitting(stream.chunks, job) if job.from_file else stream.chunks)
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


def _emptying(chunks: list[Transactions]) -> Iterator[Transactions]:
    """Hand the chunks over, so that `join` can free them."""
    yield from chunks
    chunks.clear()
