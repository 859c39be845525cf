"""Array types, named by role. Importing this module does not import Numba."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

Offsets = NDArray[np.int64]
ItemCodes = NDArray[np.int32]
RowIds = NDArray[np.int64]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Words = NDArray[np.uint64]
Bytes = NDArray[np.uint8]
Lanes = NDArray[Any]
Records = NDArray[Any]


class Rows(NamedTuple):
    """Row r holds items[offsets[r]:offsets[r + 1]], none of them twice; offsets[0] is 0.

    Transactions keep their items in any order. Itemsets and the sides of rules keep them ascending.
    """

    offsets: Offsets
    items: ItemCodes


class Source(NamedTuple):
    """Transactions as kernels take them. `weights` is empty if they have none."""

    offsets: Offsets
    items: ItemCodes
    weights: Counts


class _Record(np.void):  # type: ignore[misc]
    """Fields as attributes, as kernels have them. `np.record` takes ten times as long."""

    __getattr__ = np.void.__getitem__
    __setattr__ = np.void.__setitem__


def record(**fields: type[np.generic]) -> np.dtype[Any]:
    return np.dtype((_Record, np.dtype(list(fields.items()), align=True)))


def pooled(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Like `np.empty`, but aligned for vectors, and from Arrow's pool, which takes fewer faults."""
    return np.frombuffer(pa.allocate_buffer(int(size) * np.dtype(dtype).itemsize), dtype)


def grown(array: NDArray[Any], wanted: int, in_use: int | None = None) -> NDArray[Any]:
    """The array if it has `wanted` places, or else one of twice that, with the part in use."""
    if wanted <= len(array):
        return array
    kept, larger = array[:in_use], pooled(2 * wanted, array.dtype)
    larger[: len(kept)] = kept
    return larger
