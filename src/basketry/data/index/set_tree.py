"""A prefix tree of sets, for finding those that lie within a basket or within another set."""

import numpy as np

from basketry.common.threads import spans
from basketry.data.rows import lengths_of, offsets_of
from basketry.kernels.arrays import RowIds, Rows
from basketry.kernels.indexes.set_tree import Members, Tree, Walk


class SetTree:
    """Ascending rows of codes below `items`, each under the root given for it, or under root 0.

    Attributes:
        ends: The node at which each row ends.
    """

    def __init__(self, rows: Rows, items: int, roots: RowIds | None = None) -> None:
        lengths = lengths_of(rows)
        self.items = items
        self.ends = np.zeros(len(lengths), np.int64) if roots is None else roots.copy()
        self.size = int(self.ends.max(initial=0)) + 1
        parents, labels = [np.full(self.size, -1)], [np.zeros(self.size, np.int64)]
        growing, depth = np.flatnonzero(lengths), 0
        while len(growing):
            edges = self.ends[growing] * items + rows.items[rows.offsets[growing] + depth]
            edges, nodes = np.unique(edges, return_inverse=True)
            parents.append(edges // items)
            labels.append(edges % items)
            self.ends[growing] = self.size + nodes
            self.size += len(edges)
            depth += 1
            growing = growing[lengths[growing] > depth]
        children = np.cumsum(np.bincount(np.concatenate(parents) + 1, minlength=self.size + 1))
        self.tree = Tree(children, np.concatenate(labels).astype(np.int32))

    def file_under(self, nodes: RowIds) -> Members:
        """For each node, the positions in `nodes` that name it."""
        sizes = np.bincount(nodes, minlength=self.size)
        return Members(offsets_of(sizes), np.argsort(nodes, kind="stable"))

    def spans(self, baskets: int, nodes: int) -> list[tuple[int, int]]:
        """Runs of baskets that visit at most about so many nodes, so that Ctrl-C is soon heard."""
        return spans(baskets, min(nodes // self.size + 1, 1 << 11))

    def new_walk(self) -> Walk:
        """Working memory for a search, in which the code `items` stands for any unknown item."""
        return Walk(np.zeros(self.items + 1, bool), np.empty(self.size + 1, np.int64))
