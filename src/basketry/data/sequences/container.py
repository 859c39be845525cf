"""Sequences, as the miners of order take them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_numpy, list_array, to_numpy
from basketry.data.catalogue import Catalogue
from basketry.data.rows import entries_of, offsets_of
from basketry.data.transactions import Dataset, Item, Transactions
from basketry.kernels.arrays import Counts, Offsets, RowIds, Rows


@dataclass(frozen=True, eq=False, repr=False)
class Sequences(Dataset):
    """For each customer, a list of events, each of which is a set of items.

    Make them with `read_sequences`.
    """

    events: Transactions
    """All events, one sequence after another. One may be empty, and then only takes a step."""
    offsets: Offsets
    """Sequence s has the events from offsets[s] to before offsets[s + 1]."""
    times: Counts | None = None
    """Each event's, in microseconds since 1970. They ascend within a sequence."""
    keys: pa.Array | None = None
    """What identifies each sequence, if anything does."""
    notes: tuple[str, ...] = ()
    is_lasting = True
    unit = "sequence"

    @property
    def names(self) -> pa.Array:
        return self.events.names

    @property
    def catalogue(self) -> Catalogue:  # type: ignore[override]
        return self.events.catalogue

    @property
    def total(self) -> int:  # type: ignore[override]
        return len(self)

    @cached_property
    def held(self) -> tuple[Rows, Counts]:
        """The distinct items of each sequence, and how many sequences hold each item."""
        from basketry.data.item_codes import recode_rows  # Imports Numba.

        (offsets, items), size = self.events.rows, len(self.names)
        return recode_rows(offsets[self.offsets], items, np.arange(size, dtype=np.int32), size)

    @property
    def counts(self) -> Counts:  # type: ignore[override]
        return self.held[1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        sizes = (
            f"{len(self):,} of them, with {len(self.events):,} events of {len(self.names):,} items"
        )
        return "\n  ".join([f"<Sequences: {sizes}>", *self.notes])

    @cached_property
    def ids(self) -> list[Any]:
        """Each sequence's key, such as its customer, or its position from 0."""
        return self._as_baskets().ids

    def item_counts(self) -> dict[Item, int]:
        """How many sequences hold each item, most frequent first, then by name."""
        return super().item_counts()

    def take(self, positions: RowIds) -> "Sequences":
        """The sequences at these positions. They keep their ids."""
        part = self.rows_at(np.asarray(positions, np.int64))
        codes = np.arange(len(self.names), dtype=np.int32)
        return replace(part, events=part.events.recoded(codes, self.names))

    def split(self, fraction: float, seed: int = 0) -> tuple["Sequences", "Sequences"]:
        """A random `fraction` of the sequences, and the rest: to mine one and test on the other."""
        first, second = self._as_baskets().with_columns(keys=None).split(fraction, seed)
        return self.take(to_numpy(first.id_column())), self.take(to_numpy(second.id_column()))

    def _as_baskets(self) -> Transactions:
        return Transactions(self.held[0], self.names, keys=self.keys).with_counts(self.counts)

    def id_column(self) -> pa.Array:
        """Each sequence's key, or its position from 0."""
        return from_numpy(np.arange(len(self))) if self.keys is None else self.keys

    def to_arrow(self) -> pa.Array:
        """The sequences as an Arrow column of lists of lists of items."""
        return list_array(self.offsets, self.events.to_arrow())

    def rows_at(self, positions: RowIds) -> "Sequences":
        """The sequences at these positions, with their ids and under the same codes."""
        starts = self.offsets[:-1][positions]
        offsets = offsets_of(self.offsets[1:][positions] - starts)
        events = entries_of(starts, offsets)
        return Sequences(
            self.events.rows_at(events),
            offsets,
            None if self.times is None else self.times[events],
            self.id_column().take(from_numpy(positions)),
            self.notes,
        )
