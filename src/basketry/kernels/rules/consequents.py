"""Growing a rule's consequent at the cost of its antecedent."""

from typing import NamedTuple

from basketry.kernels.arrays import RowIds, Rows
from basketry.kernels.jit.compiling import inlined, kernel


class Sides(NamedTuple):
    antecedents: Rows
    consequents: Rows


@inlined
def copy_items(source: Rows, start: int, stop: int, target: Rows, at: int) -> int:
    for item in source.items[start:stop]:
        target.items[at] = item
        at += 1
    return at


@kernel
def move_items(old: Sides, parents: RowIds, moves: RowIds, new: Sides) -> None:
    """Make rule r from rule parents[r], by moving the item at moves[r] to the consequent's end."""
    left, right = old
    for rule, parent in enumerate(parents):
        move = moves[rule]
        at = new.antecedents.offsets[rule]
        at = copy_items(left, left.offsets[parent], move, new.antecedents, at)
        copy_items(left, move + 1, left.offsets[parent + 1], new.antecedents, at)
        at = new.consequents.offsets[rule]
        at = copy_items(
            right, right.offsets[parent], right.offsets[parent + 1], new.consequents, at
        )
        new.consequents.items[at] = left.items[move]
