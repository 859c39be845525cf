"""Noticing early that a file will not fit in memory."""

from collections.abc import Iterable, Iterator

from basketry.common.errors import InputError, phrase
from basketry.common.memory import available_memory, describe_size
from basketry.data import Transactions
from basketry.data.disk.chunk_store import cells_of
from basketry.reading.job import Job

_SAMPLE_BYTES = 1 << 26
_PEAK_BYTES_PER_CELL = 8
"""Joining holds the chunks and their copy."""


def while_fitting(chunks: Iterable[Transactions], job: Job) -> Iterator[Transactions]:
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
