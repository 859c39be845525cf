"""What a layout that is only proposed must show. No user sees these doubts."""

import numpy as np

from basketry.reading.doubts import Doubt
from basketry.reading.inference.outcome import Outcome
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.shares import mostly

_AMPLE_ENTRIES = 30
_MOST_NAMES_PER_ENTRY = 0.9
_LEAST_NEW_CELLS, _LEAST_NEW_LINES = 0.85, 0.45
"""The share that must add an item: of a row's cells, and of an order's lines after its first."""


def veto(outcome: Outcome, stream: Stream, job: Job) -> None:
    if not job.proposed & {"layout", "transaction", "item"}:
        return
    cells, entries, size = sum(job.ledger.cells), outcome.entries, outcome.transactions
    is_ample = entries >= _AMPLE_ENTRIES
    are_all_new = len(outcome.names) > _MOST_NAMES_PER_ENTRY * entries
    if stream.layout != "table" and is_ample and are_all_new:
        raise Doubt("The items do not recur.")
    if stream.layout == "basket" and entries < _LEAST_NEW_CELLS * cells:
        raise Doubt("Rows repeat their values, as those of a table do.")
    if stream.layout != "lines" or job.for_sequences:  # An event may well be one item.
        return
    if cells <= size and (is_ample or not job.from_file):
        raise Doubt("The key groups no rows.")
    if entries - size < _LEAST_NEW_LINES * (cells - size):
        raise Doubt("Most lines only repeat an item of their order.")
    longer = [basket for basket in outcome.baskets if len(basket) > 1]
    if len(longer) > 2 and mostly(map(_counts_up, longer)):
        raise Doubt("The items are the lines' numbers.")


def _counts_up(basket: list[str]) -> bool:
    numbers = sorted(int(item) for item in basket if item.isdecimal() and len(item) < 9)
    is_even = len(numbers) == len(basket) and len(set(np.diff(numbers))) == 1
    return is_even and numbers[0] in (0, 1, 10)
