"""What itemsets and rules have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from basketry.common.errors import InputError, counted, unknown
from basketry.common.files import FilePath
from basketry.common.threads import run_all
from basketry.data.arrow import from_numpy
from basketry.data.rows import join_rows, lengths_of, take_rows
from basketry.data.vocabulary import Items
from basketry.kernels.arrays import Counts, Flags, Floats, RowIds, Rows
from basketry.results import filtering, sorting
from basketry.results.frames import coded_lists
from basketry.results.listings import Matches
from basketry.results.origin import Origin
from basketry.results.result import Result

_WORTH_THREADS = 100_000


class Patterns(Result):
    """Sets of items with their counts. Every fraction is derived from those when asked for.

    A subclass is a dataclass of its origin, its sides, its tallies and its extra columns.
    """

    counts: Counts
    extra: Mapping[str, NDArray[Any]]
    side_names: ClassVar[tuple[str, ...]]
    tally_names: ClassVar[tuple[str, ...]]
    usual_measures: ClassVar[tuple[str, ...]]
    all_measures: ClassVar[Iterable[str]]

    @property
    @abstractmethod
    def sides(self) -> tuple[Rows, ...]:
        """The columns that hold sets."""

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
    def concat(cls, parts: Sequence[Self]) -> Self:
        """The batches of one result as a whole, under the origin of the last."""
        if len(parts) == 1:
            return parts[0]
        return cls.assemble(
            parts[-1].origin,
            map(join_rows, zip(*(part.sides for part in parts), strict=True)),
            map(np.concatenate, zip(*(part.tallies for part in parts), strict=True)),
            {name: np.concatenate([p.extra[name] for p in parts]) for name in parts[0].extra},
        )

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a Parquet file that `save` or the command wrote."""
        from basketry.results.files.loading import load

        return load(path, cls)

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
            return np.asarray(sum(map(lengths_of, self.sides)))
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
        arrays = [*(array for side in self.sides for array in side), *self.tallies]
        return sum(array.nbytes for array in [*arrays, *self.extra.values()])

    def to_arrow(self) -> pa.Table:
        sides = dict(zip(self.side_names, self.sides, strict=True))

        def column(name: str) -> pa.Array | pa.ChunkedArray:
            if name in sides:
                return coded_lists(sides[name], self.origin.names)
            return from_numpy(self[name])

        names = [*sides, *self.tally_names, *self.usual_measures, *self.extra]
        # Backwards, as the measures take longest.
        columns = run_all(column, names[::-1], None if len(self) > _WORTH_THREADS else 1)
        return pa.Table.from_arrays(columns[::-1], names)

    def take(self, positions: RowIds) -> Self:
        return self.assemble(
            self.origin,
            [take_rows(side, positions) for side in self.sides],
            [tally[positions] for tally in self.tallies],
            {name: values[positions] for name, values in self.extra.items()},
        )

    def where(self, flags: Flags) -> Self:
        """The flagged rows, with no copy if that is all of them."""
        return self if flags.all() else self.take(np.flatnonzero(flags))

    def with_note(self, note: str) -> Self:
        """The same rows, with one more sentence in their summary."""
        origin = replace(self.origin, notes=(*self.origin.notes, note))
        return self.assemble(origin, self.sides, self.tallies, self.extra)

    def narrowed(self, kept: Flags, step: str, advice: str = "") -> Self:
        """The flagged rows, with a note on the step that chose them."""
        note = f"{step} kept {kept.sum():,} of {counted(len(self), *self.noun)}. {advice}"
        return self.where(kept).with_note(note.strip())

    def sort(self, *by: str, descending: bool | None = None) -> Self:
        """The rows in order of columns, measures or `length`. Ties keep their order.

        Unless `descending` says otherwise the best come first: high values, but low p-values,
        and sets in alphabetical order. Undefined values always come last.
        """
        return self.take(sorting.order(self, by, descending))

    def filter(
        self,
        mask: ArrayLike | None = None,
        *,
        contains: Items | None = None,
        antecedent_has: Items | None = None,
        consequent_has: Items | None = None,
        **bounds: float | None,
    ) -> Self:
        """The rows that meet every condition.

        Args:
            mask: One boolean for each row.
            contains: An item, or several, that a row must all hold, on either side.
            antecedent_has: The same for a rule's antecedent.
            consequent_has: The same for a rule's consequent.
            **bounds: Inclusive limits on a column, a measure or `length`, such as `min_lift=2`.
        """
        wanted = {
            "contains": contains,
            "antecedent_has": antecedent_has,
            "consequent_has": consequent_has,
        }
        return self.narrowed(*filtering.select(self, mask, wanted | bounds))

    def matches(self, data: Any, *, max_memory: int | str | None = None) -> Matches:
        """Every transaction that holds each set, or each rule's antecedent, row after row."""
        from basketry.results.matching import matches

        return matches(self, data, max_memory)
