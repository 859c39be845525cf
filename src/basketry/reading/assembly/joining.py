"""Chunks, each with its own vocabulary, joined into one set of transactions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, quoted
from basketry.data import Transactions
from basketry.data.arrow import concatenated, from_numpy, to_numpy
from basketry.data.attributes import POSITION
from basketry.data.disk.chunk_store import stacked
from basketry.data.item_codes import places_of
from basketry.data.rows import lengths_of, offsets_of
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Rows
from basketry.reading.doubts import Doubt
from basketry.reading.encoding.items import merge_names
from basketry.reading.encoding.keys import number_keys
from basketry.reading.encoding.numbering import numbered

_ORDERED = ("time", POSITION)


def join(chunks: Iterable[Transactions], by_key: bool, mixed: bool = False) -> Transactions:
    """All transactions in order. With `by_key`, those that share a key become one."""
    parts = [chunk for chunk in chunks if len(chunk)]
    if not parts:
        nothing = Rows(np.zeros(1, np.int64), np.empty(0, np.int32))
        return Transactions(nothing, merge_names([])[0])
    if len(parts) == 1 and not by_key:
        return parts[0]
    if any(part.amounts.keys() != parts[0].amounts.keys() for part in parts):
        raise InputError("Only some of the files give their items' quantities or values.")
    names, new_codes = merge_names([part.names for part in parts], mixed)
    counts = np.zeros(len(names), np.int64)
    for part, code_of in zip(parts, new_codes, strict=True):
        counts[code_of] += part.counts
        part.rows.items[:] = code_of[part.rows.items]
    if by_key:
        numbers, distinct_keys = number_keys([part.keys for part in parts])
        if len(distinct_keys) < len(numbers):
            return _merged(parts, names, numbers, distinct_keys)
    return replace(stacked(parts), names=names).with_counts(counts)


def _merged(
    parts: list[Transactions], names: pa.Array, numbers: ItemCodes, keys: pa.Array
) -> Transactions:
    """Row r of all parts goes into transaction numbers[r]."""
    steps = np.diff(numbers, prepend=np.int32(-1), append=np.int32(len(keys)))
    if steps.min() >= 0:  # The rows of each are neighbours already.
        whole = stacked([replace(part, keys=None, row_columns={}) for part in parts])
        rows = Rows(whole.rows.offsets[steps > 0], whole.rows.items)
        others: dict[str, Any] = {"amounts": whole.amounts}
    else:
        rows, others = _regrouped(parts, numbers, len(keys))
    if parts[0].weights is not None:
        others["weights"] = _one_weight([part.weights for part in parts], numbers, keys)
    others["row_columns"] = {
        name: _one_value(name, concatenated([p.row_columns[name] for p in parts]), numbers, keys)
        for name in parts[0].row_columns
    }
    parts.clear()
    every = np.arange(len(names), dtype=np.int32)
    return Transactions.from_lists(*rows, every, names, keys=keys, **others)


def _regrouped(
    parts: list[Transactions], numbers: ItemCodes, size: int
) -> tuple[Rows, dict[str, Any]]:
    """The items and amounts, sorted by their row's number. A part at a time, to spare memory."""
    owners = np.split(numbers, np.cumsum(list(map(len, parts[:-1])), dtype=int))
    lengths = np.zeros(size, np.int64)
    for part, owner in zip(parts, owners, strict=True):
        np.add.at(lengths, owner, lengths_of(part.rows))
    offsets = offsets_of(lengths)
    items, next_place = np.empty(offsets[-1], np.int32), offsets.copy()
    amounts = {name: np.empty(len(items)) for name in parts[0].amounts}
    for part, owner in zip(parts, owners, strict=True):
        places = places_of(owner.repeat(lengths_of(part.rows)), next_place)
        items[places] = part.rows.items
        for name, each in amounts.items():
            each[places] = part.amounts[name]
    return Rows(offsets, items), {"amounts": amounts}


def _one_value(name: str, column: pa.Array, numbers: ItemCodes, keys: pa.Array) -> pa.Array:
    """Each transaction's earliest time or position, or else the value that its rows agree on."""
    is_least = name in _ORDERED
    known = np.flatnonzero(to_numpy(column.is_valid()))
    ranks = (ordinals_of(column) if is_least else numbered([column])[0])[known].astype(np.float64)
    least = np.full(len(keys), np.inf)
    np.minimum.at(least, numbers[known], ranks)
    agrees = ranks == least[numbers[known]]
    chosen = np.empty(len(keys), np.int64)
    chosen[numbers] = np.arange(len(numbers))
    chosen[numbers[known[agrees]]] = known[agrees]
    if not (is_least or agrees.all()):
        row = known[agrees.argmin()]
        values = column.take(from_numpy(np.array([chosen[numbers[row]], row]))).to_pylist()
        fact = (
            f"The rows of the transaction {keys[numbers[row]].as_py()!r} differ in their {name} "
            f"({quoted(values)})"
        )
        apart = f"{option('transaction')} every column that tells transactions apart."
        if name == "customer":
            raise Doubt(f"{fact}, so its id is not its own.", otherwise=f"Give {apart}")
        raise InputError(
            f"{fact}, but {option('keep')} takes one value for all of it. "
            f"Leave that column out, or give {apart}"
        )
    return column.take(from_numpy(chosen))


def ordinals_of(column: pa.Array) -> Floats:
    """Times or numbers as floats in the same order, with NaN for a null."""
    numbers = column.view(pa.int64()) if pa.types.is_timestamp(column.type) else column
    return to_numpy(numbers.cast(pa.float64(), safe=False), null=np.nan)


def _one_weight(parts: list[Any], numbers: ItemCodes, keys: pa.Array) -> Counts:
    by_row, weights = np.concatenate(parts), np.empty(len(keys), np.int64)
    weights[numbers] = by_row
    differing = numbers[weights[numbers] != by_row]
    if len(differing):
        raise InputError(
            f"The rows of the transaction {keys[differing[0]].as_py()!r} differ in "
            f"{option('weight')}, which is one number for all of it. "
            f"The units bought on each line go in {option('quantity')}."
        )
    return weights
