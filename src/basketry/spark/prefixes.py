"""One search for sequences across a cluster: a shard yields the patterns that start in a group."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from basketry.common.errors import InputError, option
from basketry.common.memory import Budget
from basketry.common.spool import Spool
from basketry.data import ItemStatistics, Transactions
from basketry.data.disk.chunk_store import cells_of, pack, room_in, stacked, unpack
from basketry.data.item_codes import recode_rows
from basketry.data.rows import entries_of, offsets_of, take_rows, tid_lists
from basketry.data.sequences.container import Sequences
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import ItemCodes, RowIds
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import Resources
from basketry.mining.sequences.patterns import PatternQuery
from basketry.results.sequences.patterns import SequencePatterns
from basketry.spark.baskets import Batches
from basketry.spark.histories import Histories, SequenceReader, SequenceStatistics
from basketry.spark.sharding import check_unchanged, received, shards_for, shuffled
from basketry.spark.tables import batches_of, schema_of


def search_sequences(
    histories: Histories, run: Run[SequencePatterns], shards: int | None
) -> DataFrame:
    """A frame of what the run would find. Nothing runs until it is used."""
    query, schema = run.query, schema_of(SequencePatterns, histories.reader.kind)
    assert isinstance(query, PatternQuery) and query.min_count
    scope, total = query.scope(query.min_count), query.data.total
    if not len(scope.codes):
        return histories.frame.sparkSession.createDataFrame([], ", ".join(schema))
    # Each item's shard takes its sequences, which are at least this long on average.
    shards = min(shards or shards_for(float(scope.counts.sum()) ** 2 / total), len(scope.codes))
    # Work rises steeply with an item's count, so the commonest items go to different shards.
    shard_of = np.empty(len(scope.codes), np.int32)
    shard_of[scope.ranking] = np.arange(len(scope.codes)) % shards
    # Executors need only the items that a result may hold.
    statistics = ItemStatistics(scope.names, scope.counts, total)
    query = replace(
        query,
        data=SequenceStatistics.of(statistics, histories.reader.has_dates),
        included=query.included[scope.codes],
        usable=query.usable[scope.codes],
    )
    resources = run.resources
    search = Search(histories.reader, query, shard_of, resources.threads, resources.budget.limit)
    found = shuffled(histories.frame, search.deal, shards).mapInArrow(
        search.shard, ", ".join(schema[:-1])
    )
    return found.withColumn("support", found["count"] / total)


@dataclass(frozen=True)
class Search:
    """The executors' side."""

    reader: SequenceReader
    query: PatternQuery
    shard_of: ItemCodes
    threads: int
    max_memory: int

    def deal(self, batches: Batches) -> Iterator[tuple[int, object]]:
        names = self.query.data.names
        for chunk in self.reader.chunks(batches):
            rows, _ = recode_rows(*chunk.events.rows, recode(chunk.names, names), len(names))
            data = Sequences(Transactions(rows, names), chunk.offsets, chunk.times)
            for shard, part in enumerate(self._parts(data, self.shard_of)):
                if len(part):
                    yield shard, _packed(part)

    def shard(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        whole = self.query.data
        with closing(Spool(None)) as spool:
            places, counts, items = [], np.zeros_like(whole.counts), np.empty(0, np.int64)
            for shard, packed in received(batches):
                items = np.flatnonzero(self.shard_of == shard)
                places.append(spool.put(packed))
                counts += _unpacked(packed, whole.names).counts
            check_unchanged(counts[items], whole.counts[items])

            def stored() -> Iterator[Sequences]:
                return (_unpacked(spool.get(place), whole.names) for place in places)

            for batch in batches_of(self._patterns(items, stored) if places else ()):
                yield batch.drop_columns("support")  # It is a share of the shard.

    def _patterns(
        self, items: RowIds, stored: Callable[[], Iterator[Sequences]]
    ) -> Iterator[SequencePatterns]:
        """Those that start with these items. If their sequences do not fit, half goes first."""
        group_of = np.full(len(self.shard_of), -1, np.int32)
        group_of[items] = 0
        if data := self._loaded(next(self._parts(chunk, group_of)) for chunk in stored()):
            resources = Resources(self.threads, Budget(self.max_memory))
            yield from replace(self.query, data=data).starting_with(group_of == 0, resources)
        elif len(items) > 1:
            for half in np.array_split(items, 2):
                yield from self._patterns(half, stored)
        else:
            raise InputError(
                f"The sequences that hold {self.query.data.names[items[0]].as_py()!r} do not fit "
                f"in one task. Raise {option('max_memory')}, or {option('exclude')} that item."
            )

    def _loaded(self, parts: Iterator[Sequences]) -> Sequences | None:
        """The parts as one, if there is room."""
        held, room = [], room_in(self.max_memory)
        for part in parts:
            held.append(part)
            if (room := room - cells_of(part.events)) < 0:
                return None
        return _joined(held)

    def _parts(self, data: Sequences, group_of: ItemCodes) -> Iterator[Sequences]:
        """For each group of items, as much of the sequences that hold one as its patterns need."""
        rows, groups = data.events.rows, int(group_of.max()) + 1
        lists = tid_lists(recode_rows(*rows, group_of, groups)[0], groups)
        sequence_of = np.arange(len(data)).repeat(np.diff(data.offsets))
        for events in np.split(lists.items.astype(np.int64), lists.offsets[1:-1]):
            is_first = np.diff(sequence_of[events], prepend=-1) > 0
            holders = sequence_of[events[is_first]]
            # What comes before a pattern matters only to whether it is closed or maximal.
            starts = events[is_first] if self.query.kind == "frequent" else data.offsets[holders]
            offsets = offsets_of(data.offsets[holders + 1] - starts)
            kept = entries_of(starts, offsets)
            times = None if data.times is None or self.query.gaps.are_free else data.times[kept]
            yield Sequences(Transactions(take_rows(rows, kept), data.names), offsets, times)


def _joined(parts: Sequence[Sequences]) -> Sequences:
    times = [part.times for part in parts if part.times is not None]
    return Sequences(
        stacked([part.events for part in parts]),
        offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        np.concatenate(times) if times else None,
    )


def _packed(data: Sequences) -> tuple[Any, ...]:
    return pack(data.events), np.diff(data.offsets).astype(np.int32), data.times


def _unpacked(packed: tuple[Any, ...], names: pa.Array) -> Sequences:
    events, sizes, times = packed
    return Sequences(unpack(events, names), offsets_of(sizes), times)
