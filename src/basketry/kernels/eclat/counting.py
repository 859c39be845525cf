"""Count a node's columns in the rows of its next child, and give the child those that are frequent.

The candidates come first. The excluded columns follow once it is known which candidates stay.
"""

from typing import Any

from basketry.kernels.eclat.forms.lists import cell_words
from basketry.kernels.eclat.forms.masks import MASK_BITS
from basketry.kernels.eclat.intersection import (
    CORE_WORDS,
    intersect_candidates,
    intersect_excluded,
)
from basketry.kernels.eclat.state import BITMAPS, LISTS, MASKS, Search
from basketry.kernels.eclat.tally import tally_candidates, tally_excluded
from basketry.kernels.jit.compiling import inlined


@inlined
def counting_words(parent: Any) -> int:
    """The most memory that counting a child can take."""
    if parent.form == BITMAPS:
        return int(2 * (parent.width + CORE_WORDS))
    if parent.form == LISTS:
        return cell_words(parent.cells)
    rows = parent.rows if parent.form == MASKS else parent.width
    return int(2 * rows + parent.columns + 2 * MASK_BITS)


@inlined
def count_candidates(search: Search, depth: int) -> bool:
    """Return False if the counts already show the child to be of no use."""
    if search.nodes[depth].form != BITMAPS:
        return tally_candidates(search, depth)
    intersect_candidates(search, depth)
    return True


@inlined
def count_excluded(search: Search, depth: int) -> None:
    """Add the excluded columns. One that shows the child to be of no use may be the last added."""
    if search.nodes[depth].form == BITMAPS:
        intersect_excluded(search, depth)
    else:
        tally_excluded(search, depth)
