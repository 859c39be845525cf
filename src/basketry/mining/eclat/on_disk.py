"""A search over transactions on disk, cut into searches whose rows fit in memory."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from basketry.common.files import FilePath
from basketry.common.progress import ProgressBar
from basketry.common.spool import Spool
from basketry.common.threads import run_all
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore, cells_of, in_lots, stacked
from basketry.data.disk.partition import Partition
from basketry.data.equal_rows import merge_equal
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.shards import Ranked, needs_whole_rows, root_of, row_sizes
from basketry.mining.framework.resources import Resources

_FILLING = 0.8
"""Sizes are estimates, and a shard that comes out too large has to be dealt again."""
_WORTH_COLLECTING = 1 << 20


@dataclass(frozen=True)
class Partitioner:
    room: int
    """The most cells in one search."""
    folder: FilePath | None
    resources: Resources
    in_waves: bool = False
    """Partition a few groups at a time, as a rising cutoff may rule out the later ones."""

    def cut(self, plan: Plan, data: ChunkStore) -> Iterator[Plan]:
        """Searches that add up to this one. Finish each before taking the next."""
        ranked = Ranked.of(plan, data.counts)
        with closing(Spool(self.folder)) as spool:
            store = ChunkStore(spool, ranked.names)
            for chunk in timed(data.chunks(), self.resources):
                store.add(ranked.rows_of(chunk))
            yield from root_of(ranked.plan, store.counts)
            if len(plan.required) < plan.max_length:
                yield from self.shards(ranked, ranked.candidates, store)

    def shards(self, ranked: Ranked, group: range, store: ChunkStore) -> Iterator[Plan]:
        """Searches that add up to the shard of a group, whose rows are in `store`."""
        if not (group and store.total >= ranked.plan.bound):
            return
        if (rows := self._load(store)) is not None:
            yield ranked.shard(group, rows)
            if cells_of(rows) > _WORTH_COLLECTING:
                gc.collect()  # A finished search may hold its arrays in a cycle.
        elif len(group) == 1:
            yield from self.cut(ranked.below(group.start), store)
        else:
            yield from self._divide(ranked, group, store)

    def _load(self, store: ChunkStore) -> Transactions | None:
        """The rows, if they fit as they are or once equal ones are merged."""
        if store.cells <= self.room:
            return stacked(list(store.chunks()))
        held: list[Transactions] = []
        for lot in in_lots(timed(store.chunks(), self.resources), self.room // 4):
            held = [merge_equal(stacked([*held, merge_equal(stacked(lot))]))]
            if len(held[0]) > 1 and cells_of(held[0]) > self.room // 2:
                return None
        return held[0]

    def _divide(self, ranked: Ranked, group: range, store: ChunkStore) -> Iterator[Plan]:
        is_whole = needs_whole_rows(ranked.plan)
        bounds = bounds_for(store, group, is_whole, self.room)
        done, groups = 0, len(bounds) - 1
        with ProgressBar("Searching shards", self.resources.progress) as bar:
            while (
                done < groups and store.counts[bounds[done] : group.stop].max() >= ranked.plan.bound
            ):
                wave = bounds[done : 4 * done + 2] if self.in_waves else bounds
                with closing(Spool(self.folder)) as spool:
                    hands = partitioned(store, wave, is_whole, spool, self.room, self.resources)
                    for span, hand in zip(pairwise(wave), hands, strict=True):
                        bar.update(done / groups)
                        if store.counts[slice(*span)].max() >= ranked.plan.bound:
                            yield from self.shards(ranked, range(*span), hand)
                        done += 1


def partitioned(
    store: ChunkStore,
    bounds: list[int],
    is_whole: bool,
    spool: Spool,
    room: int,
    resources: Resources,
) -> list[ChunkStore]:
    """A store for each group, from one pass."""
    hands = [ChunkStore(spool, store.names) for _ in bounds[1:]]

    def hand_out(deal: Partition) -> None:
        run_all(
            lambda group: hands[group].add(deal.hand(group)), range(len(hands)), resources.threads
        )

    for lot in in_lots(timed(store.chunks(), resources), room // 4):
        hand_out(Partition(stacked(lot), bounds, is_whole))
    return hands


def timed(chunks: Iterable[Transactions], resources: Resources) -> Iterator[Transactions]:
    for chunk in chunks:
        resources.check_time()
        yield chunk


def bounds_for(store: ChunkStore, group: range, is_whole: bool, room: int) -> list[int]:
    """Where to cut a group, for two or more shards that would fit if items were independent."""
    shares = store.counts / store.total
    widths = row_sizes(shares, is_whole)
    bounds = [group.start]
    while (start := bounds[-1]) < group.stop:
        holders = store.rows * (1 - np.cumprod(1 - shares[start : group.stop]))
        bounds.append(
            start
            + max(int(np.searchsorted(holders * widths[start : group.stop], _FILLING * room)), 1)
        )
    return bounds if len(bounds) > 2 else [group.start, group[len(group) // 2], group.stop]
