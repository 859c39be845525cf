"""The search for high-utility sets over transactions on disk, a group of first items at a time."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.spool import Spool
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore
from basketry.data.disk.partition import Partitioner
from basketry.data.disk.scanned import Scanned
from basketry.data.selection import without_empty
from basketry.kernels.arrays import Floats, Rows
from basketry.mining.framework.sharding import Sharding
from basketry.mining.utility.search import UtilitySearch


def search_on_disk(
    search: UtilitySearch,
    chunks: Iterable[Transactions],
    firsts: range,
    bounds: Floats,
    data: Scanned,
) -> None:
    """Find the sets that start in `firsts`. `bounds` has each rank's transaction-weighted utility.

    A shard needs the ends of rows, and partitioning keeps their beginnings, so rows are mirrored.
    """
    resources, items = search.resources, len(bounds)
    wanted = _mirrored_group(firsts, items)
    room = data.room_within(resources.budget.limit) // 2  # This search takes more for each cell.
    partitioner = Partitioner(is_whole=False, cells_per_item=3)
    sharding = _UtilitySharding(room, resources, partitioner, False, search, bounds[::-1])
    with closing(Spool(data.spool.folder)) as spool:
        store = ChunkStore(spool, pa.nulls(items))
        for chunk in chunks if items else ():
            rows = without_empty(_mirrored(chunk))
            if len(wanted) < items:  # A lone item's store is taken to be its shard.
                rows = partitioner.partition(rows, [wanted.start, wanted.stop])(0)
            store.add(rows)
        for rows, group in sharding.shards(wanted, store):
            search.run(rows, group)


@dataclass(frozen=True)
class _UtilitySharding(Sharding[tuple[Transactions, range]]):
    search: UtilitySearch
    bounds: Floats

    def is_promising(self, group: range, store: ChunkStore) -> bool:
        return bool(self.bounds[group.start : group.stop].max() * (1 + 1e-9) >= self.search.floor)

    def shard(self, group: range, rows: Transactions) -> tuple[Transactions, range]:
        return _mirrored(rows), _mirrored_group(group, len(self.bounds))

    def below(self, code: int, store: ChunkStore) -> Iterator[tuple[Transactions, range]]:
        raise InputError(
            f"The {store.rows:,} transactions that hold one of the items do not fit in "
            f"{option('max_memory')}, and utility mining cannot divide them. Allow more."
        )


def _mirrored_group(group: range, items: int) -> range:
    return range(items - group.stop, items - group.start)


def _mirrored(ranked: Transactions) -> Transactions:
    """Everything back to front, so that the rows ascend again."""
    offsets, ranks = ranked.rows
    rows = Rows(offsets[-1] - offsets[::-1], len(ranked.names) - 1 - ranks[::-1])
    amounts = {"utility": ranked.amounts["utility"][::-1].copy()}
    return Transactions(rows, ranked.names, ranked.row_weights[::-1].copy(), amounts=amounts)
