"""A row is a sequence: it lists its events, or its items, of which each is then an event.

To be joined and judged as any other, a chunk of sequences poses as transactions. Each row holds
all its sequence's items, repeats included, and a row column tells where its events end.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.data import Transactions
from basketry.data.arrow import list_array
from basketry.data.rows import offsets_of
from basketry.data.sequences.container import Sequences
from basketry.kernels.arrays import Offsets, Rows
from basketry.reading.doubts import UnclearLayout, way_to_baskets, way_to_sequences
from basketry.reading.encoding.columns import start_nested
from basketry.reading.encoding.items import is_list, unpack
from basketry.reading.encoding.objects import encode_baskets, events_of
from basketry.reading.job import Job
from basketry.reading.layouts.basket import column_entries, list_entries, nested_literals
from basketry.reading.layouts.entries import Entries

_EVENTS = " events"


def row_chunk(entries: Entries, job: Job) -> Transactions:
    """A basket for each row or, if the job is to keep their order, a sequence."""
    offsets, items = entries
    if not job.keeps_order:
        return Transactions.from_lists(offsets, *items)
    if items.code_of.min(initial=0) < 0:
        filled = items.filled()
        offsets = offsets_of(filled.view(np.int8))[offsets]
        items = items._replace(values=items.values[filled])
    return sequence_chunk(offsets, Entries(np.arange(offsets[-1] + 1), items))


def column_chunk(column: pa.Array, job: Job) -> Transactions:
    """The same for cells that each hold a whole row, which may be a list of events."""
    if job.keeps_order and is_list(column.type) and is_list(column.type.value_type):
        offsets, events = unpack(column)
        return sequence_chunk(offsets, list_entries(*unpack(events), job))
    if job.keeps_order and (sequences := nested_literals(column)):
        return object_chunk(sequences, job)
    return row_chunk(column_entries(column, job), job)


def object_chunk(rows: list[Any], job: Job) -> Transactions:
    """The same for Python's lists."""
    if job.keeps_order and (nested := events_of(rows)):
        offsets, events = nested
        return sequence_chunk(offsets, Entries(*encode_baskets(events, job.missing)))
    try:
        return row_chunk(Entries(*encode_baskets(rows, job.missing)), job)
    except InputError as error:
        if job.for_sequences or not start_nested(rows):
            raise
        raise InputError(f"{error} Are they sequences? {way_to_sequences()}") from None


def sequence_chunk(offsets: Offsets, entries: Entries) -> Transactions:
    """Sequence s has the events from offsets[s] to before offsets[s + 1]."""
    events = Transactions.from_lists(entries.offsets, *entries.items)
    bounds, items = events.rows
    shape = list_array(offsets, list_array(bounds, pa.nulls(len(items))))
    chunk = Transactions(Rows(bounds[offsets], items), events.names, row_columns={_EVENTS: shape})
    return chunk.with_counts(events.counts)


def in_order_only(chunk: Transactions, job: Job) -> Transactions:
    """Refuse a chunk from a format that holds nothing but baskets."""
    if len(chunk) and _EVENTS not in chunk.row_columns:
        raise unordered(job)
    return chunk


def unordered(job: Job) -> UnclearLayout:
    return UnclearLayout(
        f"Read like this, {job.source} holds baskets, whose items have no order.",
        otherwise=f"{way_to_baskets()} To make sequences of them, name the columns that are their "
        f"{option('customer')} and {option('time')}.",
    )


def unpacked(chunk: Transactions) -> Sequences:
    if not len(chunk):
        return Sequences(chunk, np.zeros(1, np.int64))
    offsets, shapes = unpack(chunk.row_columns[_EVENTS])
    events = Transactions(Rows(unpack(shapes)[0], chunk.rows.items), chunk.names)
    return Sequences(events.with_counts(chunk.counts), offsets, keys=chunk.keys)
