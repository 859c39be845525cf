"""All that a search knows, as plain arrays, so that Python can pause, resume and split it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, ItemCodes, Records, Words, record
from basketry.kernels.bitmaps import whole_blocks
from basketry.kernels.jit.compiling import inlined

# The form of a node's rows. INPUT means that it has none, as the counts of its columns suffice.
INPUT, LISTS, BITMAPS, MASKS, TILES = range(5)
# What an entry does: start a node, add an item to all of its sets, add one that they may hold or
# not, or give them a consequent. An implied consequent is one of the optional items.
BRANCH, FIXED, OPTIONAL, CONSEQUENT, IMPLIED_CONSEQUENT = range(5)
# Why the search returned to Python.
RUNNING, DONE, PAUSED, NEEDS_ENTRIES, NEEDS_COLUMNS, NEEDS_MEMORY, OVERFLOWED, TOO_DEEP = range(8)

ROOT = 1
"""The root's depth. The node above it holds the items of the input."""
NO_ITEM = 2**31 - 1
"""The root's branch, and the padding behind a sorted set."""
COUNTED_LENGTHS = 68
"""The subsets of any longer frequent set are too many to count in 64 bits."""


QUERY = record(
    target=np.int64,
    counts_excluded=np.bool_,  # Excluded items still matter to a node.
    takes_closure=np.bool_,  # Perfect extensions belong to every set of a node.
    allows_masks=np.bool_,  # Masks undercount excluded items, and a table lists all subsets.
    prunes_generators_at=np.int64,  # The first depth whose counts can rule out a generator.
    min_count=np.int64,  # What "frequent" means.
    bound=np.int64,  # The least count worth visiting: min_count, until a search for the best gains.
    tie_length=np.int64,  # The longest set worth visiting at exactly that count.
    floor=np.int64,  # The least count of a column worth keeping.
    min_length=np.int64,
    max_length=np.int64,
    min_confidence=np.float64,
    min_lift=np.float64,
    min_leverage=np.float64,
    generators_only=np.bool_,  # Skip sets that hold the same rows as one of their subsets.
    keeps_root=np.bool_,  # No candidate of the root is taken for a perfect extension.
    has_hierarchy=np.bool_,  # Categories keep some items apart.
    total=np.int64,  # The weight of all transactions.
)
STATE = record(
    depth=np.int64,
    filled=np.int64,  # Entries in the output.
    written=np.int64,  # How much of the path the output already holds.
    pause_at=np.int64,  # Pause once the output has this many entries...
    steps=np.int64,  # ...or after this many more steps.
    wanted=np.int64,  # The size that the array which ran out must have.
)
NODE = record(
    count=np.int64,
    branch=np.int64,  # Its position among its parent's candidates.
    length=np.int64,  # Items in its shortest set.
    optional=np.int64,
    implied=np.int64,  # Optional items that may be consequents.
    path_end=np.int64,
    first=np.int64,  # Where its columns start.
    candidates=np.int64,
    columns=np.int64,
    next=np.int64,  # The candidates next..stop-1 are still to be branched on.
    stop=np.int64,
    table=np.int64,  # A table finishes this many candidates in one step.
    form=np.int64,
    rows=np.int64,
    cells=np.int64,
    width=np.int64,  # Words in one bitmap, or the number of tiles.
    planes=np.int64,  # The bits in its rows' greatest weight, or 0 if each weighs 1.
    bitmaps=np.int64,
    blocks=np.int64,  # Blocks in its cover.
    shared=np.bool_,  # Its rows lie in the root's memory.
    weights_at=np.int64,  # Places in memory, in words.
    rows_at=np.int64,
    index_at=np.int64,
    end=np.int64,
)
COLUMN = record(item=np.int32, slot=np.int32, count=np.int64)
"""An item in a node. The slot is its number in the node's rows."""
ENTRY = record(count=np.int64, item=np.int32, depth=np.uint16, role=np.uint8, reported=np.bool_)
"""A step along the path to a node. A reported entry completes a family of results."""


class Consequents(NamedTuple):
    """Each item's count in all transactions, and the least count of a rule that it concludes."""

    counts: Counts
    floors: Counts


class Hierarchy(NamedTuple):
    """By item, with -1 for none. Either is empty where it rules nothing out."""

    ancestors: ItemCodes
    """A column for each level."""
    categories: ItemCodes
    """The two sides of a rule may not share one."""


class Search(NamedTuple):
    """One thread's search. `root` and `weights` are shared with the other threads."""

    query: Records
    state: Records
    nodes: Records
    columns: Records
    path: Records
    entries: Records
    memory: Words
    root: Words
    weights: Counts
    tally: NDArray[np.uint32]
    wide_tally: Counts
    renumber: NDArray[np.uint32]
    """This and the tallies have a place for each column, which steps leave zeroed, and spares."""
    consequents: Consequents
    hierarchy: Hierarchy
    thresholds: Counts
    by_length: Counts
    """The numbers of sets for each threshold and length, flattened."""
    signal: Counts
    """Another thread sets signal[0] to make the search pause."""


@inlined
def reserve(node: Any, words: int) -> int:
    """Claim whole blocks of memory, a stack on which each node lies above its parent."""
    start: int = node.end
    node.end += whole_blocks(words)
    return start
