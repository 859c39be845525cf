"""Which transactions each rule or itemset applies to."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import TooManyResults, option
from basketry.common.memory import Budget
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.index.set_tree import SetTree
from basketry.data.rows import offsets_of, rows_of_matrix
from basketry.data.vocabulary import recode
from basketry.judging.recount import Recounter, read_related
from basketry.kernels.arrays import Rows
from basketry.kernels.indexes.basket_blocks import block_for
from basketry.kernels.rules.matches import Found, Sought, list_matches
from basketry.patterns.tables import PatternTable
from basketry.results.listings import Matches


def matches(patterns: PatternTable, data: Any, max_memory: int | str | None) -> Matches:
    other = read_related(data, patterns.origin)
    search = _Search(patterns, other.names, Room(patterns, max_memory))
    parts = list(map(search.within, other.with_ids()))
    table = pa.concat_tables(parts).sort_by("row") if parts[1:] else parts[0]
    return Matches(patterns.origin.applied_to(other), table)


class Room:
    """Refuses matches that would not fit, before they are listed."""

    def __init__(self, patterns: PatternTable, max_memory: int | str | None) -> None:
        self._noun, self._total = patterns.noun[1], 0
        self._bytes_left = float(Budget(max_memory).limit)

    def take(self, matches: int, ids: pa.Array, working_bytes: int = 0) -> None:
        self._total += matches
        self._bytes_left -= matches * (17 + working_bytes + ids.nbytes / max(len(ids), 1))
        if self._bytes_left < 0:
            raise TooManyResults(
                f"{self._total:,} matches would not fit in {option('max_memory')}. "
                f"Take fewer {self._noun} first, with filter() or head()."
            )


class _Search:
    def __init__(self, patterns: PatternTable, names: pa.Array, room: Room) -> None:
        self._patterns, self._room = patterns, room
        sets, *consequents = patterns.sides
        self._tree = tree = SetTree(sets, len(patterns.origin.names))
        nothing = rows_of_matrix(np.empty((len(patterns), 0), np.int32))
        self._sought = Sought(tree.tree, tree.file_under(tree.ends), (*consequents, nothing)[0])
        self._code_of = recode(names, patterns.origin.names)
        self._code_of[self._code_of < 0] = tree.items

    def within(self, data: Transactions) -> pa.Table:
        patterns, ids = self._patterns, data.id_column()
        sets, *consequents = patterns.sides
        sizes = Recounter.by_name(replace(data, weights=None), patterns.origin.names).count(sets)
        self._room.take(total := int(sizes.sum()), ids)
        baskets = Rows(data.rows.offsets, self._code_of.take(data.rows.items))
        block = block_for(self._tree.new_walk())
        found = Found(offsets_of(sizes), np.empty(total, np.int64), np.empty(total, bool))
        for start, stop in self._tree.spans(len(data), 1 << 27):
            list_matches(self._sought, baskets, start, stop, block, found)
        columns = {
            "row": from_numpy(np.arange(len(patterns)).repeat(sizes)),
            "transaction": ids.take(from_numpy(found.transactions)),
        }
        if consequents:
            columns["has_consequent"] = from_numpy(found.has_consequent)
        return pa.table(columns)
