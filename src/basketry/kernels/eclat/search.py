"""Eclat's loop. A step that runs out of room changes nothing, and is simply taken again."""

from typing import Any

from basketry.kernels.eclat import extensions, hierarchy, intersection, output, tally
from basketry.kernels.eclat import state as s
from basketry.kernels.eclat.forms.masks import masks_of
from basketry.kernels.eclat.projection import project
from basketry.kernels.eclat.state import Search
from basketry.kernels.eclat.subset_table import finish_by_table, table_cells, table_words
from basketry.kernels.eclat.targets import FREQUENT, GENERATORS, MAXIMAL, RULES, SURVEY
from basketry.kernels.jit.compiling import inlined, kernel
from basketry.kernels.jit.vectors import load_atomic


@kernel
def eclat(search: Search) -> int:
    """Search until done, out of room or asked to pause, and say which."""
    state = search.state[0]
    while state.depth >= 0:
        node = search.nodes[state.depth]
        if node.next >= node.stop:
            state.depth -= 1
            continue
        state.written = min(state.written, node.path_end)
        if node.next < node.table:
            status = _take_table(search, state.depth)
        elif state.depth >= s.ROOT and _bears_only_leaves(search.query[0], node):
            status = _take_leaves(search, state.depth)
        else:
            status = _visit_child(search, state.depth)
        if status != s.RUNNING:
            return status
        state.steps -= 1
        if state.filled >= state.pause_at or state.steps == 0 or load_atomic(search.signal, 0):
            return s.PAUSED
    return s.DONE


@inlined
def _lacks(state: Any, wanted: int, size: int) -> bool:
    state.wanted = wanted
    return wanted > size


@inlined
def _take_table(search: Search, depth: int) -> int:
    state, node = search.state[0], search.nodes[depth]
    entries = 0 if search.query[0].target == SURVEY else node.path_end + table_cells(node)
    if _lacks(state, state.filled + entries, len(search.entries)):
        return s.NEEDS_ENTRIES
    if _lacks(state, node.end + table_words(node, len(search.thresholds)), len(search.memory)):
        return s.NEEDS_MEMORY
    node.next = node.table
    rows = masks_of(node, search.root if node.shared else search.memory)
    return finish_by_table(search, rows, depth)


@inlined
def _bears_only_leaves(query: Any, node: Any) -> bool:
    """Whether the node's children are sets of the greatest length, which only need listing."""
    is_listing = query.target == FREQUENT or query.target == GENERATORS
    return bool(is_listing and node.length + 1 == query.max_length)


@inlined
def _take_leaves(search: Search, depth: int) -> int:
    query, state, node = search.query[0], search.state[0], search.nodes[depth]
    if _lacks(state, state.filled + node.path_end + node.stop - node.next, len(search.entries)):
        return s.NEEDS_ENTRIES
    least = query.bound + (query.tie_length < query.max_length)
    output.write_path(search, node)
    for position in range(node.first + node.next, node.first + node.stop):
        column = search.columns[position]
        if column.count >= least:
            output.add_reported(search, s.BRANCH, column.item, column.count, depth + 1)
    node.next = node.stop
    return s.RUNNING


@inlined
def _visit_child(search: Search, depth: int) -> int:
    if depth + 1 == len(search.nodes):
        return s.TOO_DEEP
    query, state = search.query[0], search.state[0]
    parent, child = search.nodes[depth], search.nodes[depth + 1]
    _begin_child(search, parent, child)
    if not _is_promising(query, child, child.branch):
        parent.next += 1
        return s.RUNNING
    if _lacks(state, child.first + 2 * parent.columns, len(search.columns)):
        return s.NEEDS_COLUMNS
    if _lacks(state, child.end + _counting_words(parent), len(search.memory)):
        return s.NEEDS_MEMORY
    needs_counts = query.counts_excluded or (child.branch > 0 and child.length < query.max_length)
    if needs_counts and not _count_candidates(search, depth):
        parent.next += 1
        return s.RUNNING
    item = search.columns[parent.first + child.branch].item
    output.fill_entry(search.path[parent.path_end], s.BRANCH, item, child.count, depth + 1)
    if query.has_hierarchy:
        hierarchy.drop_relatives(search, child, item)
    extensions.classify_candidates(search, child, depth + 1)
    if _survives_pruning(search, depth) and _is_promising(query, child, child.candidates):
        status = _enter_child(search, depth)
        if status != s.RUNNING:
            return status
    parent.next = child.branch + 1
    return s.RUNNING


@inlined
def _counting_words(parent: Any) -> int:
    """The most memory that counting a child can take."""
    if parent.form == s.BITMAPS:
        return int(2 * (parent.width + intersection.CORE_WORDS))
    return tally.tallying_words(parent)


@inlined
def _count_candidates(search: Search, depth: int) -> bool:
    """Return False if the counts already show the child to be of no use."""
    if search.nodes[depth].form != s.BITMAPS:
        return tally.tally_candidates(search, depth)
    intersection.intersect_candidates(search, depth)
    return True


@inlined
def _survives_pruning(search: Search, depth: int) -> bool:
    """Count the child's excluded items, now that its candidates are known, and judge it by them."""
    query, child = search.query[0], search.nodes[depth + 1]
    if not query.counts_excluded:
        return True
    if search.nodes[depth].form == s.BITMAPS:
        intersection.intersect_excluded(search, depth)
    else:
        tally.tally_excluded(search, depth)
    if query.target == RULES:
        if not extensions.prune_consequents(search, child):
            return False
        return not query.has_hierarchy or hierarchy.prune_clashes(search, child)
    return extensions.may_be_closed(search.columns, child)


@inlined
def _begin_child(search: Search, parent: Any, child: Any) -> None:
    column = search.columns[parent.first + parent.next]
    child.branch, child.count = parent.next, column.count
    child.length = parent.length + (column.item != s.NO_ITEM)
    child.optional, child.implied = parent.optional, parent.implied
    child.path_end, child.end = parent.path_end + 1, parent.end
    child.first = parent.first + parent.columns
    child.columns = child.next = child.stop = child.table = 0
    child.form = s.INPUT  # Until it is given rows.


@inlined
def _is_promising(query: Any, node: Any, candidates: int) -> bool:
    """Whether the node's subtree has sets of a wanted count and length."""
    longest = query.tie_length if node.count == query.bound else query.max_length
    may_look_ahead = query.target == MAXIMAL and node.branch == 0
    is_long_enough = may_look_ahead or node.length + node.optional + candidates >= query.min_length
    return bool(node.count >= query.bound and node.length <= longest and is_long_enough)


@inlined
def _enter_child(search: Search, depth: int) -> int:
    """Report the child, and make it the current node if it has children of its own."""
    query, state, child = search.query[0], search.state[0], search.nodes[depth + 1]
    entries = 2 * child.path_end + child.columns
    if query.target != SURVEY and _lacks(state, state.filled + entries, len(search.entries)):
        return s.NEEDS_ENTRIES
    if child.candidates and child.length < query.max_length:
        # Children that cannot grow, and count no excluded items, need no rows.
        if query.counts_excluded or (child.candidates > 1 and child.length + 1 < query.max_length):
            status = project(search, depth)
            if status != s.RUNNING:
                return status
        child.stop = child.candidates
        state.depth += 1
    return _report(search, child, depth + 1)


@inlined
def _report(search: Search, node: Any, depth: int) -> int:
    query, state = search.query[0], search.state[0]
    if node.length + node.optional < query.min_length:
        return s.RUNNING
    if query.target == SURVEY:
        for level in range(len(search.thresholds)):
            is_frequent = node.count >= search.thresholds[level]
            if is_frequent and not output.count_family(search, level, node, node.length, 1):
                return s.OVERFLOWED
    elif query.target == RULES:
        output.write_rules(search, node, depth)
    elif query.target != MAXIMAL or node.columns == 0:  # No item at all extends a maximal set.
        output.write_path(search, node)
        search.entries[state.filled - 1].reported = True
    return s.RUNNING
