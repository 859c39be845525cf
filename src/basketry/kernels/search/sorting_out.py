"""Sort a child's counted columns into perfect extensions, candidates and watched items.

This is where the kinds of search differ.
"""

from typing import Any

from basketry.kernels.compiling import inlined
from basketry.kernels.search.report import fill_entry
from basketry.kernels.search.state import (
    CLOSED,
    FIXED,
    MAXIMAL,
    NEVER,
    OPTIONAL,
    RULES,
    Search,
)


@inlined
def sort_out(search: Search, depth: int, met: int) -> bool:
    """Fill in the child's columns and path. Return whether its subtree can hold a result."""
    query, scratch = search.query[0], search.scratch
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    left = 0
    for index in range(met):
        position = scratch.met[index]
        column, count = search.columns[parent.first + position], scratch.tally[position]
        # In a lean set, neither the new item nor the branch may be implied by the other items.
        is_implied = query.lean and depth > 0 and count == min(child.count, column.count)
        if position < child.branch and count >= query.bound and not is_implied:
            scratch.tally[position] = 0
            if count == child.count and not query.lean:
                _extend_perfectly(search, child, column.item, depth + 1)
            else:
                _add_column(search, child, column, count)
        elif query.kind >= CLOSED and count >= query.floor and position != child.branch:
            scratch.met[left] = position
            left += 1
        else:
            scratch.tally[position] = 0
    child.candidates = child.columns
    is_viable = True
    for index in range(left):
        position = scratch.met[index]
        column, count = search.columns[parent.first + position], scratch.tally[position]
        scratch.tally[position] = 0
        if query.kind != RULES:
            # Every set below lacks this item, yet could hold it at no loss: none is closed.
            is_viable &= count < child.count
            _add_column(search, child, column, count)
        elif count >= search.heads.floors[column.item]:
            _add_column(search, child, column, count)
    return is_viable and (query.kind != RULES or _has_head(search, child))


@inlined
def _extend_perfectly(search: Search, node: Any, item: int, depth: int) -> None:
    kind = search.query[0].kind
    is_fixed = kind == CLOSED or kind == MAXIMAL
    fill_entry(search.path[node.path_end], FIXED if is_fixed else OPTIONAL, item, node.count, depth)
    node.path_end += 1
    node.length += is_fixed
    node.optional += not is_fixed
    node.implied += kind == RULES and search.heads.floors[item] < NEVER


@inlined
def _add_column(search: Search, node: Any, column: Any, count: int) -> None:
    added = search.columns[node.first + node.columns]
    added.item, added.slot, added.count = column.item, column.slot, count
    node.columns += 1


@inlined
def _has_head(search: Search, node: Any) -> bool:
    for position in range(node.first, node.first + node.columns):
        if search.columns[position].count >= search.heads.floors[search.columns[position].item]:
            return True
    return node.implied > 0  # type: ignore[no-any-return]
