"""The main loop. Patterns come out in the order of their tokens, each before its extensions."""

from typing import Any, NamedTuple

from basketry.kernels.arrays import Records
from basketry.kernels.indexes.rows import sort_items
from basketry.kernels.jit.compiling import inlined, kernel, step
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.kernels.prefixspan.closure import can_insert, is_shadowed
from basketry.kernels.prefixspan.database import Database, Tokens
from basketry.kernels.prefixspan.projection import clear, copy_useful, count_extensions, deliver
from basketry.kernels.prefixspan.state import (
    CLOSED,
    COUNT,
    LOCATE,
    MAXIMAL,
    Goal,
    Space,
)
from basketry.kernels.prefixspan.successors import (
    build_table,
    count_in_table,
    deliver_from_table,
    table_size,
)

DONE, PAUSED, NEEDS_ROOM = range(3)

_WORTH_A_BACKSCAN = 5
"""With fewer useful items than this in the mean suffix, a subtree is not worth pruning."""


class Children(NamedTuple):
    number: int
    size: int
    """Their occurrences."""
    best: int
    """The highest count of any extension."""
    read: int
    """The occurrences of all extensions."""


@kernel
def search(database: Database, goal: Goal, space: Space, work: int) -> int:
    """Go on until about `work` tokens have been read, `found` is full, or an array is too small."""
    state, is_judged = space.state[0], goal.target in (CLOSED, MAXIMAL)
    while work > 0 and state.found < len(space.found):
        if not state.waiting:
            if state.next_root == state.last_root:
                return DONE
            _push_root(database, goal, space)
        node = space.stack[state.waiting - 1]
        space.path[node.length - 1] = node.token
        pattern, own = space.path[: node.length], space.occurrences[node.first : node.last]
        tokens = space.copies if node.copied else database.tokens
        work -= 16 + len(own)
        if _is_outranked(goal, pattern, node.count):
            state.waiting -= 1
            continue

        seen = 0
        if _is_counted(goal, node) and node.tabled:
            seen = count_in_table(own, space, goal.min_count)
        elif _is_counted(goal, node):
            seen = count_extensions(database, tokens, own, space)
        children = _choose_children(goal, node, space, seen)
        work -= children.read
        table = _new_table(database, goal, node, own, children)
        if not _has_room(node, space, children, table):
            _clear_all(space, children.number)
            return NEEDS_ROOM

        is_result, goes_on = True, children.number > 0
        if is_judged:
            needed = node.count if goal.target == CLOSED else goal.min_count
            is_result = children.best < needed and not can_insert(
                database, pattern, own, space, node.count - needed
            )
            if not is_result and children.size >= _WORTH_A_BACKSCAN * node.count:
                goes_on = not is_shadowed(database, pattern, own, space)
        is_wanted = goal.is_wanted[node.tree_node if _is_guided(goal) else node.token]
        if is_result and is_wanted and node.length >= goal.min_length:
            _report(goal, node, pattern, own, space)
        state.waiting -= 1
        if goes_on:
            if table:
                build_table(tokens, own, space, children.number)
                node.tabled = table
            elif _is_worth_copying(database, goal, node, children):
                tokens, node.copied = space.copies, copy_useful(tokens, own, space, node.copied)
            _expand(database, goal, tokens, own, space, children.number)
        _clear_all(space, children.number)
    return PAUSED


@step
def _push_root(database: Database, goal: Goal, space: Space) -> None:
    state, node, positions = space.state[0], space.stack[0], database.positions
    item, windows = goal.tree.labels[state.next_root] >> 1, database.reach.window_stop
    node.token, node.length, node.tree_node = 2 * item + STARTS_EVENT, 1, state.next_root
    node.count = node.parent_count = node.first = node.last = node.copied = node.tabled = 0
    previous = -1
    for position in positions.items[positions.offsets[item] : positions.offsets[item + 1]]:
        one, sequence = space.occurrences[node.last], database.sequence_of[position]
        one.sequence, one.position = sequence, position
        one.stop = windows[position] if len(windows) else database.offsets[sequence + 1]
        node.last += _takes_all(database, goal) or sequence != previous
        node.count += sequence != previous
        previous = sequence
    state.next_root += 1
    state.waiting = 1


@inlined
def _takes_all(database: Database, goal: Goal) -> bool:
    """Otherwise a pattern's first occurrence in a sequence allows all that a later one does."""
    return database.has_sets or len(database.reach.next_start) > 0 or goal.target == LOCATE


@inlined
def _is_guided(goal: Goal) -> bool:
    return goal.target in (COUNT, LOCATE)


@step
def _is_outranked(goal: Goal, pattern: Tokens, count: int) -> bool:
    """Whether neither the pattern nor any extension can be among the best."""
    if count != goal.min_count or not len(goal.rival):
        return count < goal.min_count
    shortest = max(len(pattern), goal.min_length)
    if shortest != len(goal.rival):
        return shortest > len(goal.rival)
    for at in range(len(pattern)):
        if pattern[at] != goal.rival[at]:
            return bool(pattern[at] > goal.rival[at])
    return False


@inlined
def _is_counted(goal: Goal, node: Any) -> bool:
    """Whether anything depends on the node's extensions."""
    if _is_guided(goal):
        return bool(goal.tree.children[node.tree_node] < goal.tree.children[node.tree_node + 1])
    return node.length < goal.max_length or goal.target in (CLOSED, MAXIMAL)


@step
def _choose_children(goal: Goal, node: Any, space: Space, seen: int) -> Children:
    """Leave only the children in `extensions`, in order, and clear the other tallies."""
    if seen and _is_guided(goal):
        tree = goal.tree
        for child in range(tree.children[node.tree_node], tree.children[node.tree_node + 1]):
            tally = space.tallies[tree.labels[child]]
            tally.cursor = child if tally.size else 0
    children = size = best = read = 0
    for token in space.extensions[:seen]:
        tally = space.tallies[token]
        best, read = max(best, tally.count), read + tally.size
        is_child = tally.cursor > 0 if _is_guided(goal) else tally.count >= goal.min_count
        if is_child and node.length < goal.max_length:
            space.extensions[children] = token
            children, size = children + 1, size + tally.size
        else:
            clear(space, token)
    if not node.tabled:
        sort_items(space.extensions, children)
    return Children(children, size, best, read)


@inlined
def _are_delivered(goal: Goal, length: int) -> bool:
    """Whether patterns of this length need their occurrences."""
    return length < goal.max_length or goal.target in (CLOSED, MAXIMAL, LOCATE)


@inlined
def _may_shrink(database: Database, goal: Goal, node: Any) -> bool:
    """Whether an item that is rare after this pattern is of no use after any longer one."""
    is_free = not (len(database.reach.next_start) or _is_guided(goal))
    return is_free and not node.tabled and _are_delivered(goal, node.length + 1)


@inlined
def _new_table(database: Database, goal: Goal, node: Any, own: Records, children: Children) -> int:
    is_possible = _may_shrink(database, goal, node) and not database.has_sets
    return table_size(own, children.number, children.size) if is_possible else 0


@inlined
def _is_worth_copying(database: Database, goal: Goal, node: Any, children: Children) -> bool:
    return _may_shrink(database, goal, node) and 4 * children.size < 3 * children.read


@inlined
def _clear_all(space: Space, children: int) -> None:
    for token in space.extensions[:children]:
        clear(space, token)


@step
def _has_room(node: Any, space: Space, children: Children, table: int) -> bool:
    state, own = space.state[0], node.last - node.first
    needs = (
        state.waiting + children.number,
        node.last + children.size + children.number + 1,
        node.copied + children.size + own + 1,
        table,
        node.length + 1,
        state.written + node.length + own,
    )
    sizes = len(space.stack), len(space.occurrences), len(space.copies), len(space.table)
    has_room = True
    for at, size in enumerate((*sizes, len(space.path), len(space.output))):
        space.needs[at] = needs[at]
        has_room &= needs[at] <= size
    return has_room


@step
def _report(goal: Goal, node: Any, pattern: Tokens, own: Records, space: Space) -> None:
    state = space.state[0]
    found, output = space.found[state.found], space.output[state.written :]
    found.count, found.parent_count, found.tree_node = node.count, node.parent_count, node.tree_node
    found.size = len(own) if goal.target == LOCATE else len(pattern) * (goal.target != COUNT)
    for at in range(found.size):
        output[at] = own[at].position if goal.target == LOCATE else pattern[at]
    state.found, state.written = state.found + 1, state.written + found.size


@step
def _expand(
    database: Database,
    goal: Goal,
    tokens: Tokens,
    own: Records,
    space: Space,
    children: int,
) -> None:
    """Replace the node that was just taken off the stack with its children, the first on top."""
    state, takes_all = space.state[0], _takes_all(database, goal)
    node = space.stack[state.waiting]
    length, count, copied, tabled = node.length + 1, node.count, node.copied, node.tabled
    top, is_delivered = node.last, _are_delivered(goal, length)
    cursor = 1  # Place 0 takes what no child wants, and each child has a spare one at its end.
    for place in range(children - 1, -1, -1):
        token, child = space.extensions[place], space.stack[state.waiting]
        tally = space.tallies[token]
        child.token, child.length, child.tree_node = token, length, tally.cursor
        child.count, child.parent_count = tally.count, count
        child.first, child.copied, child.tabled = top + cursor, copied, tabled
        child.last = child.first + is_delivered * (tally.size if takes_all else tally.count)
        if is_delivered and tabled:
            deliver_from_table(own, space, tally.cursor, space.occurrences[child.first :])
        tally.cursor, tally.sequence = cursor, -1
        cursor, state.waiting = child.last + 1 - top, state.waiting + 1
    if is_delivered and not tabled:
        deliver(database, tokens, own, space, space.occurrences[top:], takes_all)
