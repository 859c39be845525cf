"""What categories rule out: an item with its ancestor, and a rule within one category.

Ancestors are pruned as in Srikant and Agrawal's Cumulate: a node loses the columns that are related
to its branch, so no set below it can hold both.
"""

from typing import Any

from basketry.kernels.eclat.state import NO_ITEM, OPTIONAL, Search
from basketry.kernels.jit.compiling import inlined


@inlined
def _are_related(search: Search, item: int, other: int) -> bool:
    """Whether one is an ancestor of the other."""
    ancestors, related = search.hierarchy.ancestors, False
    if item != NO_ITEM and other != NO_ITEM:
        for level in range(ancestors.shape[1]):
            related |= (ancestors[item, level] == other) | (ancestors[other, level] == item)
    return related


@inlined
def _clash(search: Search, item: int, other: int) -> bool:
    """Whether the two may not face each other in a rule."""
    categories = search.hierarchy.categories
    if len(categories) and other != NO_ITEM and categories[item] == categories[other] >= 0:
        return True
    return _are_related(search, item, other)


@inlined
def drop_relatives(search: Search, node: Any, branch: int) -> None:
    """Drop the columns that are ancestors or descendants of the node's branch."""
    columns, kept = search.columns, node.first
    for position in range(node.first, node.first + node.columns):
        columns[kept] = columns[position]
        kept += not _are_related(search, columns[position].item, branch)
    node.columns = kept - node.first


@inlined
def is_independent(search: Search, depth: int, item: int) -> bool:
    """Whether an item clashes with no column that the node at `depth` may inherit.

    Only then can it be optional, as it must go with every set and consequent below the node.
    """
    parent = search.nodes[depth - 1]
    branch = search.path[parent.path_end].item
    for position in range(parent.first, parent.first + parent.columns):
        other = search.columns[position].item
        if (
            other != item
            and _clash(search, item, other)
            and not _are_related(search, other, branch)
        ):
            return False
    return True


@inlined
def may_conclude(search: Search, node: Any, consequent: int) -> bool:
    """Whether the consequent clashes with no item that all of the node's antecedents hold."""
    for position in range(node.path_end if search.query[0].has_hierarchy else 0):
        entry = search.path[position]
        if entry.role != OPTIONAL and _clash(search, consequent, entry.item):
            return False
    return True


@inlined
def prune_clashes(search: Search, node: Any) -> bool:
    """Drop excluded items that clash with the antecedent. Say whether any consequent is left."""
    columns, kept, consequents = search.columns, node.first, node.implied
    for position in range(node.first, node.first + node.columns):
        item = columns[position].item
        is_free = may_conclude(search, node, item)
        consequents += is_free and columns[position].count >= search.consequents.floors[item]
        columns[kept] = columns[position]
        kept += is_free or position < node.first + node.candidates
    node.columns = kept - node.first
    return bool(consequents)
