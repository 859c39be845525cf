"""A search over transactions on disk, cut into shards whose rows fit in memory.

A shard is the rows that matter to a group of items, which are a range of codes.
"""

import gc
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from basketry.common.progress import ProgressBar
from basketry.common.spool import Spool
from basketry.common.threads import run_all
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore, cells_of, in_lots, stacked
from basketry.data.disk.partition import Partitioner
from basketry.mining.framework.resources import Resources

Shard = TypeVar("Shard")

_WORTH_COLLECTING = 1 << 20


@dataclass(frozen=True)
class Sharding(ABC, Generic[Shard]):
    room: int
    """The most cells in one search."""
    resources: Resources
    partitioner: Partitioner
    in_waves: bool
    """Write a few shards at a time, as a rising cutoff may rule out the later ones."""

    @abstractmethod
    def is_promising(self, group: range, store: ChunkStore) -> bool:
        """Whether the group, whose rows are among those in `store`, can still give a result."""

    @abstractmethod
    def shard(self, group: range, rows: Transactions) -> Shard: ...

    @abstractmethod
    def below(self, code: int, store: ChunkStore) -> Iterator[Shard]:
        """Shards for one item, whose rows are too many."""

    def load(self, store: ChunkStore) -> Transactions | None:
        return stacked(list(store.chunks())) if store.cells <= self.room else None

    def shards(self, group: range, store: ChunkStore) -> Iterator[Shard]:
        """Shards that add up to that of the group. Finish each before taking the next."""
        if not (group and store.rows and self.is_promising(group, store)):
            return
        if (rows := self.load(store)) is not None:
            yield self.shard(group, rows)
            if cells_of(rows) > _WORTH_COLLECTING:
                gc.collect()  # A finished search may hold its arrays in a cycle.
        elif len(group) == 1:
            yield from self.below(group.start, store)
        else:
            yield from self._divided(group, store)

    def _divided(self, group: range, store: ChunkStore) -> Iterator[Shard]:
        bounds = self.partitioner.bounds(store, group, self.room)
        done, groups = 0, len(bounds) - 1
        with ProgressBar("Searching shards", self.resources.progress) as bar:
            while done < groups and self.is_promising(range(bounds[done], group.stop), store):
                wave = bounds[done : 4 * done + 2] if self.in_waves else bounds
                with closing(Spool(store.spool.folder)) as spool:
                    for span, own in zip(
                        pairwise(wave), self._written(store, wave, spool), strict=True
                    ):
                        bar.update(done / groups)
                        if self.is_promising(range(*span), store):
                            yield from self.shards(range(*span), own)
                        done += 1

    def _written(self, store: ChunkStore, bounds: list[int], spool: Spool) -> list[ChunkStore]:
        """A store for each group, from one pass."""
        stores = [ChunkStore(spool, store.names) for _ in bounds[1:]]
        for lot in in_lots(self.resources.timed(store.chunks()), self.room // 4):
            rows_of = self.partitioner.partition(stacked(lot), bounds)
            tasks = [(own, rows_of, group) for group, own in enumerate(stores)]
            run_all(lambda task: task[0].add(task[1](task[2])), tasks, self.resources.threads)
        return stores
