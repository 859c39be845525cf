"""The depth-first search behind every miner.

A node of the search is an itemset together with the rows that hold it. Its columns are the items
that still matter in those rows: candidates, by which the set may grow, most frequent first, and
then watched items, which are only counted. Branching on candidate j leaves candidates 0..j-1 to
the child, so every set is reached once.

An item that all of a node's rows hold is a perfect extension. The search never branches on one,
so a node stands for a whole family of sets with one count, which `unfold` lists afterwards.

Each node keeps its rows in the form that suits them: `lists` while they are sparse, `bitmaps` if
they are dense and many, `tiles` if they are few, and `masks` when few items but many sets remain,
the last of which a `table` counts all at once.
"""
