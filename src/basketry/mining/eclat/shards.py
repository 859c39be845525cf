"""The pieces that a search falls into, on disk and on Spark: its root, and groups of its items."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from basketry.common.limits import NEVER
from basketry.data import Transactions
from basketry.data.disk.chunk_store import CELLS_PER_ROW
from basketry.data.rows import offsets_of
from basketry.data.selection import holding, sorted_rows, without_empty
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Rows
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL, RULES
from basketry.mining.eclat.plan import Plan, Shard


@dataclass(frozen=True, eq=False)
class Ranked:
    """A search under codes that follow its order, so that a group of items is a range of codes.

    Required items come first, then the candidates, then the items that are only watched.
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
        own[required] = 0
        is_candidate = (own >= plan.bound) & (True if plan.allowed is None else plan.allowed)
        is_watched = (own >= plan.floor) & ~is_candidate & needs_whole_rows(plan)
        if plan.consequent_floors is not None:
            is_watched &= plan.consequent_floors < NEVER
        candidates, watched = (scope.ranking[f[scope.ranking]] for f in (is_candidate, is_watched))
        order = np.concatenate([np.array(required, int), candidates, watched])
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

    def shard(self, group: range, rows: Transactions) -> Plan:
        codes = self.plan.scope.codes
        return replace(self.plan, shard=Shard((codes >= group.start) & (codes < group.stop), rows))

    def below(self, code: int) -> Plan:
        """A search for just the shard of one candidate."""
        plan, codes = self.plan, self.plan.scope.codes
        item = int(np.flatnonzero(codes == code)[0])
        return replace(plan, required=(*plan.required, item), allowed=codes < code)


def needs_whole_rows(plan: Plan) -> bool:
    return plan.target in (CLOSED, MAXIMAL, RULES)


def row_sizes(shares: Floats, is_whole: bool) -> Floats:
    """The cells in a row of each item's shard, from the items' supports, if they were unrelated."""
    others: Floats = np.full(len(shares), shares.sum()) if is_whole else shares.cumsum()
    return CELLS_PER_ROW + 1 + others


def root_of(plan: Plan, counts: Counts) -> Iterator[Plan]:
    """A search for what no shard reports: the set of only the required items, or its rules.

    That depends on nothing but `counts`, those of the items in the rows that hold the required
    ones. So a few made-up rows with the same counts stand in for the real ones.
    """
    scope, total = plan.scope, plan.scope.data.total
    holders = int(counts[scope.codes[plan.required[0]]]) if plan.required else total
    if plan.min_length <= len(plan.required) <= plan.max_length and holders >= plan.bound:
        own = counts[scope.codes]
        rows = _rows_with(own if needs_whole_rows(plan) else own * (own == holders), holders, total)
        scope = replace(scope, data=rows, codes=np.arange(len(own), dtype=np.int32))
        yield replace(plan, scope=scope, allowed=np.zeros(len(own), bool))


def _rows_with(counts: Counts, holders: int, total: int) -> Transactions:
    """Wind the items, each as long as its count, around a circle of `holders` transactions.

    Those between two neighbouring ends are equal, and become one row. The others stay empty.
    """
    ends = offsets_of(counts)
    starts = np.union1d(ends % holders, [holders, total])
    places = starts[:-1, None] + np.arange(0, ends[-1], holders)
    is_held = (places < ends[-1]) & (starts[:-1, None] < holders)
    items = np.searchsorted(ends, places[is_held], side="right").astype(np.int32) - 1
    rows = Rows(offsets_of(is_held.sum(axis=1)), items)
    return Transactions(rows, pa.nulls(len(counts)), np.diff(starts))
