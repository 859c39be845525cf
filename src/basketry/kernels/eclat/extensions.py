"""Sort a child's columns into perfect extensions, candidates and watched items."""

from typing import Any

from basketry.common.limits import NEVER
from basketry.kernels.arrays import Records
from basketry.kernels.bitmaps import BLOCK_WORDS
from basketry.kernels.eclat.output import fill_entry
from basketry.kernels.eclat.state import FIXED, OPTIONAL, ROOT, Search
from basketry.kernels.eclat.targets import CLOSED, GENERATORS, MAXIMAL, RULES
from basketry.kernels.jit.bits import popcount
from basketry.kernels.jit.compiling import inlined
from basketry.kernels.jit.vectors import at_least, fill, load


@inlined
def is_watching(query: Any) -> bool:
    """Whether candidates that a branch leaves behind still matter to its child."""
    return bool(query.kind >= CLOSED)


@inlined
def offer(search: Search, end: int, column: Any, count: Any, depth: int) -> int:
    """Append a column, and keep it if it is frequent enough, without a branch."""
    query, added = search.query[0], search.columns[end]
    # If the branch loses the column no rows, the column implies it: no generator holds both.
    implies_branch = (query.kind == GENERATORS) & (depth > query.in_shard) & (count == column.count)
    added.item, added.slot, added.count = column.item, column.slot, count
    return end + ((count >= query.floor) & ~implies_branch)  # type: ignore[no-any-return]


@inlined
def settle_candidates(search: Search, node: Any, depth: int) -> None:
    """Move perfect extensions to the path, and columns that are no use as branches to the back."""
    query, columns = search.query[0], search.columns
    candidates_end = kept = node.first
    for position in range(node.first, node.first + node.columns):
        item, slot, count = columns[position].item, columns[position].slot, columns[position].count
        # A generators_only set holds no item that the others imply. The root's are left to be judged later.
        is_perfect = count == node.count and not (
            depth == ROOT and (query.generators_only or query.in_shard)
        )
        if is_perfect and not query.generators_only:
            _extend_perfectly(search, node, item, depth)
        elif count >= query.bound and not is_perfect:
            columns[kept] = columns[candidates_end]
            _fill_column(columns[candidates_end], item, slot, count)
            candidates_end, kept = candidates_end + 1, kept + 1
        elif is_watching(query):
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
    kind = search.query[0].kind
    is_fixed = CLOSED <= kind <= MAXIMAL
    fill_entry(search.path[node.path_end], FIXED if is_fixed else OPTIONAL, item, node.count, depth)
    node.path_end += 1
    node.length += is_fixed
    node.optional += not is_fixed
    node.implied += kind == RULES and search.heads.floors[item] < NEVER


@inlined
def may_be_closed(columns: Records, node: Any) -> bool:
    """If a watched item is in all rows, every set below could hold it at no loss, but none does."""
    most = 0
    for position in range(node.first + node.candidates, node.first + node.columns):
        most = max(most, columns[position].count)
    return bool(most < node.count)


@inlined
def settle_heads(search: Search, node: Any) -> bool:
    """Stop watching items that can be no head below the node. Return whether any item can be."""
    columns, kept, heads = search.columns, node.first, node.implied
    for position in range(node.first, node.first + node.columns):
        is_head = columns[position].count >= search.heads.floors[columns[position].item]
        columns[kept] = columns[position]
        kept += is_head | (position < node.first + node.candidates)
        heads += is_head
    node.columns = kept - node.first
    return bool(heads)
