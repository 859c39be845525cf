"""Meeting other data: its items in a result's codes, and a result's sets counted in it."""

from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data import Transactions
from basketry.data.disk.scanned import Scanned
from basketry.data.index.set_index import distinct
from basketry.data.index.support_counter import counter_of
from basketry.data.rows import take_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Rows
from basketry.reading import read
from basketry.reading.assembly.ranges import Ranges
from basketry.results.filtering import flagged_in
from basketry.results.origin import Origin


def read_or_scanned(data: Any) -> Transactions | Scanned:
    return data if isinstance(data, Scanned) else read(data)


def read_related(data: Any, origin: Origin) -> Transactions | Scanned:
    """Read data that must share an item with a result, since all zeros would hide a mistake."""
    transactions = Ranges(origin.names).imposed_on(read_or_scanned(data))
    if len(origin.names) and not (recode(transactions.names, origin.names) >= 0).any():
        raise InputError(
            f"The data shares no item with the result. It holds {_some(transactions.names)}, "
            f"and the result {_some(origin.names)}. Read both with the same options."
        )
    return transactions


class Recounter:
    """Counts sets that are coded by `names`. One with an item that the data lacks counts 0."""

    def __init__(self, data: Transactions | Scanned, names: pa.Array) -> None:
        self._counter, self._code_of = counter_of(data), recode(names, data.names)

    def count(self, sets: Rows, threads: int | None = None) -> Counts:
        sets, inverse = distinct(sets)
        possible = np.flatnonzero(flagged_in(sets, self._code_of < 0) == 0)
        offsets, items = take_rows(sets, possible)
        counts = np.zeros(len(sets.offsets) - 1, np.int64)
        counts[possible] = self._counter.count(Rows(offsets, self._code_of[items]), threads)
        return counts[inverse]


def _some(names: pa.Array) -> str:
    return f"items such as {', '.join(map(repr, names[:3].to_pylist()))}" if len(names) else "none"
