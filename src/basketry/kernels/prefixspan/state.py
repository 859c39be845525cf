"""What a search looks for, and the arrays that it works in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Bytes, Counts, Flags, Records, record
from basketry.kernels.indexes.set_tree import Tree
from basketry.kernels.prefixspan.database import Positions, Tokens

FREQUENT, CLOSED, MAXIMAL, COUNT, LOCATE = range(5)
"""The last two follow a tree of given patterns, and report its nodes or where they occur."""

TABLE_LANES = 64

OCCURRENCE = record(sequence=np.int32, position=np.int32, stop=np.int32)
"""The pattern's last token is at `position`, and whatever extends it must lie before `stop`."""
NODE = record(
    token=np.int32,
    length=np.int32,
    count=np.int32,
    parent_count=np.int32,
    first=np.int64,
    last=np.int64,
    copied=np.int64,
    tabled=np.int64,
    tree_node=np.int64,
)
"""A pattern that waits its turn. It owns occurrences[first:last], which are in order. They point
into table[:tabled], or if that is empty into copies[:copied], or else into the database."""
TALLY = record(size=np.int32, count=np.int32, sequence=np.int32, cursor=np.int32)
"""For an extension: its occurrences, the sequences among them, and the last of those."""
FOUND = record(count=np.int32, parent_count=np.int32, size=np.int32, tree_node=np.int32)
HITS = record(last=np.int64, count=np.int64)

GROWING = ("stack", "occurrences", "copies", "table", "path", "output")
STATE = record(
    next_root=np.int64,
    last_root=np.int64,
    waiting=np.int64,
    found=np.int64,
    written=np.int64,
    chances=np.int64,
)


class Goal(NamedTuple):
    target: int
    tree: Tree
    """Its first level holds the items that patterns start with."""
    min_count: int
    min_length: int
    max_length: int
    is_wanted: Flags
    """Whether to report a pattern: by its last token or, for a given one, by its node."""
    rival: Tokens
    """If not empty, a pattern of just `min_count` must be shorter than this, or sort before it."""


class Space(NamedTuple):
    state: Records
    needs: Counts
    """The size that each of the `GROWING` arrays must have before the search can go on."""
    stack: Records
    occurrences: Records
    copies: Tokens
    table: Bytes
    table_tokens: Tokens
    lane_counts: NDArray[np.uint16]
    path: Tokens
    output: Tokens
    """For each of `found`, its tokens or, for LOCATE, its positions."""
    found: Records
    tallies: Records
    extensions: Tokens
    """The tokens whose tallies are in use."""
    hits: Records
    earliest: Positions
    latest: Positions
