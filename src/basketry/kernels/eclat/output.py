"""What a search writes: paths to the families that it found, or their counts by length."""

from typing import Any

from basketry.common.limits import NEVER
from basketry.kernels.eclat import state as s
from basketry.kernels.eclat.hierarchy import may_conclude
from basketry.kernels.eclat.state import Search
from basketry.kernels.jit.compiling import inlined


@inlined
def fill_entry(entry: Any, role: int, item: int, count: int, depth: int) -> None:
    entry.count, entry.item, entry.depth = count, item, depth
    entry.role, entry.reported = role, False


@inlined
def add_reported(search: Search, role: int, item: int, count: int, depth: int) -> None:
    entries, state = search.entries, search.state[0]
    fill_entry(entries[state.filled], role, item, count, depth)
    entries[state.filled].reported = True
    state.filled += 1


@inlined
def write_path(search: Search, node: Any) -> None:
    """Write the part of the node's path that the output lacks."""
    state = search.state[0]
    for position in range(state.written, node.path_end):
        search.entries[state.filled] = search.path[position]
        state.filled += 1
    state.written = node.path_end


@inlined
def _is_wanted(search: Search, node: Any, consequent: int, count: int) -> bool:
    """Whether a rule meets the thresholds, each compared with one quotient of integers."""
    query, (counts, floors) = search.query[0], search.consequents
    if count < floors[consequent] or count / node.count < query.min_confidence:
        return False
    observed, expected = float(count) * query.total, float(node.count) * counts[consequent]
    leverage = (observed - expected) / (float(query.total) * query.total)
    is_strong = observed / expected >= query.min_lift and leverage >= query.min_leverage
    return bool(is_strong and may_conclude(search, node, consequent))


@inlined
def write_rules(search: Search, node: Any, depth: int) -> None:
    """Write each consequent that makes wanted rules of the node's sets."""
    for position in range(node.first, node.first + node.columns):
        column = search.columns[position]
        if _is_wanted(search, node, column.item, column.count):
            write_path(search, node)
            add_reported(search, s.CONSEQUENT, column.item, column.count, depth)
    for position in range(node.path_end if node.implied else 0):
        item = search.path[position].item
        is_optional = search.path[position].role == s.OPTIONAL
        if is_optional and _is_wanted(search, node, item, node.count):
            write_path(search, node)
            add_reported(search, s.IMPLIED_CONSEQUENT, item, node.count, depth)


@inlined
def count_family(search: Search, level: int, node: Any, length: int, sets: int) -> bool:
    """Count `sets` sets of one length, each with any of the node's optional items.

    Return whether the numbers still fit in 64 bits.
    """
    by_length, optional, limit = search.by_length, node.optional, search.query[0].max_length
    for extra in range(min(optional, limit - length) + 1):
        cell = level * s.COUNTED_LENGTHS + length + extra
        if length + extra >= s.COUNTED_LENGTHS or by_length[cell] >= NEVER - sets:
            return False
        by_length[cell] += sets
        if extra < optional and length + extra < limit:
            if float(sets) * (optional - extra) >= NEVER:
                return False
            sets = sets * (optional - extra) // (extra + 1)
    return True
