"""The transactions after an update, made from those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from basketry.data import Dataset, Transactions
from basketry.data.rows import take_rows
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Counts, Words
from basketry.mining.tracking.digests import item_hashes, row_hashes
from basketry.mining.tracking.fup2 import Impossible
from basketry.mining.tracking.intake import gathered


def after_update(parts: Sequence[Dataset], removed: Dataset, keys: Sequence[Item]) -> Dataset:
    """The parts less the removed transactions. All have the codes of `keys`."""
    chunks: Iterator[Transactions] = (chunk for part in parts for chunk in part.chunks())
    if removed.total:
        hashes = item_hashes(keys, sum((part.counts for part in parts), removed.counts))
        chunks = _without(chunks, removed, hashes)
    return gathered(chunks, removed.names, parts)


def _without(
    chunks: Iterator[Transactions], removed: Dataset, of_items: Words
) -> Iterator[Transactions]:
    parts = [(row_hashes(chunk, of_items), chunk.row_weights) for chunk in removed.chunks()]
    hashes, weights = map(np.concatenate, zip(*parts, strict=True))
    wanted, copies = np.unique(hashes, return_inverse=True)
    owed = np.bincount(copies, weights).astype(np.int64)
    for chunk in chunks:
        left = chunk.row_weights - _taken(row_hashes(chunk, of_items), chunk, wanted, owed)
        rows = np.flatnonzero(left)
        kept = None if chunk.weights is None else left[rows]
        yield replace(chunk, rows=take_rows(chunk.rows, rows), weights=kept)
    if owed.any():
        raise Impossible


def _taken(hashes: Words, chunk: Transactions, wanted: Words, owed: Counts) -> Counts:
    """The weight that each row gives up. Equal rows do so in turn, and `owed` falls by it."""
    places = np.searchsorted(wanted, hashes).clip(max=len(wanted) - 1)
    rows = np.flatnonzero(wanted[places] == hashes)
    rows = rows[np.argsort(places[rows], kind="stable")]
    places, weights = places[rows], chunk.row_weights[rows]
    earlier = np.cumsum(weights) - weights
    earlier -= earlier[np.searchsorted(places, places)]
    taken = np.zeros(len(chunk), np.int64)
    taken[rows] = (owed[places] - earlier).clip(0, weights)
    np.subtract.at(owed, places, taken[rows])
    return taken
