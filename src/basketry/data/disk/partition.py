"""Partitioning rows of ascending codes among groups of items, as parallel FP-growth does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from basketry.data.disk.chunk_store import CELLS_PER_ROW, ChunkStore
from basketry.data.rows import entries_of, lengths_of, offsets_of, take_spans
from basketry.data.transactions import Transactions
from basketry.kernels.arrays import Floats

_FILLING = 0.8
"""Sizes are estimates, and a shard that comes out too large has to be partitioned again."""


@dataclass(frozen=True)
class Partitioner:
    """Group g has the codes bounds[g] to bounds[g + 1] - 1, and gets the rows that hold any."""

    is_whole: bool
    """If not, each row is cut after its last item of the group."""
    cells_per_item: int = 1

    def row_sizes(self, shares: Floats) -> Floats:
        """The cells in a row of each item's shard, if items with these supports were unrelated."""
        others: Floats = np.full(len(shares), shares.sum()) if self.is_whole else shares.cumsum()
        return self.cells_per_item * (CELLS_PER_ROW + 1 + others)

    def bounds(self, store: ChunkStore, group: range, room: int) -> list[int]:
        """Where to cut a group, for two or more shards that would fit if items were unrelated."""
        shares = store.counts / store.total
        widths, bounds = self.row_sizes(shares), [group.start]
        while (start := bounds[-1]) < group.stop:
            rows = store.rows * (1 - np.cumprod(1 - shares[start : group.stop]))
            fitting = int(np.searchsorted(rows * widths[start : group.stop], _FILLING * room))
            bounds.append(start + max(fitting, 1))
        return bounds if len(bounds) > 2 else [group.start, group[len(group) // 2], group.stop]

    def partition(self, data: Transactions, bounds: Sequence[int]) -> Callable[[int], Transactions]:
        """What gives each group's rows."""
        offsets, items = data.rows
        group_of = np.searchsorted(bounds, np.arange(len(data.names)), side="right")
        groups = group_of.astype(np.min_scalar_type(len(bounds)))[items]
        is_last = np.append(groups[1:] != groups[:-1], True)
        is_last[offsets[1:] - 1] = True
        lasts = np.flatnonzero(is_last[: len(items)])
        firsts = offsets_of(np.bincount(groups[lasts], minlength=len(bounds)))[1:]
        lasts = lasts[np.argsort(groups[lasts], kind="stable")]
        owners = np.arange(len(data), dtype=np.int32).repeat(lengths_of(data.rows))

        def rows_of(group: int) -> Transactions:
            own = lasts[firsts[group] : firsts[group + 1]]
            rows = owners[own]
            taken = take_spans(
                items, offsets[rows], offsets[rows + 1] if self.is_whole else own + 1
            )
            entries = entries_of(offsets[rows], taken.offsets) if data.amounts else None
            amounts = {name: each[entries] for name, each in data.amounts.items()}
            weights = None if data.weights is None else data.weights[rows]
            return Transactions(taken, data.names, weights, amounts=amounts)

        return rows_of
