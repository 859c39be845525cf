"""Putting rows in order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.common.threads import interruptibly
from basketry.data.arrow import to_numpy
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import RowIds, Rows
from basketry.measures import MEASURES
from basketry.patterns.tables import PatternTable


def order(patterns: PatternTable, by: Sequence[str], descending: bool | None = None) -> RowIds:
    """The positions of the rows, sorted stably by the first name, then by the next."""
    if not by or not all(isinstance(name, str) for name in by):
        raise InputError("Name what to sort by, as in sort('support') or sort('count', 'length').")
    return stable_order([sort_key(patterns, name, descending) for name in by])


def precedence(patterns: PatternTable, by: str) -> list[NDArray[Any]]:
    """Keys that put the best first, then the more frequent, then the shorter antecedent."""
    return [sort_key(patterns, by), -patterns.counts, lengths_of(patterns.stored_sides[0])]


def stable_order(keys: Sequence[NDArray[Any]]) -> RowIds:
    """The positions that sort by the first key, then by the next. NaN comes last."""

    def by_each_key() -> RowIds:
        positions = _argsort(keys[-1])
        for key in keys[-2::-1]:
            positions = positions[_argsort(key[positions])]
        return positions

    return interruptibly(by_each_key, len(keys[0]))


def _argsort(key: NDArray[Any]) -> RowIds:
    """A stable argsort by way of a plain sort, which NumPy vectorises.

    Each position replaces the last bits of its number. That leaves out of order only numbers that
    nearly tie, and Timsort mends those in about one pass.
    """
    numbers = np.add(key, 0.0, dtype=np.float64)  # Also turns -0.0 into 0.0.
    numbers[np.isnan(numbers)] = np.inf
    packed, last_bits = numbers.view(np.int64), (1 << len(key).bit_length()) - 1
    packed ^= packed >> 63 & np.iinfo(np.int64).max  # Negative numbers now ascend too.
    packed &= ~last_bits
    packed |= np.arange(len(key))
    packed.sort()
    packed &= last_bits
    return np.take(packed, np.argsort(key[packed], kind="stable"))


def sort_key(patterns: PatternTable, name: str, descending: bool | None = None) -> NDArray[Any]:
    """Numbers that ascend in the order asked for, which by default is best first."""
    if name in patterns.side_names:
        values = _alphabetical_ranks(patterns.stored_sides[patterns.side_names.index(name)])
        return -values if descending else values
    values = patterns[name]
    if descending is None:
        measure = MEASURES.get(name.removeprefix("mined_"))
        descending = measure.higher_is_better if measure else not name.endswith("_p")
    return -values if descending else values


def _alphabetical_ranks(rows: Rows) -> RowIds:
    import pyarrow.compute as pc

    # Codes ascend with names, so big-endian bytes compare as the lists of names do.
    buffers = [None, pa.py_buffer(rows.offsets * 4), pa.py_buffer(rows.items.astype(">i4"))]
    words = pa.Array.from_buffers(pa.large_binary(), len(rows.offsets) - 1, buffers)
    ranks = interruptibly(lambda: pc.rank(words, tiebreaker="dense"), len(words))
    return to_numpy(ranks).astype(np.int64)
