"""Digests, by which transactions are known again without being kept."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from basketry.common.threads import spans
from basketry.data import Dataset, Transactions
from basketry.data.rows import slice_rows
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Counts, Words
from basketry.reading.sources import File

MODULUS = 1 << 64

_ROWS_AT_A_TIME = 1 << 14
_IDS_IN_MARK = 1000


def item_hashes(keys: Sequence[Item], counts: Counts) -> Words:
    """By code, for the items whose count is not 0."""
    hashes, used = np.zeros(len(keys), np.uint64), np.flatnonzero(counts)
    hashes[used] = np.frombuffer(b"".join(_hash(keys[code]) for code in used.tolist()), "<u8")
    return hashes


def row_hashes(data: Transactions, of_items: Words) -> Words:
    """One for each transaction, whatever the order of its items."""
    hashes = np.empty(len(data), np.uint64)
    for start, stop in spans(len(data), _ROWS_AT_A_TIME):
        offsets, items = slice_rows(data.rows, start, stop)
        sums = np.zeros(len(items) + 1, np.uint64)
        np.cumsum(of_items.take(items), out=sums[1:])
        hashes[start:stop] = np.diff(sums[offsets])
    # Mixed, or a sum of them would not tell which items were together.
    for factor in (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D):
        hashes = (hashes + np.uint64(1)) * np.uint64(factor)
        hashes ^= hashes >> np.uint64(32)
    return hashes


def digest_of(data: Dataset, keys: Sequence[Item]) -> int:
    """A sum over the transactions, so that it can be added and subtracted as they are."""
    hashes = item_hashes(keys, data.counts)
    weighed = (row_hashes(one, hashes) * one.row_weights.view(np.uint64) for one in data.chunks())
    return sum(int(each.sum()) for each in weighed) % MODULUS


def marks_of_files(files: Iterable[File]) -> dict[str, str]:
    """Each file under a digest of its name and its bytes. A pipe cannot be read twice."""
    marks = {}
    for path, partition in files:
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").digest()
            marks[_hash((path.name, dict(partition), content)).hex()] = str(path)
    return marks


def mark_of_ids(data: Dataset, digest: int) -> str | None:
    """None for transactions with no ids, as equal ones may then well be new."""
    first = next(data.chunks(), None)
    if first is None or first.keys is None or not len(first):
        return None
    return _hash((digest, first.keys[:_IDS_IN_MARK].to_pylist())).hex()


def _hash(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).digest()
