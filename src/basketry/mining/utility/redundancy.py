"""Telling the sets that are worth more than their subsets from those that are not."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator

import numpy as np

from basketry.common.errors import option
from basketry.common.files import FilePath, writing_temporaries
from basketry.common.threads import spans
from basketry.data import Transactions
from basketry.data.rows import lengths_of, offsets_of
from basketry.kernels.arrays import Counts, Records
from basketry.kernels.efim import subsets as kernels
from basketry.kernels.efim.subsets import HOLDER, SUBSET, Scratch, UtilityLists
from basketry.patterns.tables import ItemsetTable

_WORK = 2_000_000  # Holders in one step, so that the caller can be interrupted.
_ZEROS_AT_A_TIME = 1 << 20


def utility_lists(
    chunks: Iterable[Transactions], sizes: Counts, utilities: Counts, folder: FilePath | None
) -> UtilityLists:
    """The lists of all the data, as a subset's rows may lie outside a shard.

    Each rank is in `sizes` rows. Given a folder, the lists are kept in a file there.
    """
    offsets = offsets_of(sizes)
    size = max(int(offsets[-1]), 1)
    holders = np.empty(size, HOLDER) if folder is None else _mapped(size, folder)
    cursors, tid = offsets[:-1].copy(), 0
    for chunk in chunks:
        kernels.fill_utility_lists(chunk.rows, chunk.amounts["utility"], tid, cursors, holders)
        tid += len(chunk)
    return UtilityLists(offsets, holders, utilities)


def without_redundant(sets: ItemsetTable, lists: UtilityLists) -> Iterator[ItemsetTable]:
    """In steps, the sets that no subset matches. The search has ruled out single items."""
    longest, ranks = int(lengths_of(sets.sets).max()), sets.sets.items
    room = longest * int((lists.offsets[ranks + 1] - lists.offsets[ranks]).max())
    scratch = Scratch(np.empty(longest, SUBSET), np.empty(room, HOLDER))
    for start, stop in spans(len(sets), max(_WORK // room, 1)):
        some = sets.take(np.arange(start, stop))
        redundant = np.empty(len(some), bool)
        kernels.flag_redundant(some.sets, some["utility"], lists, scratch, redundant)
        yield some.where(~redundant)


def _mapped(size: int, folder: FilePath) -> Records:
    with (
        writing_temporaries(folder, option("temp_dir")),
        tempfile.TemporaryFile(dir=folder) as file,
    ):
        # Written out first, since a full disk under a mapping kills the process.
        for start, stop in spans(size * HOLDER.itemsize, _ZEROS_AT_A_TIME):
            file.write(bytes(stop - start))
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), 0), HOLDER)
