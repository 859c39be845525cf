"""Transactions with a customer and a time, as a sequence for each customer."""

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, counted, option, series
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.attributes import ROLES
from basketry.data.rows import offsets_of, take_rows
from basketry.data.sequences.container import Sequences
from basketry.reading.encoding.keys import number_keys


def by_customer(data: Transactions) -> Sequences:
    """Customers come in order of first appearance. Their transactions at one time merge."""
    _refuse_unfit(data)
    if not len(data):
        return Sequences(data, np.zeros(1, np.int64), notes=data.notes)
    notes, kept = list(data.notes), np.ones(len(data), bool)
    for role in ROLES:
        is_known = ~to_numpy(data.row_columns[role].is_null(nan_is_null=True))
        if lacking := int(np.count_nonzero(kept & ~is_known)):
            notes.append(f"Left out {counted(lacking, 'transaction')} with no {role}.")
        kept &= is_known
    if not kept.any():
        raise InputError("No transaction has both a customer and a time, so there is no sequence.")
    rows = np.flatnonzero(kept)
    customers, times = (data.row_columns[role].take(from_numpy(rows)) for role in ROLES)
    owners, keys = number_keys([customers])
    is_dated = pa.types.is_timestamp(times.type)
    moments = to_numpy(times.view(pa.int64()) if is_dated else times)
    order = np.lexsort((moments, owners))
    owners, moments = owners[order], moments[order]
    starts = np.append(True, (owners[1:] != owners[:-1]) | (moments[1:] != moments[:-1]))
    bounds, items = take_rows(data.rows, rows[order])
    events = Transactions.from_lists(
        bounds[np.append(starts, True)],
        items,
        np.arange(len(data.names), dtype=np.int32),
        data.names,
        catalogue=data.catalogue,
    )
    if merged := len(starts) - len(events):
        notes.append(f"Merged {counted(merged, 'transaction')} into another at the same time.")
    if not is_dated:
        notes.append("The times are plain numbers, so they give only the order.")
    offsets = offsets_of(np.bincount(owners[starts]))
    return Sequences(events, offsets, moments[starts] if is_dated else None, keys, tuple(notes))


def _refuse_unfit(data: Transactions) -> None:
    if len(data) and (absent := [role for role in ROLES if role not in data.row_columns]):
        raise InputError(
            f"These transactions have no {series(absent, 'or')}, so they form no sequences. Read "
            f"them with {option('customer')} and {option('time')}. If each row lists a sequence's "
            "items in order, give the source itself to read_sequences()."
        )
    if data.total != len(data):
        raise InputError(
            f"{option('weight')} does not apply to sequences, as each customer counts once. "
            "Read the transactions without it."
        )
