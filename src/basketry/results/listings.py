"""Results that are plain tables."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pyarrow as pa

from basketry.common.errors import counted
from basketry.data.arrow import from_numpy
from basketry.kernels.arrays import RowIds
from basketry.patterns.origin import Origin
from basketry.results.display.preview import Column, Preview, column_of, preview_of
from basketry.results.result import Result

_LENGTHS_SHOWN = 4


@dataclass(frozen=True, eq=False, repr=False)
class Listing(Result):
    """A result that is held as an Arrow table."""

    origin: Origin
    table: pa.Table
    item_names: ClassVar[tuple[str, ...]] = ()
    """The columns of items, in a kind that can be loaded."""
    figures: ClassVar[tuple[str, ...]] = ()
    """The columns of counts, amounts and measures. Any other identifies, whatever its type."""

    def __len__(self) -> int:
        return len(self.table)

    def take(self, positions: RowIds) -> Self:
        return replace(self, table=self.table.take(from_numpy(positions)))

    def to_arrow(self) -> pa.Table:
        return self.table

    def preview(self, rows: int) -> Preview:
        labels = set(self.table.column_names).difference(self.figures)
        return preview_of(self.head(rows).table, len(self), labels)


class Matches(Listing):
    """Pairs of a `row` and a `transaction`, and for rules the column `has_consequent`."""

    noun = ("match", "matches")


class HitRates(Listing):
    """For each `method`: the `baskets` tried, those `served`, the `hits` and the `hit_rate`."""

    noun = ("hit rate", "hit rates")
    figures = ("baskets", "served", "hits", "hit_rate")


class Survey(Listing):
    """Numbers of itemsets, with the columns `min_count`, `min_support`, `length` and `itemsets`."""

    noun = ("count", "counts")

    def size_in_words(self, rows: int) -> str:
        thresholds = len(set(self.table["min_count"].to_pylist()))
        return f"Itemsets counted at {counted(thresholds, 'threshold')},"

    def preview(self, rows: int) -> Preview:
        """A line for every threshold, however few `rows` are asked for, with lengths across."""
        found: dict[tuple[int, float], dict[int, int]] = defaultdict(dict)
        for row in self:
            found[row.min_count, row.min_support][row.length] = int(row.itemsets)
        longest = [max((n for n in sets if sets[n]), default=0) for sets in found.values()]
        columns = [
            column_of("min_count", [count for count, _ in found]),
            Column("min_support", [f"{support:.3g}" for _, support in found], numeric=True),
            column_of("itemsets", [sum(sets.values()) for sets in found.values()]),
            column_of("longest", longest),
        ]
        for length in range(1, min(max(longest, default=0), _LENGTHS_SHOWN) + 1):
            cells = [_roughly(sets.get(length, 0)) for sets in found.values()]
            columns.append(Column(f"of {length}", cells, numeric=True))
        return Preview(columns, 0, "The columns named 'of N' count the itemsets of N items.")


def _roughly(number: int) -> str:
    return f"{number:,}" if number < 10**6 else f"{number:.1e}"
