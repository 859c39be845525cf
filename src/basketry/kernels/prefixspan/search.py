"""The main loop. Patterns come out in the order of their tokens, each before its extensions."""

from typing import Any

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

DONE, PAUSED, NEEDS_ROOM = range(3)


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

        seen = count_extensions(database, tokens, own, space) if _is_counted(goal, node) else 0
        children, size, best, read = _choose_children(goal, node, space, seen)
        work -= read
        if not _has_room(node, space, children, size):
            _clear_all(space, children)
            return NEEDS_ROOM

        is_result = True
        if is_judged:
            needed = node.count if goal.target == CLOSED else goal.min_count
            is_result = best < needed and not can_insert(
                database, pattern, own, space, node.count, needed
            )
            if (
                children
                and not is_result
                and is_shadowed(database, pattern, own, space, node.count)
            ):
                children = _clear_all(space, children)
        is_wanted = goal.is_wanted[node.tree_node if _is_guided(goal) else node.token]
        if is_result and is_wanted and node.length >= goal.min_length:
            _report(goal, node, pattern, own, space)
        state.waiting -= 1
        if children:
            _expand(database, goal, tokens, own, space, children, 4 * size < 3 * read)
    return PAUSED


@step
def _push_root(database: Database, goal: Goal, space: Space) -> None:
    state, node, positions = space.state[0], space.stack[0], database.positions
    item, windows = goal.tree.labels[state.next_root] >> 1, database.reach.window_stop
    node.token, node.length, node.tree_node = 2 * item + STARTS_EVENT, 1, state.next_root
    node.count = node.parent_count = node.first = node.last = node.copied = 0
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
def _choose_children(goal: Goal, node: Any, space: Space, seen: int) -> tuple[int, int, int, int]:
    """Leave only the children in `extensions`, in order, and clear the other tallies.

    Return their number and their occurrences, the best count of all, and the occurrences of all.
    """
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
    sort_items(space.extensions, children)
    return children, size, best, read


@inlined
def _clear_all(space: Space, children: int) -> int:
    for token in space.extensions[:children]:
        clear(space, token)
    return 0


@step
def _has_room(node: Any, space: Space, children: int, size: int) -> bool:
    state, needs, own = space.state[0], space.needs, node.last - node.first
    needs[0], needs[1] = state.waiting + children, node.last + size + children + 1
    needs[2], needs[3] = node.copied + size + own + 1, node.length + 1
    needs[4] = state.written + node.length + own
    return bool(
        needs[0] <= len(space.stack)
        and needs[1] <= len(space.occurrences)
        and needs[2] <= len(space.copies)
        and needs[3] <= len(space.path)
        and needs[4] <= len(space.output)
    )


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
    would_shrink: bool,
) -> None:
    """Replace the node that was just taken off the stack with its children, the first on top."""
    state, takes_all = space.state[0], _takes_all(database, goal)
    node = space.stack[state.waiting]
    length, count, top, copied = node.length + 1, node.count, node.last, node.copied
    goes_on = length < goal.max_length or goal.target in (CLOSED, MAXIMAL, LOCATE)
    if goes_on and would_shrink and not (_is_guided(goal) or len(database.reach.next_start)):
        tokens, copied = space.copies, copy_useful(tokens, own, space, copied)
    cursor = 1  # Place 0 takes what no child wants, and each child has a spare one at its end.
    for place in range(children - 1, -1, -1):
        token, child = space.extensions[place], space.stack[state.waiting]
        tally = space.tallies[token]
        child.token, child.length, child.count, child.parent_count = (
            token,
            length,
            tally.count,
            count,
        )
        child.first, child.copied, child.tree_node = top + cursor, copied, tally.cursor
        child.last = child.first + goes_on * (tally.size if takes_all else tally.count)
        tally.cursor, tally.sequence = cursor, -1
        cursor, state.waiting = child.last + 1 - top, state.waiting + 1
    if goes_on:
        deliver(database, tokens, own, space, space.occurrences[top:], takes_all)
    _clear_all(space, children)
