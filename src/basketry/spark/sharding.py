"""One search across a cluster: partition the rows among groups of items, and search each group."""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from basketry.common.errors import InputError
from basketry.common.memory import Budget
from basketry.common.spool import Spool
from basketry.data import ItemStatistics, Transactions
from basketry.data.arrow import from_numpy
from basketry.data.disk.chunk_store import ChunkStore, pack, room_in, unpack
from basketry.data.disk.partition import Partitioner
from basketry.data.item_codes import recode_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts
from basketry.mining.eclat.output import Found, find_in_batches
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.shards import EclatSharding, Ranked, needs_whole_rows, root_of
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.results.patterns import Patterns
from basketry.spark.baskets import Baskets, Batches, Reader
from basketry.spark.tables import batches_of

Maker = Callable[[Scope, Found], Patterns]

_CELLS_PER_SHARD = 1 << 25
_FEWEST_SHARDS = 8


@dataclass(frozen=True)
class Cluster:
    baskets: Baskets
    shards: int | None
    threads: int
    max_memory: int

    def search(self, plans: Iterable[Plan], make: Maker, schema: str) -> DataFrame:
        """A frame of what the plans find. Nothing but counting runs until it is used."""
        frames = [self.baskets.frame.sparkSession.createDataFrame([], schema)]
        for plan in plans:
            frames += self._frames(plan, Lister(make, self.threads, self.max_memory), schema)
        return reduce(DataFrame.union, frames[1:] or frames)

    def _frames(self, plan: Plan, lister: "Lister", schema: str) -> Iterator[DataFrame]:
        scope, frame = plan.scope, self.baskets.frame
        # Executors need only the items that a result may hold.
        statistics = ItemStatistics(scope.names, scope.counts, scope.data.total)
        codes = np.arange(len(scope.names), dtype=np.int32)
        plan = replace(plan, scope=replace(scope, data=statistics, codes=codes))
        if plan.required:
            statistics = self.baskets.statistics(scope.names.take(list(plan.required)))
        counts = np.append(statistics.counts, 0)[recode(scope.names, statistics.names)]
        if roots := list(root_of(plan, counts)):
            one_task = frame.sparkSession.range(1, numPartitions=1)
            yield one_task.mapInArrow(lambda _: lister.rows(roots), schema)
        ranked = Ranked.of(plan, counts)
        if ranked.candidates and len(plan.required) < plan.max_length:
            by_code = np.zeros(len(ranked.names), np.int64)
            by_code[ranked.plan.scope.codes] = counts
            bounds = self._bounds(ranked, by_code, statistics.total)
            partition = partial(_partitioned, self.baskets.reader, ranked, bounds)
            shards = shuffled(frame, partition, len(bounds) - 1)
            yield shards.mapInArrow(partial(lister.shard, ranked, bounds, by_code), schema)

    def _bounds(self, ranked: Ranked, by_code: Counts, total: int) -> list[int]:
        """Groups of about equal work, taking an item's to be the cells of its rows."""
        span = ranked.candidates
        sizes = by_code * Partitioner(needs_whole_rows(ranked.plan)).row_sizes(by_code / total)
        work = sizes[span.start : span.stop].cumsum()
        shards = self.shards or shards_for(work[-1])
        shares = np.linspace(0, work[-1], min(shards, len(span)) + 1)[1:-1]
        cuts = span.start + np.searchsorted(work, shares)
        return sorted({span.start, *cuts.tolist(), span.stop})


def shards_for(cells: float) -> int:
    return max(math.ceil(cells / _CELLS_PER_SHARD), _FEWEST_SHARDS)


def shuffled(
    frame: DataFrame, deal: Callable[[Batches], Iterator[tuple[int, object]]], shards: int
) -> DataFrame:
    """A partition for each shard, with the parts that `deal` numbers for it.

    A shard's part of a chunk travels as one value, which spares Spark a row for each basket.
    """

    def rows(batches: Batches) -> Iterator[pa.RecordBatch]:
        for shard, part in deal(batches):
            number = from_numpy(np.array([shard], np.int32))
            yield pa.record_batch([number, pa.array([pickle.dumps(part)])], ["shard", "rows"])

    return frame.mapInArrow(rows, "shard int, rows binary").repartitionById(shards, "shard")


def received(batches: Batches) -> Iterator[tuple[int, Any]]:
    """What was dealt to a partition of `shuffled`."""
    for batch in batches:
        for shard, part in zip(batch["shard"].to_pylist(), batch["rows"], strict=True):
            yield shard, pickle.loads(part.as_buffer())


def check_unchanged(found: Counts, counted: Counts) -> None:
    if (found != counted).any():
        raise InputError(
            "The frame no longer gives the rows that were counted. "
            "Save or checkpoint it, and mine that."
        )


def _partitioned(
    reader: Reader, ranked: Ranked, bounds: list[int], batches: Batches
) -> Iterator[tuple[int, object]]:
    names, partitioner = ranked.plan.scope.names, Partitioner(needs_whole_rows(ranked.plan))
    for chunk in reader.chunks(batches):
        rows, _ = recode_rows(*chunk.rows, recode(chunk.names, names), len(names))
        rows_of = partitioner.partition(ranked.rows_of(Transactions(rows, names)), bounds)
        for shard in range(len(bounds) - 1):
            if part := rows_of(shard):
                yield shard, pack(part)


@dataclass(frozen=True)
class Lister:
    """The executors' side of a search."""

    make: Maker
    threads: int
    max_memory: int

    def shard(
        self, ranked: Ranked, bounds: list[int], by_code: Counts, batches: Batches
    ) -> Iterator[pa.RecordBatch]:
        """Search a partition, which is one shard. If it is too large, it is cut again on disk."""
        with closing(Spool(None)) as spool:
            store, group = ChunkStore(spool, ranked.names), range(0)
            for shard, packed in received(batches):
                group = range(*bounds[shard : shard + 2])
                store.add(unpack(packed, ranked.names))
            check_unchanged(store.counts[group], by_code[group])
            sharding = EclatSharding.of(ranked, room_in(self.max_memory), self._resources())
            yield from self.rows(sharding.shards(group, store))

    def rows(self, plans: Iterable[Plan]) -> Iterator[pa.RecordBatch]:
        for plan in plans:
            found = find_in_batches(plan, self._resources())
            yield from batches_of(self.make(plan.scope, lot) for lot in found)

    def _resources(self) -> Resources:
        return Resources(self.threads, Budget(self.max_memory))
