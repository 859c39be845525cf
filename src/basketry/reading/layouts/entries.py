"""The items of each row of a batch, before keys and amounts are looked at."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from basketry.data.item_codes import places_of
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import ItemCodes, Offsets, RowIds
from basketry.reading.encoding.items import Coded, merge_names
from basketry.reading.job import Job


class Entries(NamedTuple):
    """Row r holds the cells offsets[r]:offsets[r + 1] of `items`, some perhaps empty."""

    offsets: Offsets
    items: Coded

    def count_in(self, job: Job) -> None:
        """A trial compares the cells that held an item with the items that are left of them."""
        if job.proposed:
            job.ledger.cells.append(int(np.count_nonzero(self.items.filled())))


def gather(height: int, parts: Iterable[tuple[RowIds, Coded]]) -> Entries:
    """Entries from groups of cells, each with the rows that its cells are in."""
    rows: list[ItemCodes] = [np.empty(0, np.int32)]
    codes, vocabularies = [], []
    for places, coded in parts:
        filled = coded.filled()
        rows.append(places[filled].astype(np.int32))
        codes.append(coded.code_of[coded.values[filled]])
        vocabularies.append(coded.names)
    names, new_codes = merge_names(vocabularies)
    owners = np.concatenate(rows)
    offsets = offsets_of(np.bincount(owners, minlength=height))
    items = np.empty(len(owners), np.int32)
    recoded = [new[old] for new, old in zip(new_codes, codes, strict=False)]
    items[places_of(owners, offsets.copy())] = np.concatenate([rows[0], *recoded])
    return Entries(offsets, Coded(items, np.arange(len(names), dtype=np.int32), names))
