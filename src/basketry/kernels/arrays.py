"""Array types, named by role. Importing this module does not import Numba."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]
ItemCodes = NDArray[np.int32]
RowIds = NDArray[np.int64]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Words = NDArray[np.uint64]
Bytes = NDArray[np.uint8]
Records = NDArray[Any]


class Rows(NamedTuple):
    """Row r holds items[offsets[r]:offsets[r + 1]], none of them twice; offsets[0] is 0.

    Transactions keep their items in any order. Itemsets and the sides of rules keep them ascending.
    """

    offsets: Offsets
    items: ItemCodes
