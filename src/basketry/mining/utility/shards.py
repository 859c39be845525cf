"""The search for high-utility sets over transactions on disk, a group of first items at a time."""

from collections.abc import Iterable
from contextlib import closing
from itertools import pairwise

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.spool import Spool
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore, stacked
from basketry.data.disk.scanned import Scanned
from basketry.data.selection import without_empty
from basketry.kernels.arrays import Floats, Rows
from basketry.kernels.efim.root import Root
from basketry.mining.eclat.on_disk import bounds_for, partitioned
from basketry.mining.eclat.search import room_for
from basketry.mining.framework.resources import Resources
from basketry.mining.utility.search import UtilitySearch


def search_in_shards(
    search: UtilitySearch,
    chunks: Iterable[Root],
    reach: Floats,
    data: Scanned,
    resources: Resources,
) -> None:
    """`reach` bounds the utility of the sets that hold each rank, and ascends.

    A shard needs the ends of rows, and dealing keeps their beginnings, so piles are mirrored.
    """
    items, folder = len(reach), data.spool.folder
    room = room_for(data, resources) // 2  # This search takes more for each cell.

    def visit(store: ChunkStore, group: range) -> None:
        if not store.rows or reach[items - 1 - group.start] * (1 + 1e-9) < search.floor:
            return
        if store.cells <= room:
            part = stacked(list(store.chunks()))
            assert part.weights is not None
            values = part.amounts["utility"].view(np.int64)
            ranked = _mirrored(Root(part.rows, values, part.weights), items)
            search.run(ranked, items, range(items - group.stop, items - group.start))
        elif len(group) == 1:
            raise InputError(
                f"The {store.rows:,} transactions that hold one of the items do not fit in "
                f"{option('max_memory')}, and utility mining cannot divide them. Allow more."
            )
        else:
            bounds = bounds_for(store, group, False, room // 3)  # Amounts take two cells more.
            with closing(Spool(folder)) as spool:
                hands = partitioned(store, bounds, False, spool, room, resources)
                for span, hand in zip(pairwise(bounds), hands, strict=True):
                    visit(hand, range(*span))

    with closing(Spool(folder)) as spool:
        whole = ChunkStore(spool, pa.nulls(items))
        for rows, values, weights in (_mirrored(chunk, items) for chunk in chunks if items):
            amounts = {"utility": values.view(np.float64)}
            whole.add(without_empty(Transactions(rows, whole.names, weights, amounts=amounts)))
        visit(whole, range(items))


def _mirrored(ranked: Root, items: int) -> Root:
    """Everything back to front, so that the rows ascend again."""
    (offsets, ranks), values, weights = ranked
    rows = Rows(offsets[-1] - offsets[::-1], items - 1 - ranks[::-1])
    return Root(rows, values[::-1].copy(), weights[::-1].copy())
