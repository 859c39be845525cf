"""A stand-in for a source, on which readings can be tried again and again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.reading.formats.memory import open_object
from basketry.reading.inference.plain import Company
from basketry.reading.job import Job
from basketry.reading.tables import ROWS_PER_BATCH, Batch, Grid, Source, Table, Text, spread_out

Block = TypeVar("Block")

_MOST_BLOCKS = 4
_MOST_TEXT_AHEAD, _MOST_BATCHES_AHEAD = 256, 64


class _Tap(Generic[Block]):
    """Passes blocks on, and keeps a few that are evenly spaced, with the first and the last."""

    def __init__(self, blocks: Iterator[Block], most_ahead: int) -> None:
        self._blocks, self._most_ahead = blocks, most_ahead
        self._kept: list[Block] = []
        self._last: list[Block] = []
        self._seen, self._stride = 0, 1

    def __iter__(self) -> Iterator[Block]:
        return self

    def __next__(self) -> Block:
        block = next(self._blocks)
        if self._seen == self._stride * _MOST_BLOCKS:
            self._kept, self._stride = self._kept[::2], 2 * self._stride
        is_kept = self._seen % self._stride == 0
        self._kept += [block] * is_kept
        self._last = [block] * (not is_kept)
        self._seen += 1
        return block

    @property
    def is_whole(self) -> bool:
        return self._stride == 1

    def blocks(self) -> list[Block]:
        """Reads on first, as a refusal may have come at the very start."""
        with suppress(InputError, pa.ArrowException):
            for _ in islice(self, self._most_ahead):
                pass
        self._most_ahead = 0
        return [*self._kept, *self._last]


class Sample:
    """Gathered while the source is read, so it costs nothing unless it is needed."""

    def __init__(self) -> None:
        self.open: Callable[[Job], Source] | None = None
        self.company = Company()

    def of_object(self, source: Any, job: Job) -> Source:
        """How an object is opened depends on the options, so one that lasts is opened anew."""
        if isinstance(source, list | tuple | np.ndarray | pa.Array | pa.ChunkedArray | Mapping):
            is_long = isinstance(source, list | tuple) and len(source) > ROWS_PER_BATCH
            self.open = lambda job: open_object(source[:ROWS_PER_BATCH] if is_long else source, job)
            return open_object(source, job)
        return self.watching(open_object(source, job))

    def watching(self, source: Source) -> Source:
        if isinstance(source, Text):
            lines = _Tap(source.blocks, _MOST_TEXT_AHEAD)
            self.open = lambda _: Text(iter(_whole_rows(lines)), source.suffix)
            return replace(source, blocks=lines)
        if isinstance(source, Grid):
            cells = _Tap(source.blocks, _MOST_BATCHES_AHEAD)
            self.open = lambda _: replace(source, blocks=iter(cells.blocks()))
            return replace(source, blocks=cells)
        if isinstance(source, Table):
            rows = _Tap(source.batches, _MOST_BATCHES_AHEAD)
            self.open = lambda _: replace(
                source, batches=map(_bounded, rows.blocks()), narrowed=None
            )
            return replace(source, batches=rows)
        return source


def _whole_rows(tap: _Tap[str]) -> list[str]:
    """Blocks that are no neighbours must not end within a quoted cell."""
    blocks = tap.blocks()
    if tap.is_whole:
        return blocks
    first = blocks[0]
    if first.count('"') % 2:
        first = first[: first.rfind("\n", 0, first.rfind('"')) + 1] or first
    return [first, *(block for block in blocks[1:] if block.count('"') % 2 == 0)]


def _bounded(batch: Batch) -> Batch:
    most = ROWS_PER_BATCH
    return batch if batch.height <= most else batch.excerpt(spread_out(batch.height, most))
