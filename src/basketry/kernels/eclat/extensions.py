"""Classify a child's columns as perfect extensions, candidates and excluded items."""

from typing import Any

from basketry.common.limits import NEVER
from basketry.kernels.arrays import Records
from basketry.kernels.bitmaps import BLOCK_WORDS
from basketry.kernels.eclat.hierarchy import is_independent
from basketry.kernels.eclat.output import fill_entry
from basketry.kernels.eclat.state import FIXED, OPTIONAL, ROOT, Search
from basketry.kernels.eclat.targets import RULES
from basketry.kernels.jit.bits import popcount
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import at_least, fill, load


@inlined
def _implies_branch(query: Any, depth: int, column: Any, count: Any) -> Any:
    """If all of a column's rows hold the branch too, no generator holds both."""
    return (depth >= query.prunes_generators_at) & (count == column.count)


@inlined
def add_if_frequent(search: Search, end: int, column: Any, count: Any, depth: int) -> int:
    """Give a child the column of its parent at `depth`, with its count in the child's rows.

    Return the new end of the child's columns, which moves by arithmetic to spare a jump.
    """
    query = search.query[0]
    is_kept = (count >= query.floor) & ~_implies_branch(query, depth, column, count)
    _fill_column(search.columns[end], column.item, column.slot, count)
    return end + is_kept  # type: ignore[no-any-return]


@inlined
def classify_candidates(search: Search, node: Any, depth: int) -> None:
    """Move perfect extensions to the path, and columns that are no use as branches to the back."""
    query, columns = search.query[0], search.columns
    candidates_end = kept = node.first
    for position in range(node.first, node.first + node.columns):
        item, slot, count = columns[position].item, columns[position].slot, columns[position].count
        is_perfect = count == node.count and not (depth == ROOT and query.keeps_root)
        if is_perfect and query.has_hierarchy and not query.generators_only:
            is_perfect = is_independent(search, depth, item)
        if is_perfect and not query.generators_only:
            _extend_perfectly(search, node, item, depth)
        elif count >= query.bound and not is_perfect:
            columns[kept] = columns[candidates_end]
            _fill_column(columns[candidates_end], item, slot, count)
            candidates_end, kept = candidates_end + 1, kept + 1
        elif query.counts_excluded:
            _fill_column(columns[kept], item, slot, count)
            kept += 1
    node.candidates, node.columns = candidates_end - node.first, kept - node.first


@inlined
def sort_candidates(search: Search, node: Any) -> None:
    """Most frequent first: the rarest branch then has the most candidates.

    A candidate's place is the number of greater keys, which vectors count without a branch. That
    is far less work than counting the pairs of candidates will be.
    """
    keys, size, scale = search.wide_tally, node.candidates, 2.0**38 / node.count
    columns, copies = search.columns[node.first :], search.columns[node.first + node.columns :]
    for position in range(size):
        keys[position] = int(columns[position].count * scale) << 24 | size - position
        copies[position] = columns[position]
    for position in range(size):
        place = -1
        for start in range(0, size, BLOCK_WORDS):
            place += popcount(at_least(load(keys, start), keys[position]))
        columns[place] = copies[position]
    fill(keys[:size], 0)


@inlined
def _fill_column(column: Any, item: int, slot: int, count: int) -> None:
    column.item, column.slot, column.count = item, slot, count


@inlined
def _extend_perfectly(search: Search, node: Any, item: int, depth: int) -> None:
    query = search.query[0]
    is_fixed = query.takes_closure
    fill_entry(search.path[node.path_end], FIXED if is_fixed else OPTIONAL, item, node.count, depth)
    node.path_end += 1
    node.length += is_fixed
    node.optional += not is_fixed
    node.implied += query.target == RULES and search.consequents.floors[item] < NEVER


@inlined
def may_be_closed(columns: Records, node: Any) -> bool:
    """LCM's prefix-preserving test, which prunes the search for closed and for maximal sets.

    If an excluded item is in all rows, every set below could hold it at no loss, but none does.
    """
    most = 0
    for position in range(node.first + node.candidates, node.first + node.columns):
        most = max(most, columns[position].count)
    return bool(most < node.count)


@inlined
def prune_consequents(search: Search, node: Any) -> bool:
    """Drop excluded items that can be no consequent below the node. Say whether any item can."""
    columns, kept, consequents = search.columns, node.first, node.implied
    for position in range(node.first, node.first + node.columns):
        is_consequent = columns[position].count >= search.consequents.floors[columns[position].item]
        columns[kept] = columns[position]
        kept += is_consequent | (position < node.first + node.candidates)
        consequents += is_consequent
    node.columns = kept - node.first
    return bool(consequents)
