"""Transactions, as every miner takes them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from numbers import Real
from typing import Any, ClassVar, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.checks import whole_number
from basketry.common.errors import InputError
from basketry.data.arrow import from_numpy, list_array
from basketry.data.attributes import UNCUT, attribute, ordered_values, stored
from basketry.data.catalogue import Catalogue
from basketry.data.categories import categorised
from basketry.data.conditions import NO_MATCH, meeting
from basketry.data.lookups import new_names
from basketry.data.rows import entries_of, offsets_of
from basketry.data.validation import check_columns, check_items
from basketry.data.vocabulary import Item as Item
from basketry.data.vocabulary import as_item, by_frequency, vocabulary_of
from basketry.kernels.arrays import Counts, Floats, ItemCodes, Offsets, RowIds, Rows

Made = TypeVar("Made")


class Dataset:
    """Transactions, wherever they are. The defaults suit those that are read anew for each pass."""

    names: pa.Array
    """The item of each code: distinct, and of type string, int64 or binary."""
    counts: Counts
    """The weight of the transactions that hold each item, by code."""
    total: int
    """The number of transactions, each counted as often as its weight says."""
    notes: tuple[str, ...] = ()
    """What the reader skipped, merged or found suspicious."""
    catalogue: Catalogue = Catalogue()
    sets_per_pass: ClassVar[int] = 1 << 20
    """How many sets are worth counting at once, although the first might make others needless."""
    is_lasting: ClassVar[bool] = False
    """Whether a result may keep it, to count in later."""
    unit: ClassVar[str] = "transaction"

    def chunks(self) -> Iterator["Transactions"]:
        """All transactions, in parts that share their codes."""
        raise NotImplementedError

    def with_ids(self) -> Iterator["Transactions"]:
        """The chunks, in which a transaction with no key has its position among all as one."""
        start = 0
        for chunk in self.chunks():
            start += len(chunk)
            keys = from_numpy(np.arange(start - len(chunk), start)) if chunk.keys is None else None
            yield chunk if keys is None else chunk.with_columns(keys=keys)

    def prepared(self, prepare: Callable[["Transactions"], Made]) -> Callable[[], Iterable[Made]]:
        """Something made of each chunk, such as an index. Call the outcome for each pass."""
        return lambda: map(prepare, self.chunks())

    def item_counts(self) -> dict[Item, int]:
        """How many transactions hold each item, most frequent first, then by name."""
        return by_frequency(self.names, self.counts)


@dataclass(eq=False)
class ItemStatistics(Dataset):
    """Transactions that are somewhere else. Their counts are enough to plan a search."""

    names: pa.Array
    counts: Counts
    total: int


class SetStatistics(ItemStatistics):
    """The same, where the counts of some sets are known too."""

    def count(self, sets: Rows, threads: int | None) -> Counts:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Transactions(Dataset):
    """Baskets of items. Make them with `read`."""

    rows: Rows
    names: pa.Array
    weights: Counts | None = None
    """How many times each transaction counts, at least once."""
    notes: tuple[str, ...] = ()
    keys: pa.Array | None = None
    """What identifies each transaction, if anything does. Several key columns make a struct."""
    amounts: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Columns with a number for each of `rows.items`, such as its `quantity` and `revenue`."""
    row_columns: Mapping[str, pa.Array] = field(default_factory=dict)
    """Columns with a value for each transaction, such as its `customer` and `time`."""
    catalogue: Catalogue = field(default_factory=Catalogue)
    sets_per_pass = 0
    is_lasting = True

    @classmethod
    def from_lists(
        cls,
        offsets: Offsets,
        values: np.ndarray[Any, Any],
        code_of: ItemCodes,
        names: pa.Array,
        *,
        amounts: Mapping[str, Floats] | None = None,
        **others: Any,
    ) -> "Transactions":
        """Transactions from lists in which the value v stands for names[code_of[v]].

        Repeats merge, adding up their amounts. Values whose code is -1 go, as do unused names.
        """
        from basketry.data.item_codes import recode_rows, sum_repeats  # Imports Numba.

        rows, counts = recode_rows(offsets, values, code_of, len(names))
        if amounts:
            others["amounts"] = sum_repeats(offsets, code_of[values], amounts, len(names))
        if not counts.all():
            used = np.flatnonzero(counts)
            rows = Rows(rows.offsets, (np.cumsum(counts > 0, dtype=np.int32) - 1)[rows.items])
            names, counts = names.take(from_numpy(used)), counts[used]
        made = cls(rows, names, **others).vouched_for()
        return made.with_counts(counts) if made.weights is None else made

    def with_counts(self, counts: Counts) -> "Transactions":
        """Fill in `counts`, which are already known."""
        vars(self)["counts"] = counts
        return self.vouched_for()

    def with_columns(self, **columns: Any) -> "Transactions":
        """The same rows, with other `amounts`, `row_columns`, `keys`, `notes` or `names`."""
        made = replace(self, **columns)
        known = vars(self).keys() & {"counts", "is_sound"}
        vars(made).update({name: vars(self)[name] for name in known})
        return made

    def vouched_for(self) -> "Transactions":
        """Record that these arrays are sound, which spares them the `check`."""
        vars(self)["is_sound"] = True
        return self

    def check(self) -> None:
        """Refuse transactions that were put together by hand, and wrongly."""
        if "is_sound" not in vars(self):
            check_items(self.rows, self.names)
            check_columns(
                self.rows, self.weights, [self.keys, *self.row_columns.values()], self.amounts
            )
            self.vouched_for()

    def __len__(self) -> int:
        return len(self.rows.offsets) - 1

    def __repr__(self) -> str:
        weighed = "" if self.total == len(self) else f" (weighing {self.total:,})"
        head = (
            f"<{type(self).__name__}: {len(self):,} baskets{weighed} of {len(self.names):,} items>"
        )
        return "\n".join([head, *(f"  {note}" for note in self.notes)])

    @cached_property
    def total(self) -> int:  # type: ignore[override]
        return len(self) if self.weights is None else int(self.weights.sum())

    @property
    def row_weights(self) -> Counts:
        """`weights`, or ones if there are none."""
        return np.ones(len(self), np.int64) if self.weights is None else self.weights

    @cached_property
    def counts(self) -> Counts:  # type: ignore[override]
        from basketry.kernels.indexes.rows import count_items  # Imports Numba.

        counts = np.zeros(len(self.names), np.int64)
        count_items(self.rows, counts[:0] if self.weights is None else self.weights, counts)
        return counts

    @cached_property
    def ids(self) -> list[Any]:
        """Each transaction's key (a tuple if it has several columns), or its position from 0."""
        ids = self.id_column().to_pylist()
        return [tuple(one.values()) if isinstance(one, dict) else one for one in ids]

    def attribute(self, name: str) -> pa.Array:
        """Each transaction's `size`, `customer`, kept column, or a period such as `month`."""
        return attribute(name, self.rows, self.row_columns)

    @property
    def attributes(self) -> pa.Table:
        """The customer, the time and the kept columns, with a row for each transaction."""
        columns = stored(self.row_columns)
        return pa.Table.from_arrays([self.id_column(), *columns.values()], ["", *columns]).select(
            range(1, len(columns) + 1)  # With no column left, it still has its rows.
        )

    def where(
        self, mask: Any = None, /, *, since: Any = None, until: Any = None, **values: Any
    ) -> "Transactions":
        """The transactions that meet every condition, as in `where(store="north", month=3)`.

        Args:
            mask: True or False for each transaction.
            since: The earliest time: a date, or text such as "2025-03-01" or "2025-Q2".
            until: The first time that is left out.
            values: For any attribute, a value, or a list that means any of its values. None
                stands for no value. One that no transaction has is refused.
        """
        self.check()
        kept = meeting(self.attribute, len(self), mask, since, until, values)
        part = self.take(np.flatnonzero(kept))
        return (
            part if len(part) or not len(self) else part.with_columns(notes=(*self.notes, NO_MATCH))
        )

    def groups(self, by: str) -> dict[Any, "Transactions"]:
        """The transactions of each value of an attribute, in order. Those with none are in none."""
        self.check()
        values, positions = ordered_values(self.attribute(by))
        order = np.argsort(positions, kind="stable")
        starts = np.searchsorted(positions[order], np.arange(len(values) + 1))
        keyed = self.with_columns(keys=self.id_column())
        return {
            value: keyed.take(order[start:stop])
            for value, (start, stop) in zip(values, pairwise(starts), strict=True)
        }

    def id_column(self) -> pa.Array:
        """`ids` as an Arrow array."""
        return from_numpy(np.arange(len(self))) if self.keys is None else self.keys

    def item_counts(self) -> dict[Item, int]:
        self.check()
        return super().item_counts()

    def chunks(self) -> Iterator["Transactions"]:
        return iter([self])

    def prepared(self, prepare: Callable[["Transactions"], Made]) -> Callable[[], Iterable[Made]]:
        return cache(lambda: [prepare(self)])

    def to_arrow(self) -> pa.Array:
        """The baskets as an Arrow list column of plain items."""
        self.check()
        return list_array(self.rows.offsets, self.names.take(from_numpy(self.rows.items)))

    def take(self, positions: RowIds) -> "Transactions":
        """The transactions at these positions. They keep their ids."""
        return self.rows_at(positions).recoded(
            np.arange(len(self.names), dtype=np.int32), self.names
        )

    def rows_at(self, positions: RowIds) -> "Transactions":
        """The same under the codes here, of which some may then be unused."""
        starts = self.rows.offsets[:-1][positions]
        offsets = offsets_of(self.rows.offsets[1:][positions] - starts)
        entries = entries_of(starts, offsets)
        return Transactions(
            Rows(offsets, self.rows.items[entries]),
            self.names,
            weights=None if self.weights is None else self.weights[positions],
            notes=self.notes,
            catalogue=self.catalogue,
            keys=self.id_column().take(from_numpy(positions)),
            amounts={name: each[entries] for name, each in self.amounts.items()},
            row_columns={
                name: each.take(from_numpy(positions)) for name, each in self.row_columns.items()
            },
        )

    def split(self, fraction: float, seed: int = 0) -> tuple["Transactions", "Transactions"]:
        """A random `fraction` of the transactions, and the rest: to mine one and test on the other.

        A transaction of weight w stands for w of them, which may fall on either side.
        """
        if not isinstance(fraction, Real) or not 0 < fraction < 1:
            raise InputError(f"fraction lies between 0 and 1, such as 0.8; {fraction!r} does not.")
        self.check()
        random = np.random.default_rng(whole_number("seed", seed, least=0))
        if self.weights is None:
            chosen = random.permutation(len(self)) < round(fraction * len(self))
            return self.take(np.flatnonzero(chosen)), self.take(np.flatnonzero(~chosen))
        shares = random.binomial(self.weights, fraction)
        first, second = (
            replace(self, weights=weights).take(np.flatnonzero(weights))
            for weights in (shares, self.weights - shares)
        )
        return first, second

    def with_categories(self, table: Any) -> "Transactions":
        """The transactions with a category for each item, for `level`, `across` and `within`.

        Args:
            table: A file or a frame: the item or its code, then a column for each level, finest
                first. A mapping gives one level, `category`.
        """
        self.check()
        catalogue, notes = categorised(table, self.names, self.catalogue, self.notes)
        return self.with_columns(catalogue=catalogue, notes=notes)

    def map_items(self, mapping: Any) -> "Transactions":
        """Rename items by a mapping, a function, a Series, or a frame or file of two columns.

        Items that get one name merge. Those mapped to None go, and those not in `mapping` stay,
        as text if they are integers and the others have become text. 58 matches "58".
        """
        self.check()
        items = self.names.to_pylist()
        is_function = callable(mapping)
        renamed = map(mapping, items) if is_function else new_names(mapping, items, self.catalogue)
        names, code_of = vocabulary_of(map(as_item, renamed))
        columns = {name: each for name, each in self.row_columns.items() if name != UNCUT}
        return replace(self, row_columns=columns, catalogue=Catalogue()).recoded(code_of, names)

    def recoded(self, code_of: ItemCodes, names: pa.Array) -> "Transactions":
        """The transactions with names[code_of[c]] for each code c, merged as by `from_lists`."""
        others = ("weights", "notes", "keys", "amounts", "row_columns", "catalogue")
        kept = {name: getattr(self, name) for name in others}
        return self.from_lists(*self.rows, code_of, names, **kept)
