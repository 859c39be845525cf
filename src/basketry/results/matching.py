"""Which transactions each rule or itemset applies to."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import TooManyResults, option
from basketry.common.memory import Budget
from basketry.common.threads import spans
from basketry.kernels.arrays import Rows
from basketry.kernels.matching import Found, Sought, list_matches
from basketry.results.listings import Matches
from basketry.results.recounting import Recounter, read_related
from basketry.transactions.arrow import from_numpy
from basketry.transactions.rows import offsets_of, rows_of_matrix
from basketry.transactions.set_tree import SetTree
from basketry.transactions.vocabulary import recode

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns


def matches(patterns: "Patterns", data: Any, max_memory: int | str | None) -> Matches:
    other, names = read_related(data, patterns.origin), patterns.origin.names
    sets, *consequents = patterns.sides
    sizes = Recounter(replace(other, weights=None), names).count(sets)
    total, ids = int(sizes.sum()), other.id_column()
    if total * (17 + ids.nbytes / max(len(ids), 1)) > Budget(max_memory).limit:
        raise TooManyResults(
            f"The {total:,} matches would not fit in {option('max_memory')}. "
            f"Take fewer {patterns.noun[1]} first, with filter() or head()."
        )
    tree = SetTree(sets, len(names))
    nothing = rows_of_matrix(np.empty((len(patterns), 0), np.int32))
    sought = Sought(tree.tree, tree.file_under(tree.ends), (*consequents, nothing)[0])
    code_of = recode(other.names, names)
    code_of[code_of < 0] = tree.items
    baskets, walk = Rows(other.rows.offsets, code_of[other.rows.items]), tree.new_walk()
    found = Found(offsets_of(sizes), np.empty(total, np.int64), np.empty(total, bool))
    for start, stop in spans(len(other), 1 << 10):
        list_matches(sought, baskets, start, stop, walk, found)
    columns = {
        "row": from_numpy(np.arange(len(patterns)).repeat(sizes)),
        "transaction": ids.take(from_numpy(found.transactions)),
    }
    if consequents:
        columns["has_consequent"] = from_numpy(found.has_consequent)
    return Matches(patterns.origin.applied_to(other), pa.table(columns))
