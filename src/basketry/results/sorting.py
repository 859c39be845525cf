"""Putting rows in order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.common.threads import interruptibly
from basketry.kernels.arrays import RowIds, Rows
from basketry.measures import MEASURES
from basketry.transactions.arrow import to_numpy

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns


def order(patterns: "Patterns", by: Sequence[str], descending: bool | None = None) -> RowIds:
    """The positions of the rows, sorted stably by the first name, then by the next."""
    if not by or not all(isinstance(name, str) for name in by):
        raise InputError("Name what to sort by, as in sort('support') or sort('count', 'length').")
    keys = [sort_key(patterns, name, descending) for name in reversed(by)]
    return interruptibly(lambda: np.lexsort(keys), len(patterns))


def sort_key(patterns: "Patterns", name: str, descending: bool | None = None) -> NDArray[Any]:
    """Numbers that ascend in the order asked for, which by default is best first."""
    if name in patterns.side_names:
        values = _alphabetical_ranks(patterns.sides[patterns.side_names.index(name)])
        return -values if descending else values
    values = patterns[name]
    if descending is None:
        measure = MEASURES.get(name.removeprefix("mined_"))
        descending = measure is None or measure.higher_is_better
    return -values if descending else values


def _alphabetical_ranks(rows: Rows) -> RowIds:
    import pyarrow.compute as pc

    # Codes ascend with names, so big-endian bytes compare as the lists of names do.
    buffers = [None, pa.py_buffer(rows.offsets * 4), pa.py_buffer(rows.items.astype(">i4"))]
    words = pa.Array.from_buffers(pa.large_binary(), len(rows.offsets) - 1, buffers)
    ranks = interruptibly(lambda: pc.rank(words, tiebreaker="dense"), len(words))
    return to_numpy(ranks).astype(np.int64)
