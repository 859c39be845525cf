"""Cancelling the sales that were returned."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import counted, series
from basketry.common.notes import Note
from basketry.data import Transactions
from basketry.data.arrow import of_one_type, to_numpy
from basketry.data.attributes import POSITION
from basketry.data.rows import entries_of, lengths_of, offsets_of
from basketry.kernels.arrays import Flags, Floats, ItemCodes, RowIds, Rows
from basketry.kernels.encoding.returns import cancel_latest
from basketry.reading.assembly.joining import ordinals_of
from basketry.reading.encoding.keys import number_keys
from basketry.reading.job import Job
from basketry.reading.layouts.amounts import UNITS

_ROUNDING = 1e-9
"""Fractions of units, such as kilograms, need not cancel to the last bit."""


class _Lines(NamedTuple):
    """Returns, or the sales that one might cancel."""

    entries: RowIds
    """Each one's place among the items of all transactions."""
    units: Floats
    in_transaction: RowIds
    """A number for each pair of a transaction and an item, or -1."""
    of_customer: RowIds
    """The same for a customer and an item."""
    times: Floats
    positions: Floats


class Cancellation:
    """What some returns leave of the sales. The chunks are whole transactions under `names`."""

    def __init__(
        self, returns: Transactions, chunks: Iterable[Transactions], names: pa.Array, job: Job
    ) -> None:
        self._returns, self._job, self._items = returns, job, len(names)
        codes = to_numpy(pc.index_in(*of_one_type([returns.names, names])), null=-1)
        every = np.arange(len(returns.rows.items))
        self._back = back = self._lines(returns, every, codes[returns.rows.items])
        self._is_returned = np.isin(np.arange(len(names)), codes)
        sales = list(self._candidates(chunks))
        lines = _Lines(*map(np.concatenate, zip(*sales, back, strict=True)))
        is_return = np.arange(len(lines.units)) >= len(lines.units) - len(back.units)
        left = _left_over(lines, is_return)
        shares = np.divide(left, lines.units, out=np.ones(len(left)), where=lines.units > 0)
        is_touched = ~is_return & (left < lines.units)
        self._entries, self._shares = lines.entries[is_touched], shares[is_touched]
        self._tell(shares[is_return])
        self._has_matches = not is_return.all()

    def __bool__(self) -> bool:
        return self._has_matches

    def applied_to(self, chunks: Iterable[Transactions]) -> Iterator[Transactions]:
        """The same chunks again, without the returned units."""
        start = 0
        for chunk in chunks:
            shares = np.ones(len(chunk.rows.items))
            own = slice(*np.searchsorted(self._entries, [start, start + len(shares)]))
            shares[self._entries[own] - start] = self._shares[own]
            start += len(shares)
            yield _scaled(chunk, shares)

    def _candidates(self, chunks: Iterable[Transactions]) -> Iterator[_Lines]:
        start = 0
        for chunk in chunks:
            entries = self._entries_near_returns(chunk)
            lines = self._lines(chunk, entries, chunk.rows.items[entries])
            is_near = _among(lines.in_transaction, self._back.in_transaction)
            is_near |= _among(lines.of_customer, self._back.of_customer)
            yield _Lines._make(each[is_near] for each in lines._replace(entries=start + entries))
            start += len(chunk.rows.items)

    def _entries_near_returns(self, chunk: Transactions) -> RowIds:
        """Those of a returned item, in a transaction or of a customer that has a return."""
        is_near = np.zeros(len(chunk), bool)
        for own, known in self._owners(chunk):
            is_near |= _numbers_among(own, known) >= 0
        rows = np.flatnonzero(is_near)
        entries = entries_of(chunk.rows.offsets[rows], offsets_of(lengths_of(chunk.rows)[rows]))
        return entries[self._is_returned[chunk.rows.items[entries]]]

    def _owners(self, data: Transactions) -> list[tuple[pa.Array, pa.Array]]:
        """The keys and the customers of these transactions, each beside those of the returns."""
        nobody = pa.nulls(len(data), pa.int8()), pa.nulls(1, pa.int8())
        known = self._returns
        return [
            nobody if known.keys is None else (data.keys, known.keys),
            (data.row_columns["customer"], known.row_columns["customer"])
            if self._job.has("customer")
            else nobody,
        ]

    def _lines(self, data: Transactions, entries: RowIds, codes: ItemCodes) -> _Lines:
        """A line for each of these entries, whose items have these codes, or -1 if never sold."""
        owners = np.searchsorted(data.rows.offsets, entries, "right") - 1

        def pairs(own: pa.Array, known: pa.Array) -> RowIds:
            numbers = _numbers_among(own, known)[owners]
            return np.where((numbers >= 0) & (codes >= 0), numbers * self._items + codes, -1)

        def ordinals(name: str) -> Floats:
            column = data.row_columns.get(name)
            return np.zeros(len(codes)) if column is None else ordinals_of(column)[owners]

        in_transaction, of_customer = starmap(pairs, self._owners(data))
        units = np.nan_to_num(_units_of(data)[entries])
        return _Lines(
            entries, units, in_transaction, of_customer, ordinals("time"), ordinals(POSITION)
        )

    def _tell(self, unmatched: Floats) -> None:
        """`unmatched` is the share of each return that found no sale."""
        notes, job = self._job.notes, self._job
        if (unmatched < 1).any():
            notes.add(f"{describe(self._returns, 1 - unmatched)} cancelled what had been sold.")
        if not unmatched.any():
            return
        lacking = [f"${name}" for name in ("customer", "time") if not job.has(name)]
        where = "in the same transaction" if job.customer is None else "by that customer"
        advice = (
            f"With {series(lacking, 'and')}, they would cancel earlier purchases."
            if job.customer is None
            else "The sale may be older than the data, or under another name or customer."
        )
        dropped = describe(self._returns, unmatched)
        notes.add(Note(f"Dropped {dropped} with no sale {where}.", advice))


def describe(returns: Transactions, shares: Floats) -> str:
    """How many of the returns have a share, and how much those shares come to."""
    sums = {name: float(np.nansum(each * shares)) for name, each in returns.amounts.items()}
    sizes = [_units(sums["quantity"])] if "quantity" in sums else []
    sizes += [f"worth {sums['revenue']:,.2f}"] if "revenue" in sums else []
    return counted(int(np.count_nonzero(shares)), "return") + f" ({', '.join(sizes)})" * bool(sizes)


def _units(number: float) -> str:
    return "1 unit" if number == 1 else f"{number:,.12g} units"


def without_ledger(data: Transactions) -> Transactions:
    """The transactions without the columns that only served to match returns."""
    if UNITS not in data.amounts and POSITION not in data.row_columns:
        return data
    amounts = {name: each for name, each in data.amounts.items() if name != UNITS}
    columns = {name: each for name, each in data.row_columns.items() if name != POSITION}
    return data.with_columns(amounts=amounts, row_columns=columns)


def _units_of(data: Transactions) -> Floats:
    known = (data.amounts[name] for name in (UNITS, "quantity", "revenue") if name in data.amounts)
    return next(known, np.ones(len(data.rows.items)))


def _numbers_among(keys: pa.Array, known: pa.Array) -> RowIds:
    """A number for each key that is among those known, or else -1. A null is nobody's key."""
    if keys.null_count == len(keys):
        return np.full(len(keys), -1)
    numbers, _ = number_keys([known, keys])
    own = numbers[len(known) :].astype(np.int64)
    return np.where((own <= numbers[: len(known)].max()) & to_numpy(keys.is_valid()), own, -1)


def _among(pairs: RowIds, known: RowIds) -> Flags:
    found = pairs >= 0
    found[found] = np.isin(pairs[found], known)
    return found


def _left_over(lines: _Lines, is_return: Flags) -> Floats:
    """The units of each line that nothing cancels."""
    units = np.where(is_return, -lines.units, lines.units)
    # An unknown time lets a return come after every sale, and a sale before every return.
    times = np.where(np.isnan(lines.times), np.where(is_return, np.inf, -np.inf), lines.times)
    rounds: list[tuple[Any, ...]] = [
        (lines.in_transaction, is_return),
        (lines.of_customer, times, lines.positions),
    ]
    if lines.times.any():  # Lines of one day may be in any order, as when the newest come first.
        rounds.append((lines.of_customer, times, is_return, lines.positions))
    for groups, *order in rounds:
        chosen = np.flatnonzero(groups >= 0)
        chosen = chosen[np.lexsort([key[chosen] for key in (*order[::-1], groups)])]
        cancel_latest(groups[chosen], own := units[chosen], np.empty(len(chosen), np.int64))
        units[chosen] = own
    return np.where(abs(units) > _ROUNDING * lines.units, abs(units), 0)


def _scaled(data: Transactions, shares: Floats) -> Transactions:
    """Each entry's amounts times its share. A transaction of which nothing is left goes."""
    kept = shares > 0
    offsets = offsets_of(kept.view(np.int8))[data.rows.offsets]
    # Rounding makes 3 times a third of it 1 again.
    amounts = {
        name: np.where(shares < 1, np.round(each * shares, 9), each)[kept]
        for name, each in data.amounts.items()
    }
    rest = replace(data, rows=Rows(offsets, data.rows.items[kept]), amounts=amounts)
    return rest.take(np.flatnonzero((np.diff(offsets) > 0) | (lengths_of(data.rows) == 0)))
