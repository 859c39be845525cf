"""Transactions that stay on disk, or of which only the frequent items are loaded."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.common.files import scratch_file, stamp_of, writing_temporaries
from basketry.data import Dataset, Transactions
from basketry.data.arrow import from_items
from basketry.data.item_codes import recode_rows
from basketry.kernels.arrays import Flags, Rows
from basketry.reading.records import Dialect, record_chunks
from basketry.reading.text.files import label_of

_BLOCK_BYTES = 1 << 20


class RecordFile(Dataset):
    """A file whose items are counted. Each further pass reads it again."""

    def __init__(self, path: Path, dialect: Dialect) -> None:
        self._path, self._dialect = path, dialect
        self._stamp = stamp_of(path)
        self.names, self.counts, self.total = from_items([], pa.binary()), np.zeros(0, np.int64), 0
        for chunk in record_chunks(path, dialect):
            self.counts = chunk.counts + np.pad(
                self.counts, (0, len(chunk.names) - len(self.names))
            )
            self.names, self.total = chunk.names, self.total + len(chunk)

    def chunks(self) -> Iterator[Transactions]:
        rows = 0
        for chunk in record_chunks(self._path, self._dialect):
            rows += len(chunk)
            self._require(len(chunk.names) <= len(self.names) and rows <= self.total)
            yield chunk
        self._require(rows == self.total)

    def load(self, kept: Flags) -> Transactions:
        """The transactions with only the items flagged, in arrays of just their size."""
        offsets = np.zeros(self.total + 1, np.int64)
        items = np.empty(self.counts[kept].sum(), np.int32)
        code_of, row = np.where(kept, np.arange(len(kept)), -1).astype(np.int32), 0
        for chunk in self.chunks():
            part, start = recode_rows(*chunk.rows, code_of, len(kept))[0], offsets[row]
            self._require(start + len(part.items) <= len(items))
            offsets[row : row + len(part.offsets)] = start + part.offsets
            items[start : start + len(part.items)] = part.items
            row += len(chunk)
        self._require(offsets[-1] == len(items))
        return Transactions(Rows(offsets, items), self.names)

    def _require(self, is_consistent: bool) -> None:
        if not is_consistent or stamp_of(self._path) != self._stamp:
            raise InputError(f"{self._path} changed while it was being mined.")


@contextmanager
def rereadable(name: str) -> Iterator[Path]:
    """The file itself, or a temporary copy if it is standard input or a pipe."""
    path = Path(name)
    if name != "-" and not (path.is_fifo() or path.is_char_device()):
        yield path
        return
    with scratch_file() as (target, copy):
        try:
            with sys.stdin.buffer if name == "-" else path.open("rb") as source:
                while block := source.read(_BLOCK_BYTES):
                    with writing_temporaries():
                        target.write(block)
                        target.flush()
        except OSError as error:
            raise InputError(f"Cannot read {label_of(path)}: {error.strerror}.") from error
        yield copy
