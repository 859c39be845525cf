"""Sets of items with their counts. Every fraction is derived from those when asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.errors import InputError, unknown
from basketry.common.threads import run_all
from basketry.data.arrow import from_numpy
from basketry.data.rows import join_rows, lengths_of, take_rows
from basketry.kernels.arrays import Counts, Flags, Floats, RowIds, Rows
from basketry.measures import MEASURES, Contingency, lookup
from basketry.measures.contingency import ratio
from basketry.measures.registry import Measure
from basketry.patterns.frames import coded_lists
from basketry.patterns.origin import Origin

_WORTH_THREADS = 100_000


class PatternTable(ABC):
    """A subclass is a dataclass of its origin, its sides, its tallies and its extra columns."""

    origin: Origin
    counts: Counts
    extra: Mapping[str, NDArray[Any]]
    noun: ClassVar[tuple[str, str]]
    side_names: ClassVar[tuple[str, ...]]
    tally_names: ClassVar[tuple[str, ...]]
    label_names: ClassVar[tuple[str, ...]] = ()
    """Those of the extra columns that hold names, and not numbers."""
    usual_measures: ClassVar[tuple[str, ...]]
    all_measures: ClassVar[Iterable[str]]

    @property
    @abstractmethod
    def sides(self) -> tuple[Rows, ...]:
        """The columns that hold sets."""

    @property
    def stored_sides(self) -> tuple[Rows, ...]:
        """The same as `assemble` takes them, which may say more than which items a row has."""
        return self.sides

    def side_column(self, side: int) -> pa.ChunkedArray:
        return coded_lists(self.sides[side], self.origin.names)

    @property
    @abstractmethod
    def tallies(self) -> tuple[Counts, ...]:
        """The columns that hold counts."""

    @abstractmethod
    def measure(self, name: str) -> Floats:
        """A measure of each row."""

    @classmethod
    def assemble(
        cls,
        origin: Origin,
        sides: Iterable[Rows],
        tallies: Iterable[Counts],
        extra: Mapping[str, NDArray[Any]],
    ) -> Self:
        return cast(Callable[..., Self], cls)(origin, *sides, *tallies, extra)

    @classmethod
    def of(cls, table: "PatternTable") -> Self:
        return cls.assemble(table.origin, table.stored_sides, table.tallies, table.extra)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        """The batches of one result as a whole, under the origin of the last."""
        if len(parts) == 1:
            return parts[0]
        return cls.assemble(
            parts[-1].origin,
            map(join_rows, zip(*(part.stored_sides for part in parts), strict=True)),
            map(np.concatenate, zip(*(part.tallies for part in parts), strict=True)),
            {name: np.concatenate([p.extra[name] for p in parts]) for name in parts[0].extra},
        )

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The numbers of a column or measure, or each row's number of items for `length`."""
        if not isinstance(name, str):
            raise InputError("Brackets take a column's name. For rows, use filter() or head().")
        stored = dict(zip(self.tally_names, self.tallies, strict=True)) | dict(self.extra)
        if name in stored:
            values = stored[name].view()
            values.flags.writeable = False
            return values
        if name == "length":
            return np.asarray(sum(map(lengths_of, self.stored_sides)))
        if name not in self.all_measures:
            raise unknown("numeric column or measure", name, self.numeric_names)
        return self.measure(name)

    @property
    def numeric_names(self) -> list[str]:
        """Every name that rows can be sorted and filtered by."""
        return [*self.tally_names, "length", *self.all_measures, *self.extra]

    @property
    def nbytes(self) -> int:
        """The memory that the rows take."""
        arrays = [*(array for side in self.stored_sides for array in side), *self.tallies]
        return sum(array.nbytes for array in [*arrays, *self.extra.values()])

    def to_arrow(self) -> pa.Table:
        """An Arrow table, in which a set is a list of dictionary-coded items."""
        sides = self.side_names

        def column(name: str) -> pa.Array | pa.ChunkedArray:
            if name in sides:
                return self.side_column(sides.index(name))
            return from_numpy(self[name])

        names = [*sides, *self.tally_names, *self.usual_measures, *self.extra]
        # Backwards, as the measures take longest.
        columns = run_all(column, names[::-1], None if len(self) > _WORTH_THREADS else 1)
        return pa.Table.from_arrays(columns[::-1], names)

    def take(self, positions: RowIds) -> Self:
        """The rows at these positions."""
        return self.assemble(
            self.origin,
            [take_rows(side, positions) for side in self.stored_sides],
            [tally[positions] for tally in self.tallies],
            {name: values[positions] for name, values in self.extra.items()},
        )

    def where(self, flags: Flags) -> Self:
        """The flagged rows, with no copy if that is all of them."""
        return self if flags.all() else self.take(np.flatnonzero(flags))

    def described(self, *notes: str, **changes: Any) -> Self:
        """The same rows, with more notes, and any other changes to their origin."""
        origin = replace(self.origin, notes=(*self.origin.notes, *notes), **changes)
        return self.assemble(origin, self.stored_sides, self.tallies, self.extra)


@dataclass(frozen=True, eq=False, repr=False)
class SetColumns(PatternTable):
    """What itemsets and sequential patterns have in common."""

    origin: Origin
    sets: Rows
    counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    tally_names = ("count",)
    usual_measures = all_measures = ("support",)

    @property
    def sides(self) -> tuple[Rows, ...]:
        return (self.sets,)

    @property
    def tallies(self) -> tuple[Counts, ...]:
        return (self.counts,)

    def measure(self, name: str) -> Floats:
        if name not in self.all_measures:
            raise unknown(f"measure of {self.noun[1]} called", name, self.all_measures)
        return ratio(self.counts, self.origin.transactions)


@dataclass(frozen=True, eq=False, repr=False)
class ItemsetTable(SetColumns):
    noun = ("itemset", "itemsets")
    side_names = ("items",)


@dataclass(frozen=True, eq=False, repr=False)
class RuleColumns(PatternTable):
    """What rules have in common, whether their antecedents are sets or sequences."""

    origin: Origin
    antecedents: Rows
    consequents: Rows
    counts: Counts
    antecedent_counts: Counts
    consequent_counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    noun = ("rule", "rules")
    side_names = ("antecedent", "consequent")
    tally_names = ("count", "antecedent_count", "consequent_count")
    usual_measures = ("support", "confidence", "lift")
    all_measures: ClassVar[Iterable[str]] = MEASURES.keys()

    @property
    def sides(self) -> tuple[Rows, ...]:
        return self.antecedents, self.consequents

    @property
    def tallies(self) -> tuple[Counts, Counts, Counts]:
        return self.counts, self.antecedent_counts, self.consequent_counts

    @property
    def contingency(self) -> Contingency:
        return Contingency(*self.tallies, self.origin.transactions)

    @property
    def is_evaluated(self) -> bool:
        return "mined_count" in self.extra

    def measure(self, name: str) -> Floats:
        return self.known_measure(name)(self.contingency)

    @classmethod
    def known_measure(cls, name: str) -> Measure:
        return lookup(name)

    def with_measures(self, *names: str) -> Self:
        """The same rules with a column for each of these measures, or for all if none is named."""
        table = self.contingency
        wanted = [
            self.known_measure(name)
            for name in names or self.all_measures
            if name not in self.usual_measures
        ]
        return replace(self, extra={**self.extra, **{one.name: one(table) for one in wanted}})


@dataclass(frozen=True, eq=False, repr=False)
class RuleTable(RuleColumns):
    """Rules between two sets."""
