"""Chunks, each with its own vocabulary, joined into one set of transactions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.kernels.arrays import Rows
from basketry.reading.items import merge_names
from basketry.reading.layouts.lines import number_keys
from basketry.transactions import Transactions
from basketry.transactions.container import take_entries
from basketry.transactions.recoding import group
from basketry.transactions.rows import join_rows


def join(chunks: Iterable[Transactions], by_key: bool) -> Transactions:
    """All transactions in order. With `by_key`, those that share a key become one."""
    parts = [chunk for chunk in chunks if len(chunk)]
    if not parts:
        nothing = Rows(np.zeros(1, np.int64), np.empty(0, np.int32))
        return Transactions(nothing, merge_names([])[0])
    if len(parts) == 1 and not by_key:
        return parts[0]
    names, new_codes = merge_names([part.names for part in parts])
    counts = np.zeros(len(names), np.int64)
    for part, code_of in zip(parts, new_codes, strict=True):
        counts[code_of] += part.counts
        code_of.take(part.rows.items, out=part.rows.items, mode="clip")
    rows = join_rows([part.rows for part in parts])
    others: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in ("weights", "quantities", "revenues")
        if getattr(parts[0], name) is not None
    }
    if parts[0].keys is None:
        return Transactions(rows, names, **others).with_counts(counts)
    keys = pa.chunked_array([part.keys for part in parts])
    del parts, part
    if not by_key:
        return Transactions(rows, names, keys=keys.combine_chunks(), **others).with_counts(counts)

    numbers, keys = number_keys(keys)
    if len(keys) == len(numbers):
        return Transactions(rows, names, keys=keys, **others).with_counts(counts)
    starts, order = group(numbers, len(keys))
    if (weights := others.pop("weights", None)) is not None:
        differing = weights != weights[order[starts[:-1]]][numbers]
        if differing.any():
            raise InputError(
                f"The rows of the transaction {keys[numbers[differing][0]].as_py()!r} differ in "
                f"{option('weight')}, which is one number for all of it. "
                f"The units bought on each line go in {option('quantity')}."
            )
        weights = weights[order[starts[:-1]]]
    offsets, entries = take_entries(rows.offsets, order)
    amounts = {name: each[entries] for name, each in others.items()}
    every = np.arange(len(names), dtype=np.int32)
    return Transactions.from_lists(
        offsets[starts], rows.items[entries], every, names, keys=keys, weights=weights, **amounts
    )
