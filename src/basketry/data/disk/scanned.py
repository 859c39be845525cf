"""Transactions that stay on disk."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.memory import available_memory, describe_size
from basketry.common.spool import Spool
from basketry.data.arrow import concatenated, from_numpy
from basketry.data.categories import categorised
from basketry.data.conditions import NO_MATCH, meeting
from basketry.data.disk.chunk_store import ChunkStore, room_in, stacked
from basketry.data.transactions import Transactions
from basketry.kernels.arrays import Rows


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

    def attribute(self, name: str) -> pa.Array:
        """As `Transactions.attribute`. This one column is then in memory."""
        return concatenated([chunk.attribute(name) for chunk in self.chunks()] or [pa.nulls(0)])

    @property
    def attributes(self) -> pa.Table:
        """As `Transactions.attributes`, in memory."""
        names = [
            name for chunk in islice(self.chunks(), 1) for name in chunk.attributes.schema.names
        ]
        return pa.Table.from_arrays(list(map(self.attribute, names)), names)

    def where(
        self, mask: Any = None, /, *, since: Any = None, until: Any = None, **values: Any
    ) -> "Scanned":
        """As `Transactions.where`. Those that match are copied to a file of their own."""
        if not len(self):  # With no chunk, it knows no attributes.
            return self
        kept = meeting(self.attribute, len(self), mask, since, until, values)

        def parts() -> Iterator[Transactions]:
            start = 0
            for chunk in self.with_ids():
                yield chunk.rows_at(np.flatnonzero(kept[start : start + len(chunk)]))
                start += len(chunk)

        is_used = np.zeros(len(self.names), bool)
        for part in parts():
            is_used[part.rows.items] = True
        code_of = np.cumsum(is_used, dtype=np.int32) - 1
        made = Scanned(Spool(self.spool.folder), self.names.filter(from_numpy(is_used)))
        for part in parts():
            made.add(replace(part, rows=Rows(part.rows.offsets, code_of[part.rows.items])))
        made.room, made.catalogue = self.room, self.catalogue
        made.notes = self.notes if len(made) else (*self.notes, NO_MATCH)
        return made

    def groups(self, by: str) -> NoReturn:
        raise InputError(
            "groups needs transactions in memory, and these are scanned. "
            f"Take one group at a time with where({by}=...), or load() them."
        )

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
        nothing = Transactions(Rows(np.zeros(1, np.int64), np.empty(0, np.int32)), self.names)
        whole = stacked(list(self.chunks()) or [nothing]).with_counts(self.counts)
        return whole.with_columns(notes=self.notes, catalogue=self.catalogue)
