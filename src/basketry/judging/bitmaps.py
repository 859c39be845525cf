"""Rules beside the bitmaps of their items, in batches whose bitmaps fit in memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from basketry.data import Transactions
from basketry.data.index.support_counter import source_of
from basketry.data.rows import take_rows
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import ItemCodes, RowIds, Rows
from basketry.kernels.bitmaps import Bitmaps, Columns
from basketry.kernels.rules.strata import Work, place_transactions
from basketry.patterns.tables import RuleTable

_MOST_WORDS = 1 << 25


def batches_of(rules: RuleTable, order: RowIds, width: int) -> Iterator[RowIds]:
    """Runs of these rules, each with few enough items for bitmaps of `width` words."""
    items = int(_items_of(rules.take(order)).size)
    if items * width <= _MOST_WORDS or len(order) == 1:
        yield order
    else:
        for half in np.array_split(order, 2):
            yield from batches_of(rules, half, width)


def work_for(
    rules: RuleTable, batch: RowIds, placed: Iterable[tuple[Transactions, RowIds]], width: int
) -> tuple[Work, ItemCodes]:
    """`placed` gives chunks of the data, with the bit of each transaction.

    The second outcome is the bitmap of each of the data's items, or 0 if it has none.
    """
    used = _items_of(rules.take(batch))
    row_of = np.zeros(len(rules.origin.names) + 1, np.int32)
    row_of[used] = np.arange(1, len(used) + 1)
    bitmaps, taken, slots = (
        np.zeros((len(used) + 1, width), np.uint64),
        np.zeros(64 * width, bool),
        None,
    )
    for chunk, places in placed:
        if slots is None:
            slots = row_of[recode(chunk.names, rules.origin.names)]
        columns = Columns(Bitmaps(bitmaps.ravel(), width, 0), slots)
        place_transactions(source_of(chunk), places, columns)
        taken[places] = True
    bitmaps[0] = np.packbits(taken, bitorder="little").view(np.uint64)
    sides = (take_rows(side, batch) for side in rules.sides)
    left, right = (Rows(offsets, row_of[items]) for offsets, items in sides)
    assert slots is not None
    return Work(left, right, bitmaps), slots


def _items_of(rules: RuleTable) -> RowIds:
    is_used = np.zeros(len(rules.origin.names), bool)
    for side in rules.sides:
        is_used[side.items] = True
    return np.flatnonzero(is_used)
