"""What each column of a sample holds, whatever it is called."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.data.arrow import concatenated, from_numpy, to_numpy
from basketry.data.times import is_time
from basketry.data.vocabulary import clean
from basketry.kernels.arrays import Flags, Floats, ItemCodes
from basketry.options.reading import Column
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.items import cleaned, decoded, distinct
from basketry.reading.encoding.numbers import NULL_WORDS, numbers_among, readings_of
from basketry.reading.inference.header import has_number
from basketry.reading.layouts.basket import holds_lists
from basketry.reading.shares import mostly, share
from basketry.reading.tables import Batch, folded, spread_out

_CELLS_TO_READ = 300


class Profile:
    """A column's cells. Shares are of the filled ones, among some from all over the column."""

    def __init__(self, name: Column, position: int, cells: pa.Array) -> None:
        self.name, self.position = name, position
        self.holds_lists = holds_lists(cells)
        self.is_nested = pa.types.is_nested(cells.type)
        self._cells = pa.nulls(len(cells)) if self.is_nested else cells

    def __len__(self) -> int:
        return len(self._cells)

    @cached_property
    def _numbered(self) -> tuple[ItemCodes, pa.Array]:
        return distinct(self._cells)

    @cached_property
    def codes(self) -> ItemCodes:
        """A number for each cell's value, or -1 if it is empty."""
        codes, values = self._numbered
        is_empty = ~to_numpy(values.is_valid())
        if values.type in (pa.string(), pa.large_string()):
            is_empty |= to_numpy(pc.binary_length(values)) == 0
        return np.where(is_empty[codes], -1, codes).astype(np.int32)

    @property
    def filled(self) -> Flags:
        return self.codes >= 0

    @cached_property
    def variety(self) -> int:
        return int(np.count_nonzero(np.bincount(self.codes[self.filled])))

    @cached_property
    def cells(self) -> list[str]:
        """As text, in the same rows for each column of a sample."""
        codes, values = self._numbered
        some = values.take(from_numpy(codes[spread_out(len(codes), _CELLS_TO_READ)]))
        if some.type == pa.string():
            return [cell or "" for cell in cleaned(some).to_pylist()]
        return [clean(text_of(cell)) for cell in some.to_pylist()]

    @cached_property
    def texts(self) -> list[str]:
        return [cell for cell in self.cells if cell and cell not in NULL_WORDS]

    @cached_property
    def stock(self) -> frozenset[str]:
        return frozenset(self.texts)

    @cached_property
    def numbers(self) -> Floats:
        """For each of `texts`, with NaN for a word."""
        return numbers_among(self.texts)

    def mostly(self, test: Callable[[str], object]) -> bool:
        return mostly(map(test, self.texts))

    @cached_property
    def is_time(self) -> bool:
        return self.mostly(is_time)

    @cached_property
    def is_numeric(self) -> bool:
        return any(map(readings_of, self.texts[:10])) and mostly(~np.isnan(self.numbers))

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not (self.numbers > np.floor(self.numbers)).any()

    @cached_property
    def is_wordy(self) -> bool:
        """Whether it holds names, rather than numbers or codes."""
        return share(sum(map(str.isalpha, text)) > len(text) / 2 for text in self.texts) >= 0.6

    @cached_property
    def is_coded(self) -> bool:
        return not self.is_wordy and self.mostly(has_number)

    @property
    def counts_rows(self) -> bool:
        are_own_numbers = self.is_whole and self.is_unique and len(self.texts) > 2
        return are_own_numbers and mostly(np.diff(self.numbers) == 1)

    @cached_property
    def all_numbers(self) -> Floats:
        """For each cell, with NaN where it holds none."""
        codes, values = self._numbered
        return numbers_among([clean(text_of(value)) for value in values.to_pylist()])[codes]

    @property
    def is_unique(self) -> bool:
        return self.variety == len(self)


def profiles_of(
    batches: Sequence[Batch], positions: Sequence[int], most_rows: int, headed: bool = True
) -> list[Profile]:
    """Each goes by a name that options can give: its heading, or else its position."""
    each = max(most_rows // len(batches), 20)
    parts = [
        one if one.height <= each else one.excerpt(spread_out(one.height, each)) for one in batches
    ]
    names = max((batch.names for batch in batches), key=len)
    headings = list(map(folded, names))

    def profile(at: int) -> Profile:
        cells = [
            part.column(at) if at < len(part.names) else pa.nulls(part.height) for part in parts
        ]
        is_usable = (
            headed and headings[at] not in ("", str(at)) and headings.count(headings[at]) == 1
        )
        is_single = len(cells) == 1 or pa.types.is_nested(cells[0].type)
        whole = cells[0] if is_single else concatenated(list(map(decoded, cells)))
        return Profile(names[at] if is_usable else at, at, whole)

    return list(map(profile, positions))
