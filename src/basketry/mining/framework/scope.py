"""The items that a result may hold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from basketry.data import Dataset, Transactions
from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.levels.hierarchy import ancestors_among
from basketry.judging.recount import Recounter
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds
from basketry.patterns.origin import Origin


@dataclass(frozen=True, eq=False)
class Scope:
    """A result's codes number its items in the order of their names."""

    data: Dataset
    codes: ItemCodes
    """Each item's code in the data."""
    names: pa.Array
    counts: Counts
    ancestors: ItemCodes
    """Each item's among these, with a column for each level if the data holds them all."""

    @classmethod
    def of(cls, data: Dataset, chosen: Flags) -> Self:
        codes = np.flatnonzero(chosen).astype(np.int32)
        if data.names.type == pa.int64():
            values = to_numpy(data.names)
            codes = codes[np.argsort(values[codes])]
            names = from_numpy(values[codes])
        else:
            import pyarrow.compute as pc

            names = data.names.take(from_numpy(codes))
            order = pc.sort_indices(names)
            codes, names = codes[to_numpy(order)], names.take(order)
        return cls(data, codes, names, data.counts[codes], ancestors_among(names, data.catalogue))

    @property
    def transactions(self) -> Transactions:
        assert isinstance(self.data, Transactions), "The transactions are not in memory."
        return self.data

    @cached_property
    def recounter(self) -> Recounter:
        """It counts sets that are given in the codes here."""
        return Recounter(self.data, self.codes)

    @property
    def origin(self) -> Origin:
        source = self.data if self.data.is_lasting else None
        size = self.data.total, len(self.data.names)
        return Origin(
            self.names,
            *size,
            source=source,
            item_columns=self.data.catalogue.columns,
            unit=self.data.unit,
        )

    @cached_property
    def ranking(self) -> RowIds:
        """The codes here, most frequent first."""
        return np.argsort(-self.counts, kind="stable")

    def own_codes(self) -> ItemCodes:
        """For each code in the data, its code here or -1."""
        codes = np.full(len(self.data.names), -1, np.int32)
        codes[self.codes] = np.arange(len(self.codes))
        return codes

    def positions(self, flags: Flags) -> tuple[int, ...]:
        """The codes here of items flagged by their codes in the data."""
        return tuple(np.flatnonzero(flags[self.codes]).tolist())
