"""Searching a prefix tree for the stored sets that lie within a given one."""

from typing import NamedTuple

from basketry.kernels.arrays import Flags, ItemCodes, Offsets, RowIds
from basketry.kernels.jit.compiling import inlined


class Tree(NamedTuple):
    """Node n adds labels[n] to its parent's set. Roots come first, and children after parents.

    The children of n are the nodes from children[n] to before children[n + 1], by ascending label.
    """

    children: Offsets
    labels: ItemCodes


class Walk(NamedTuple):
    """One thread's working memory: a flag for each item, and room for every node."""

    held: Flags
    nodes: RowIds


class Members(NamedTuple):
    """Whatever is filed under node n: entries[offsets[n]:offsets[n + 1]], ascending."""

    offsets: Offsets
    entries: RowIds


@inlined
def mark(items: ItemCodes, walk: Walk, held: bool) -> None:
    for item in items:
        walk.held[item] = held


@inlined
def push_children(tree: Tree, node: int, items: ItemCodes, walk: Walk, size: int) -> int:
    """Append the children whose labels are among the marked `items`, and return the new size."""
    first, stop = tree.children[node], tree.children[node + 1]
    if stop - first <= 8 * len(items):
        for child in range(first, stop):
            walk.nodes[size] = child
            size += walk.held[tree.labels[child]]
        return size
    for item in items:
        child, remaining = first, stop - first
        while remaining > 1:
            half = remaining >> 1
            child += half * (tree.labels[child + half] <= item)
            remaining -= half
        walk.nodes[size] = child
        size += tree.labels[child] == item
    return size
