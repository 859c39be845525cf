"""The pieces that a search falls into, on disk and on Spark: its root, and groups of its items."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from basketry.common.limits import NEVER
from basketry.common.spool import Spool
from basketry.data import Transactions
from basketry.data.disk.chunk_store import ChunkStore, cells_of, in_lots, stacked
from basketry.data.disk.partition import Partitioner
from basketry.data.equal_rows import merge_equal
from basketry.data.rows import offsets_of
from basketry.data.selection import holding, sorted_rows, without_empty
from basketry.kernels.arrays import Counts, ItemCodes, Rows
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL, RULES
from basketry.mining.eclat.plan import Plan, Shard
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.sharding import Sharding


@dataclass(frozen=True, eq=False)
class Ranked:
    """A search under codes that follow its order, so that a group of items is a range of codes.

    Required items come first, then the candidates, then the items that are only counted.
    """

    plan: Plan
    candidates: range
    names: pa.Array
    """Placeholders, one for each code. The last is for the items that cannot matter."""
    _code_of: ItemCodes
    _required: ItemCodes

    @classmethod
    def of(cls, plan: Plan, counts: Counts) -> Self:
        """`counts` are those in the rows to be searched, by the codes that those rows have now."""
        scope, required = plan.scope, list(plan.required)
        own = counts[scope.codes]
        own[plan.settled] = 0
        is_candidate = (own >= plan.bound) & (True if plan.allowed is None else plan.allowed)
        is_excluded = (own >= plan.floor) & ~is_candidate & needs_whole_rows(plan)
        if plan.consequent_floors is not None:
            is_excluded &= plan.consequent_floors < NEVER
        candidates, excluded = (
            scope.ranking[f[scope.ranking]] for f in (is_candidate, is_excluded)
        )
        order = np.concatenate([np.array(required, int), candidates, excluded])
        codes, code_of = np.full(len(own), len(order), np.int32), np.full(len(counts), -1, np.int32)
        codes[order] = code_of[scope.codes[order]] = np.arange(len(order))
        return cls(
            replace(plan, scope=replace(scope, codes=codes), allowed=is_candidate),
            range(len(required), len(required) + len(candidates)),
            pa.nulls(len(order) + 1),
            code_of,
            scope.codes[required],
        )

    def rows_of(self, chunk: Transactions) -> Transactions:
        """The rows that take part, under these codes and ascending."""
        chunk = holding(chunk, self._required, every=True)
        rows = sorted_rows(chunk.rows, self._code_of)
        return without_empty(Transactions(rows, self.names, chunk.weights))


@dataclass(frozen=True)
class EclatSharding(Sharding[Plan]):
    ranked: Ranked

    @classmethod
    def of(cls, ranked: Ranked, room: int, resources: Resources, in_waves: bool = False) -> Self:
        return cls(room, resources, Partitioner(needs_whole_rows(ranked.plan)), in_waves, ranked)

    def is_promising(self, group: range, store: ChunkStore) -> bool:
        return bool(store.counts[group.start : group.stop].max() >= self.ranked.plan.bound)

    def shard(self, group: range, rows: Transactions) -> Plan:
        plan, codes = self.ranked.plan, self.ranked.plan.scope.codes
        return replace(plan, shard=Shard((codes >= group.start) & (codes < group.stop), rows))

    def below(self, code: int, store: ChunkStore) -> Iterator[Plan]:
        """Search for just the shard of one candidate, by requiring it."""
        plan, codes = self.ranked.plan, self.ranked.plan.scope.codes
        item = int(np.flatnonzero(codes == code)[0])
        plan = replace(plan, required=(*plan.required, item), allowed=codes < code)
        return shards_of(plan, store, self.room, self.resources, self.in_waves)

    def load(self, store: ChunkStore) -> Transactions | None:
        """The rows may fit once equal ones are merged."""
        if store.cells <= self.room:
            return super().load(store)
        held: list[Transactions] = []
        for lot in in_lots(self.resources.timed(store.chunks()), self.room // 4):
            held = [merge_equal(stacked([*held, merge_equal(stacked(lot))]))]
            if len(held[0]) > 1 and cells_of(held[0]) > self.room // 2:
                return None
        return held[0]


def shards_of(
    plan: Plan, data: ChunkStore, room: int, resources: Resources, in_waves: bool
) -> Iterator[Plan]:
    """Searches that add up to this one. Finish each before taking the next."""
    ranked = Ranked.of(plan, data.counts)
    with closing(Spool(data.spool.folder)) as spool:
        store = ChunkStore(spool, ranked.names)
        for chunk in resources.timed(data.chunks()):
            store.add(ranked.rows_of(chunk))
        yield from root_of(ranked.plan, store.counts)
        if len(plan.required) < plan.max_length:
            sharding = EclatSharding.of(ranked, room, resources, in_waves)
            yield from sharding.shards(ranked.candidates, store)


def needs_whole_rows(plan: Plan) -> bool:
    return plan.target in (CLOSED, MAXIMAL, RULES)


def root_of(plan: Plan, counts: Counts) -> Iterator[Plan]:
    """A search for what no shard reports: the set of only the required items, or its rules.

    That depends on nothing but `counts`, those of the items in the rows that hold the required
    ones. So a few made-up rows with the same counts stand in for the real ones.
    """
    scope, total = plan.scope, plan.scope.data.total
    rows_held = int(counts[scope.codes[plan.required[0]]]) if plan.required else total
    if plan.min_length <= len(plan.required) <= plan.max_length and rows_held >= plan.bound:
        own = counts[scope.codes]
        rows = _rows_with(
            own if needs_whole_rows(plan) else own * (own == rows_held), rows_held, total
        )
        scope = replace(scope, data=rows, codes=np.arange(len(own), dtype=np.int32))
        yield replace(plan, scope=scope, allowed=np.zeros(len(own), bool))


def _rows_with(counts: Counts, rows_held: int, total: int) -> Transactions:
    """Wind the items, each as long as its count, around a circle of `rows_held` transactions.

    Those between two neighbouring ends are equal, and become one row. The others stay empty.
    """
    ends = offsets_of(counts)
    starts = np.union1d(ends % rows_held, [rows_held, total])
    places = starts[:-1, None] + np.arange(0, ends[-1], rows_held)
    is_held = (places < ends[-1]) & (starts[:-1, None] < rows_held)
    items = np.searchsorted(ends, places[is_held], side="right").astype(np.int32) - 1
    rows = Rows(offsets_of(is_held.sum(axis=1)), items)
    return Transactions(rows, pa.nulls(len(counts)), np.diff(starts))
