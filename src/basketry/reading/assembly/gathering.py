"""Bringing the lines of each order together, when there are too many to hold at once."""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import numpy as np
import pyarrow as pa

from basketry.common.spool import Spool
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore, in_lots, stacked
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Words
from basketry.kernels.jit.bits import GOLDEN
from basketry.reading.assembly.joining import join
from basketry.reading.encoding.keys import parts_of
from basketry.reading.encoding.numbering import words_of


def gathered(lines: ChunkStore, cells: int) -> Iterator[Transactions]:
    """Whole transactions, in chunks of about this size. It closes the spool of `lines`."""
    with closing(lines.spool), closing(Spool(lines.spool.folder)) as spool:
        buckets = [lines]
        if lines.cells > cells:
            buckets = [ChunkStore(spool, lines.names) for _ in range(lines.cells // cells + 1)]
            for lot in in_lots(lines.chunks(), cells // 2):
                _scatter(stacked(lot), buckets)
            lines.spool.close()
        for bucket in filter(lambda bucket: bucket.rows, buckets):
            yield join([stacked(list(bucket.chunks()))], by_key=True)


def _scatter(lines: Transactions, buckets: list[ChunkStore]) -> None:
    homes = (hashes_of(lines.keys) % len(buckets)).astype(np.min_scalar_type(len(buckets)))
    order = np.argsort(homes, kind="stable")
    starts = offsets_of(np.bincount(homes, minlength=len(buckets)))
    for bucket, (start, stop) in zip(buckets, pairwise(starts), strict=True):
        bucket.add(lines.rows_at(order[start:stop]))


def hashes_of(keys: pa.Array) -> Words:
    hashes = np.zeros(len(keys), np.uint64)
    for part in parts_of(keys):
        is_bytes = "binary" in str(part.type)
        hashes ^= words_of(part.cast(pa.large_binary() if is_bytes else pa.large_string()))
        hashes *= GOLDEN  # A short text is its own word, and so not yet spread.
        hashes ^= hashes >> np.uint64(32)
    return hashes
