"""Transactions on disk, in chunks that share one vocabulary."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.spool import Place, Spool
from basketry.data.arrow import concatenated
from basketry.data.rows import join_rows, lengths_of, offsets_of
from basketry.data.transactions import Dataset, Transactions
from basketry.kernels.arrays import Counts, Rows

Packed = dict[str, Any]

CELLS_PER_ROW = 3
_BYTES_PER_CELL = 20
"""At the peak of a search, with its indexes and copies."""
_LEAST_ROOM = 1 << 16


class ChunkStore(Dataset):
    """Add all chunks first, and then read them as often as needed."""

    def __init__(self, spool: Spool, names: pa.Array) -> None:
        self.spool, self.names = spool, names
        self.rows = self.total = self.entries = self.cells = 0
        self._places: list[Place] = []

    def add(self, chunk: Transactions) -> None:
        if len(chunk):
            self._places.append(self.spool.put(pack(chunk)))
            self.rows += len(chunk)
            self.total += chunk.total
            self.entries += len(chunk.rows.items)
            self.cells += cells_of(chunk)

    def chunks(self) -> Iterator[Transactions]:
        return (unpack(self.spool.get(place), self.names) for place in self._places)

    @cached_property
    def counts(self) -> Counts:  # type: ignore[override]
        return sum((chunk.counts for chunk in self.chunks()), np.zeros(len(self.names), np.int64))


def room_in(memory: int) -> int:
    """The cells that may be searched at once."""
    return max(memory // _BYTES_PER_CELL, _LEAST_ROOM)


def cells_of(data: Transactions) -> int:
    """The size of transactions, in units of one item."""
    others = (data.keys, *data.amounts.values(), *data.row_columns.values())
    other_bytes: int = sum(column.nbytes for column in others if column is not None)
    return len(data.rows.items) + CELLS_PER_ROW * len(data) + other_bytes // 4


def in_lots(chunks: Iterable[Transactions], cells: int) -> Iterator[list[Transactions]]:
    """Neighbouring chunks, in lists that just reach this size."""
    lot, size = [], 0
    for chunk in filter(len, chunks):
        lot.append(chunk)
        size += cells_of(chunk)
        if size >= cells:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot


def stacked(parts: Sequence[Transactions]) -> Transactions:
    """Transactions that share their codes, one part after another."""
    if len(parts) == 1:
        return parts[0]
    others: dict[str, Any] = {
        "amounts": {
            name: np.concatenate([part.amounts[name] for part in parts])
            for name in parts[0].amounts
        },
        "row_columns": {
            name: concatenated([part.row_columns[name] for part in parts])
            for name in parts[0].row_columns
        },
    }
    if any(part.weights is not None for part in parts):
        others["weights"] = np.concatenate([part.row_weights for part in parts])
    if all(part.keys is not None for part in parts):
        others["keys"] = concatenated([part.keys for part in parts])
    return Transactions(join_rows([part.rows for part in parts]), parts[0].names, **others)


def pack(chunk: Transactions) -> Packed:
    """All but the names, with the rows in the narrowest integers that hold them."""
    others = {name: getattr(chunk, name) for name in ("weights", "keys", "amounts", "row_columns")}
    return {"rows": (_narrow(lengths_of(chunk.rows)), _narrow(chunk.rows.items)), **others}


def unpack(packed: Packed, names: pa.Array) -> Transactions:
    lengths, items = packed.pop("rows")
    return Transactions(Rows(offsets_of(lengths), items.astype(np.int32)), names, **packed)


def _narrow(values: NDArray[Any]) -> NDArray[Any]:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
