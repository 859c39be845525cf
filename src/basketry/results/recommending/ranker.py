"""What every way of recommending shares: baskets in, and a table of items with reasons out."""

from abc import ABC, abstractmethod
from collections.abc import Container, Set
from typing import ClassVar, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import nearest
from basketry.common.notes import Note, Quote, joined
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.sequences.container import Sequences
from basketry.data.vocabulary import recode
from basketry.judging.categories import at_level_of
from basketry.kernels.arrays import Floats, ItemCodes, RowIds, Rows
from basketry.patterns.frames import coded_lists
from basketry.patterns.origin import Origin
from basketry.reading.assembly.ranges import Ranges
from basketry.results.listings import Listing


def _either(names: list[object]) -> Note:
    return joined((Note("$name", name=Quote([name])) for name in names), " or ")


class Recommendations(Listing):
    """Items for baskets, with the columns `basket`, `rank`, `item`, `score` and `because`."""

    noun = ("recommendation", "recommendations")
    figures = ("score",)

    def notes_on_all(self) -> list[str]:
        """Near spellings are sought only now, as that takes far longer than recommending."""
        return [self._with_hints(note) for note in self.origin.all_notes]

    def _with_hints(self, note: str) -> str:
        if not (isinstance(note, Note) and isinstance(quote := note.terms.get("strangers"), Quote)):
            return note
        hints = [
            Note("For $name, did you mean $near?", name=Quote([name]), near=_either(near))
            for name in quote.things[:3]
            if isinstance(name, str) and (near := nearest(name, self.origin.names.to_pylist()))
        ]
        return Note(note.fact, "$hints", strangers=quote, hints=joined(hints))


class Ranked(NamedTuple):
    """A row for each recommendation. Baskets and ranks count from 0."""

    baskets: RowIds
    ranks: RowIds
    items: ItemCodes
    scores: Floats
    because: Rows


def listed(
    found: Ranked,
    because: pa.ChunkedArray,
    origin: Origin,
    data: Transactions | Sequences,
    known: Container[object],
    words: tuple[str, str],
    **settings: object,
) -> Recommendations:
    """The `words` begin the notes on what was not served, and on unknown items."""
    columns = {
        "basket": data.id_column().take(from_numpy(found.baskets)),
        "rank": from_numpy(found.ranks + 1),
        "item": origin.names.take(from_numpy(found.items)),
        "score": from_numpy(found.scores),
        "because": because,
    }
    notes, unit = [], "histories" if isinstance(data, Sequences) else "baskets"
    if unserved := len(data) - np.count_nonzero(found.ranks == 0):
        notes.append(f"{words[0]} {unserved:,} of {len(data):,} {unit}.")
    if strangers := [name for name in data.names.to_pylist() if name not in known]:
        # An item that no rule holds may be rare and not misspelt, so it is not refused.
        fact = f"{words[1]} {len(strangers):,} of the items: $strangers."
        notes.append(Note(fact, strangers=Quote(strangers)))
    return Recommendations(origin.applied_to(data, *notes, **settings), pa.table(columns))


class Ranker(ABC):
    """It works in the codes of `origin.names`, and the next code stands for any other item."""

    method: ClassVar[str]
    when_unserved: ClassVar[str]
    when_unknown: ClassVar[str]

    def __init__(self, origin: Origin, exclude: Set[object], **settings: object) -> None:
        self.origin, self.exclude, self.settings = origin, exclude, settings
        self.code_of = {name: code for code, name in enumerate(origin.names.to_pylist())}
        self._ranges = Ranges(origin.names, origin.item_columns)

    @abstractmethod
    def ranked(self, baskets: Rows, k: int, threads: int | None) -> Ranked: ...

    def recommend(self, baskets: Transactions, k: int, threads: int | None) -> Recommendations:
        names, baskets = self.origin.names, at_level_of(self.origin, self._ranges.cut(baskets))
        found = self.ranked(self._coded(baskets), k, threads)
        because, words = coded_lists(found.because, names), (self.when_unserved, self.when_unknown)
        return listed(
            found, because, self.origin, baskets, self.code_of, words, k=k, **self.settings
        )

    def _coded(self, baskets: Transactions) -> Rows:
        """The baskets in the codes here, at a cost that does not grow with the model."""
        recode(baskets.names[:1], self.origin.names[:1])  # Refuses items of another type.
        codes = [self.code_of.get(name, len(self.code_of)) for name in baskets.names.to_pylist()]
        return Rows(baskets.rows.offsets, np.array(codes, np.int32)[baskets.rows.items])
