"""What every result can do."""

from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa

from basketry.common.checks import whole_number
from basketry.common.errors import counted
from basketry.common.files import FilePath, atomic_output
from basketry.common.notes import Note, discreet
from basketry.kernels.arrays import Flags, RowIds
from basketry.patterns import frames
from basketry.patterns.origin import Origin
from basketry.results import files
from basketry.results.display.preview import Preview, as_html, as_text, preview_of
from basketry.results.display.summary import Summary

_ROWS = 10


class Result(ABC):
    """A table, with the settings and notes of the run that made it."""

    origin: Origin
    noun: ClassVar[tuple[str, str]]
    """What a row is called, and what several are."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, positions: RowIds) -> Self:
        """The rows at these positions."""

    @abstractmethod
    def to_arrow(self) -> pa.Table:
        """An Arrow table, in which a set is a list of dictionary-coded items."""

    def to_pandas(self) -> Any:
        """A pandas frame, in which a set is a list of items."""
        return frames.to_pandas(self.to_arrow())

    def to_polars(self) -> Any:
        """A Polars frame, in which a set is a list of items."""
        return frames.to_polars(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[Any]:
        """Each row as a named tuple, in which a set is a list of items."""
        table = self.to_arrow()
        row = namedtuple("Row", table.column_names, rename=True)  # type: ignore[misc]
        for batch in table.to_batches(4096):
            yield from map(row, *map(frames.to_objects, batch.columns))

    def save(self, path: FilePath) -> None:
        """Write a .parquet, .csv, .jsonl, .xlsx or .pmml file, whole or not at all.

        Parquet keeps everything, and `load` opens it. PMML does the same for rules and itemsets.
        """
        write = files.writer(files.format_of(path, default="parquet"))
        with atomic_output(path) as file:
            write([self], file)

    def head(self, rows: int = 10) -> Self:
        """The first rows."""
        return self.take(np.arange(min(whole_number("rows", rows, least=0), len(self))))

    def summary(self) -> str:
        """What was found, under which settings, and any notes."""
        return "\n".join(self.summarized(len(self)).lines)

    def summarized(self, rows: int, *, to_pass_on: bool = False) -> Summary:
        """Describe a result of this many rows, of which this may be just the last batch."""
        notes = self.notes_on_all() if rows == len(self) else self.origin.all_notes
        shown = map(discreet, notes) if to_pass_on else notes
        return Summary.of(self.size_in_words(rows), self.origin, shown)

    def kept(self, flags: Flags, step: str, advice: str) -> Note:
        """A note on the step that chose these rows."""
        fact = f"$step kept {flags.sum():,} of {counted(len(self), *self.noun)}."
        return Note(fact, "$why", step=step, why=advice)

    def notes_on_all(self) -> list[str]:
        return self.origin.all_notes

    def size_in_words(self, rows: int) -> str:
        """How the summary of this many rows begins."""
        return counted(rows, *self.noun)

    def preview(self, rows: int) -> Preview:
        """At most this many lines of a printed table."""
        return preview_of(self.head(rows).to_arrow(), len(self))

    def __repr__(self) -> str:
        summary = self.summarized(len(self))
        return as_text(summary, self.preview(_ROWS)) if len(self) else self.summary()

    def _repr_html_(self) -> str:
        return as_html(self.summarized(len(self)), self.preview(_ROWS) if len(self) else None)
