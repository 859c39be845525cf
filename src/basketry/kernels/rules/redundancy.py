"""Finding the rules that a simpler rule makes needless."""

from typing import NamedTuple

from basketry.kernels.arrays import Flags, Floats, ItemCodes, RowIds, Rows
from basketry.kernels.indexes.set_tree import Tree, Walk, mark, push_children
from basketry.kernels.jit.compiling import inlined, kernel


class RuleTree(NamedTuple):
    """Antecedents in a tree that has a root for each consequent."""

    tree: Tree
    confidences: Floats
    """That of the rule which ends at each node, or -1."""
    ceilings: Floats
    """The highest confidence in each node's subtree."""
    antecedents: Rows
    roots: RowIds
    ends: RowIds


@kernel
def raise_ceilings(tree: Tree, ceilings: Floats) -> None:
    """Raise each node's value to the highest in its subtree."""
    for node in range(len(ceilings) - 1, -1, -1):
        for value in ceilings[tree.children[node] : tree.children[node + 1]]:
            ceilings[node] = max(ceilings[node], value)


@inlined
def has_simpler(rules: RuleTree, rule: int, items: ItemCodes, walk: Walk) -> bool:
    own = rules.ends[rule]
    confidence = rules.confidences[own]
    walk.nodes[0], size = rules.roots[rule], 1
    while size:
        size -= 1
        node = walk.nodes[size]
        if rules.ceilings[node] >= confidence and node != own:
            if rules.confidences[node] >= max(confidence, 0.0):
                return True
            size = push_children(rules.tree, node, items, walk, size)
    return False


@kernel
def flag_redundant(rules: RuleTree, start: int, stop: int, walk: Walk, redundant: Flags) -> None:
    """Flag the rules for which a proper subset of the antecedent is at least as confident."""
    offsets = rules.antecedents.offsets
    for rule in range(start, stop):
        items = rules.antecedents.items[offsets[rule] : offsets[rule + 1]]
        mark(items, walk, True)
        redundant[rule] = has_simpler(rules, rule, items, walk)
        mark(items, walk, False)
