"""A column's distinct values, numbered in order of first appearance."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.rows import for_kernel
from basketry.kernels.arrays import Bytes, ItemCodes, RowIds, Words, pooled
from basketry.kernels.encoding.distinct_values import (
    Numbering,
    Texts,
    fingerprint_texts,
    number_words,
    texts_agree,
)

_OFFSET_TYPES = {
    pa.string(): np.int32,
    pa.binary(): np.int32,
    pa.large_string(): np.int64,
    pa.large_binary(): np.int64,
}
_CELLS_PER_SLICE = 1 << 16
_CACHED_BYTES = 1 << 16
_FIRST_ROOM = 1 << 13


def is_plain(column: pa.Array) -> bool:
    """Whether the kernels can number the column."""
    kind = column.type
    return (kind in _OFFSET_TYPES or pa.types.is_integer(kind)) and not column.null_count


def numbered(chunks: Sequence[pa.Array]) -> tuple[ItemCodes, pa.Array]:
    """A number for each cell of these chunks, and the value of each number. A null is a value."""
    if not all(map(is_plain, chunks)):
        return _numbered_by_arrow(chunks)
    slices = [
        chunk[start : start + _CELLS_PER_SLICE]
        for chunk in chunks
        for start in range(0, len(chunk), _CELLS_PER_SLICE)
    ]
    numbers = pooled(sum(map(len, slices)), np.int32)
    ends = np.cumsum(list(map(len, slices)), dtype=int)
    parts = list(zip(slices, np.split(numbers, ends), strict=False))
    table = _Table()
    new = [cells.take(from_numpy(table.number(words_of(cells), own))) for cells, own in parts]
    values = pa.concat_arrays([chunks[0][:0], *new])
    if values.type in _OFFSET_TYPES:
        spellings = texts_of(values)
        if not all(texts_agree(texts_of(cells), own, spellings) for cells, own in parts):
            return _numbered_by_arrow(chunks)
    return numbers, values


def texts_of(column: pa.Array) -> Texts:
    """The buffers of a column of text or bytes."""
    if not len(column):  # It may have none.
        return Texts(np.zeros(1, np.int64), np.empty(0, np.uint8))
    _, offsets, letters = column.buffers()
    bounds = np.frombuffer(offsets, _OFFSET_TYPES[column.type], column.offset + len(column) + 1)
    return Texts(
        for_kernel(bounds[column.offset :], np.int64),
        for_kernel(np.frombuffer(letters or b"", np.uint8), np.uint8),
    )


def letters_of(column: pa.Array) -> Bytes:
    offsets, letters = texts_of(column)
    return letters[offsets[0] : offsets[-1]]


def holds_any(column: pa.Array, marks: bytes) -> bool:
    """Whether any text holds one of these bytes. That is far quicker than asking each text."""
    letters = letters_of(column)
    pieces = (
        letters[start : start + _CACHED_BYTES].tobytes()
        for start in range(0, len(letters), _CACHED_BYTES)
    )
    return any(mark in piece for piece in pieces for mark in marks)


def words_of(column: pa.Array) -> Words:
    if pa.types.is_integer(column.type):
        return to_numpy(column).astype(np.uint64)
    words = np.empty(len(column), np.uint64)
    fingerprint_texts(texts_of(column), words)
    return words


def _numbered_by_arrow(chunks: Sequence[pa.Array]) -> tuple[ItemCodes, pa.Array]:
    """For any type, but several times slower once its table outgrows the cache."""
    coded = pa.chunked_array(chunks).dictionary_encode("encode").combine_chunks()
    return to_numpy(coded.indices), coded.dictionary


class _Table:
    """A `Numbering` that grows."""

    def __init__(self) -> None:
        self._known = 0
        self._numbering = _with_room(_FIRST_ROOM)

    def number(self, words: Words, numbers: ItemCodes) -> RowIds:
        """Fill `numbers`, and return the positions of the words not seen before."""
        firsts = np.empty(len(words), np.int64)
        done, new = number_words(words, self._numbering, self._known, numbers, firsts)
        self._known += new
        if done == len(words):
            return firsts[:new]
        old = self._numbering.words
        self._known, self._numbering = 0, _with_room(4 * len(old))
        self.number(old, np.empty(len(old), np.int32))
        return np.append(firsts[:new], done + self.number(words[done:], numbers[done:]))


def _with_room(size: int) -> Numbering:
    slots = pooled(4 * size, np.uint64)  # So at most half of the pairs are taken.
    slots.fill(0)
    return Numbering(pooled(size, np.uint64), slots)
