"""Transactions that stay on disk."""

from copy import copy
from typing import Any

from basketry.common.errors import InputError, option
from basketry.common.memory import available_memory, describe_size
from basketry.data.categories import categorised
from basketry.data.disk.chunk_store import ChunkStore, room_in, stacked
from basketry.data.transactions import Transactions


class Scanned(ChunkStore):
    """Baskets of items in a temporary file, which lasts as long as this. Make them with `scan`."""

    room: int
    """How many cells of them may be in memory at once."""
    is_lasting = True

    __repr__ = Transactions.__repr__

    def __len__(self) -> int:
        return self.rows

    def room_within(self, memory: int) -> int:
        return min(self.room, room_in(memory))

    def with_categories(self, table: Any) -> "Scanned":
        """As `Transactions.with_categories`. The two share their file."""
        made = copy(self)
        made.catalogue, made.notes = categorised(table, self.names, self.catalogue, self.notes)
        return made

    def load(self) -> Transactions:
        """All of them in memory."""
        if (needed := 8 * self.cells) > available_memory():
            raise InputError(
                f"This needs all {len(self):,} scanned transactions in memory, which would take "
                f"about {describe_size(needed)}. Use a part of them, without {option('scan')}."
            )
        whole = stacked(list(self.chunks())).with_counts(self.counts)
        return whole.with_columns(notes=self.notes, catalogue=self.catalogue)
