"""Meeting other data: its items in a result's codes, and a result's sets counted in it."""

from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data import Dataset
from basketry.data.disk.scanned import Scanned
from basketry.data.index.set_index import distinct
from basketry.data.index.support_counter import counter_of
from basketry.data.rows import flagged_in, take_rows
from basketry.data.vocabulary import recode
from basketry.judging.categories import at_level_of, check_shared_categories
from basketry.kernels.arrays import Counts, ItemCodes, Rows
from basketry.patterns.origin import Origin
from basketry.reading import read
from basketry.reading.assembly.ranges import Ranges


def dataset_of(data: Any) -> Dataset:
    return data if isinstance(data, Scanned) else read(data)


def read_related(data: Any, origin: Origin) -> Dataset:
    """Read data that must share an item with a result, since all zeros would hide a mistake."""
    cut = Ranges(origin.names, origin.item_columns).imposed_on(dataset_of(data))
    transactions = at_level_of(origin, cut)
    check_shared_items(origin, transactions)
    check_shared_categories(origin, transactions)
    return transactions


def check_shared_items(origin: Origin, data: Dataset) -> None:
    if len(origin.names) and not (recode(data.names, origin.names) >= 0).any():
        raise InputError(
            f"The data shares no item with the result. It holds {_some(data.names)}, "
            f"and the result {_some(origin.names)}. Read both with the same options."
        )


class Recounter:
    """Counts sets whose item c has the code code_of[c] in the data. With a -1 they count 0."""

    def __init__(self, data: Dataset, code_of: ItemCodes) -> None:
        self.data, self._count, self._code_of = data, counter_of(data), code_of
        self.item_counts = np.append(data.counts, 0)[code_of]

    @classmethod
    def by_name(cls, data: Dataset, names: pa.Array) -> "Recounter":
        return cls(data, recode(names, data.names))

    def count(self, sets: Rows, threads: int | None = None) -> Counts:
        sets, inverse = distinct(sets)
        possible = np.flatnonzero(flagged_in(sets, self._code_of < 0) == 0)
        offsets, items = take_rows(sets, possible)
        counts = np.zeros(len(sets.offsets) - 1, np.int64)
        counts[possible] = self._count(Rows(offsets, self._code_of[items]), threads)
        return counts[inverse]


def _some(names: pa.Array) -> str:
    return f"items such as {', '.join(map(repr, names[:3].to_pylist()))}" if len(names) else "none"
