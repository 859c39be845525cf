"""Transactions that stay on disk."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from basketry.common.errors import InputError, option
from basketry.common.memory import available_memory, describe_size
from basketry.data.arrow import from_numpy
from basketry.data.disk.chunk_store import ChunkStore, stacked
from basketry.data.transactions import Transactions
from basketry.data.vocabulary import Item, by_frequency


class Scanned(ChunkStore):
    """Baskets of items in a temporary file, which lasts as long as this. Make them with `scan`."""

    room: int
    """How many cells of them may be in memory at once."""
    notes: tuple[str, ...] = ()
    """What the reader skipped, merged or found suspicious."""

    __repr__ = Transactions.__repr__

    def __len__(self) -> int:
        return self.rows

    def item_counts(self) -> dict[Item, int]:
        """How many transactions hold each item, most frequent first, then by name."""
        return by_frequency(self.names, self.counts)

    def with_ids(self) -> Iterator[Transactions]:
        """The chunks, in which a transaction with no key has its position among all as one."""
        start = 0
        for chunk in self.chunks():
            positions = from_numpy(np.arange(start, start := start + len(chunk)))
            yield replace(chunk, keys=positions) if chunk.keys is None else chunk

    def load(self) -> Transactions:
        """All of them in memory."""
        if (needed := 8 * self.cells) > available_memory():
            raise InputError(
                f"This needs all {len(self):,} scanned transactions in memory, which would take "
                f"about {describe_size(needed)}. Use a part of them, without {option('scan')}."
            )
        return replace(stacked(list(self.chunks())), notes=self.notes).with_counts(self.counts)
