"""Whole-array operations on patterns, each a row of tokens as `kernels/prefixspan` defines them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import label
from basketry.common.threads import run_all, spans
from basketry.data.arrow import from_numpy
from basketry.data.rows import lengths_of, offsets_of
from basketry.kernels.arrays import ItemCodes, RowIds, Rows, pooled
from basketry.kernels.prefixspan import STARTS_EVENT

_ROWS_PER_CHUNK = 1 << 18


def items_of(patterns: Rows) -> Rows:
    """The patterns' codes, without their events. A code may repeat."""
    return Rows(patterns.offsets, patterns.items >> 1)


def last_items(patterns: Rows) -> ItemCodes:
    return patterns.items[patterns.offsets[1:] - 1] >> 1


def without_last(patterns: Rows) -> Rows:
    offsets, tokens = patterns
    is_kept = np.ones(len(tokens), bool)
    is_kept[offsets[1:] - 1] = False
    return Rows(offsets - np.arange(len(offsets)), tokens[is_kept])


def followed_by(patterns: Rows, items: ItemCodes) -> Rows:
    """Each pattern with one more event, of one item."""
    return _with_event(patterns, patterns.offsets[1:], items)


def last_preceded_by(patterns: Rows, items: ItemCodes) -> Rows:
    """Each pattern with one more event, of one item, before its last."""
    starts = np.flatnonzero(patterns.items & STARTS_EVENT)
    return _with_event(patterns, starts[np.searchsorted(starts, patterns.offsets[1:]) - 1], items)


def _with_event(patterns: Rows, places: RowIds, items: ItemCodes) -> Rows:
    tokens = np.insert(patterns.items, places, 2 * items + STARTS_EVENT)
    return Rows(offsets_of(lengths_of(patterns) + 1), tokens)


def spelled(events: Sequence[Any]) -> str:
    """A pattern for people to read, as in `(gin, limes) → tonic`."""

    def name(item: object) -> str:
        return repr(item) if "→" in (text := label(item)) and text == item else text

    names = (", ".join(map(name, event)) for event in events)
    return " → ".join(
        f"({one})" if event[1:] else one for one, event in zip(names, events, strict=True)
    )


def nested_lists(patterns: Rows, names: pa.Array) -> pa.ChunkedArray:
    """Patterns as lists of events, each a list of dictionary-coded items."""
    from basketry.kernels.prefixspan.database import split_events  # Imports Numba.

    def chunk(span: tuple[int, int]) -> pa.Array:
        part = Rows(patterns.offsets[span[0] : span[1] + 1], patterns.items)
        size = part.offsets[-1] - part.offsets[0]
        codes, starts, offsets = (pooled(n, np.int32) for n in (size, size + 1, len(part.offsets)))
        events = split_events(part, codes, starts, offsets)
        items = pa.DictionaryArray.from_arrays(from_numpy(codes), names, safe=False)
        return _lists(offsets, _lists(starts[: events + 1], items))

    return pa.chunked_array(run_all(chunk, spans(len(patterns.offsets) - 1, _ROWS_PER_CHUNK)))


def _lists(offsets: ItemCodes, values: pa.Array) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets)]
    return pa.Array.from_buffers(
        pa.list_(values.type), len(offsets) - 1, buffers, children=[values]
    )
