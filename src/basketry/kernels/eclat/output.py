"""What a search writes: paths to the families that it found, or their counts by length."""

from typing import Any

from basketry.common.limits import NEVER
from basketry.kernels.arrays import Counts, Records
from basketry.kernels.eclat.state import (
    CONSEQUENT,
    COUNTED_LENGTHS,
    IMPLIED_CONSEQUENT,
    OPTIONAL,
    Consequents,
    Search,
)
from basketry.kernels.jit.compiling import inlined, step


@inlined
def fill_entry(entry: Any, role: int, item: int, count: int, depth: int) -> None:
    entry.count, entry.item, entry.depth = count, item, depth
    entry.role, entry.reported = role, False


@inlined
def add_reported(
    entries: Records, state: Any, role: int, item: int, count: int, depth: int
) -> None:
    fill_entry(entries[state.filled], role, item, count, depth)
    entries[state.filled].reported = True
    state.filled += 1


@inlined
def write_path(path: Records, node: Any, entries: Records, state: Any) -> None:
    """Write the part of the node's path that the output lacks."""
    for position in range(state.written, node.path_end):
        entries[state.filled] = path[position]
        state.filled += 1
    state.written = node.path_end


@inlined
def _is_wanted(
    query: Any, node: Any, consequents: Consequents, consequent: int, count: int
) -> bool:
    """Whether a rule meets the thresholds, each compared with one quotient of integers."""
    if count < consequents.floors[consequent] or count / node.count < query.min_confidence:
        return False
    observed, expected = (
        float(count) * query.total,
        float(node.count) * consequents.counts[consequent],
    )
    leverage = (observed - expected) / (float(query.total) * query.total)
    return observed / expected >= query.min_lift and leverage >= query.min_leverage  # type: ignore[no-any-return]


@inlined
def write_rules(search: Search, node: Any, depth: int) -> None:
    """Write each consequent that makes wanted rules of the node's sets."""
    query, state = search.query[0], search.state[0]
    for position in range(node.first, node.first + node.columns):
        column = search.columns[position]
        if _is_wanted(query, node, search.consequents, column.item, column.count):
            write_path(search.path, node, search.entries, state)
            add_reported(search.entries, state, CONSEQUENT, column.item, column.count, depth)
    for position in range(node.path_end if node.implied else 0):
        item = search.path[position].item
        is_optional = search.path[position].role == OPTIONAL
        if is_optional and _is_wanted(query, node, search.consequents, item, node.count):
            write_path(search.path, node, search.entries, state)
            add_reported(search.entries, state, IMPLIED_CONSEQUENT, item, node.count, depth)


@step
def add_by_length(
    by_length: Counts, level: int, sets: int, length: int, optional: int, limit: int
) -> bool:
    """Count `sets` sets of one length with all their extensions by optional items.

    Return whether the numbers still fit in 64 bits.
    """
    for extra in range(min(optional, limit - length) + 1):
        cell = level * COUNTED_LENGTHS + length + extra
        if length + extra >= COUNTED_LENGTHS or by_length[cell] >= NEVER - sets:
            return False
        by_length[cell] += sets
        if extra < optional and length + extra < limit:
            if float(sets) * (optional - extra) >= NEVER:
                return False
            sets = sets * (optional - extra) // (extra + 1)
    return True
