"""The best rows of a result, and a choice among them that does not repeat itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, counted, label, printable
from basketry.data.arrow import from_numpy
from basketry.data.vocabulary import Item
from basketry.patterns.ordering import sort_key
from basketry.results import Result
from basketry.results.patterns import Patterns

Sides = tuple[list[int], ...]

_HEAD_START = 10  # Added to ranks, so that the first few rows count as nearly equal.
_PER_ITEM = 5  # What one more item multiplies a row's rank by: short rows are easier to act on.


@dataclass(frozen=True)
class Ranking:
    """The first rows of a result of `total`, best first."""

    rows: Patterns
    by: str
    total: int
    whole: Patterns | None = None
    """The result that the rows were taken from."""

    @property
    def scope(self) -> str:
        """How much of the result this is, in words."""
        everything = counted(self.total, *self.rows.noun)
        if len(self.rows) == self.total:
            return everything
        return f"The best {len(self.rows):,} of {everything}, by {self.by}"

    @cached_property
    def sides(self) -> list[Sides]:
        """Each row's item codes, side by side."""
        columns = []
        for offsets, items in self.rows.sides:
            codes = items.tolist()
            columns.append([codes[start:stop] for start, stop in pairwise(offsets.tolist())])
        return list(zip(*columns, strict=True))

    @cached_property
    def items(self) -> list[list[int]]:
        """Each row's item codes, whichever their side."""
        return [list(chain(*sides)) for sides in self.sides]

    @cached_property
    def vocabulary(self) -> dict[int, Item]:
        """The item of each code in these rows, and of no other."""
        codes = sorted(set(chain(*self.items)))
        items = self.rows.origin.names.take(from_numpy(np.array(codes, np.int64)))
        return dict(zip(codes, items.to_pylist(), strict=True))

    @cached_property
    def names(self) -> dict[int, str]:
        return {code: name_of(item) for code, item in self.vocabulary.items()}

    def varied(self, fatigue: float) -> Iterator[int]:
        """The rows that tie items together, good and short ones first.

        Each row given multiplies by `fatigue` the rank of every other that shares an item with it.
        A row that shares two is the same finding again, and is never given.
        """
        lengths = self.rows["length"]
        ranks = np.log(np.arange(len(lengths)) + _HEAD_START) + lengths * np.log(_PER_ITEM)
        ranks[~self.rows.ties_items()] = np.inf
        owners = np.arange(len(lengths)).repeat(lengths)
        codes = np.fromiter(chain(*self.items), np.int64)
        while np.isfinite(ranks).any():
            yield (row := int(ranks.argmin()))
            shared = np.bincount(owners[np.isin(codes, self.items[row])], minlength=len(ranks))
            ranks += np.where(shared > 1, np.inf, shared * np.log(fatigue))


def rank(result: object, by: str | None, top: int) -> Ranking:
    """The `top` best rows. Among equals the shorter comes first, then the more confident."""
    if not isinstance(result, Patterns) or result.label_names:
        way_out = "Save it as a .csv file." if isinstance(result, Result) else "Mine them first."
        raise InputError(f"This shows rules or itemsets, not {type(result).__name__}. {way_out}")
    by = result.usual_order if by is None else by
    result[by]  # Refuses whatever is not a number.
    key, top = sort_key(result, by), whole_number("top", top)
    rows = result
    if len(result) > top:  # Sorting millions of rows would cost more than all the drawing.
        contenders = np.flatnonzero(~(key > np.partition(key, top - 1)[top - 1]))
        rows, key = result.take(contenders), key[contenders]
    last_resort = sort_key(rows, rows.tie_breaker)
    order = np.lexsort([last_resort, rows["length"], key])
    return Ranking(rows.take(order[:top]), by, len(result), result)


def name_of(item: object) -> str:
    return printable(item if isinstance(item, str) else label(item))
