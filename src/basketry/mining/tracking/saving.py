"""A tracker's state in the saved format: a row for each kept set. docs/tracking.md specifies it."""

import json
import zlib
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.common.files import FilePath
from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.catalogue import ItemColumns
from basketry.data.rows import join_rows, lengths_of, rows_of_matrix, slice_rows
from basketry.mining.tracking.items import Items
from basketry.mining.tracking.kept import Kept, Level
from basketry.mining.tracking.state import State
from basketry.patterns.frames import coded_lists
from basketry.patterns.origin import Origin
from basketry.results.files import format_of
from basketry.results.files.opening import ITEM_TYPES, insist, numbers_of, opened, sets_of
from basketry.results.listings import Listing

_PLAIN = (
    *("min_support", "min_count", "max_length", "reading"),
    *("votes", "digest", "marks", "updates", "history_reads"),
)


class _Table(Listing):
    noun = ("tracked set", "tracked sets")


def check_name(path: FilePath) -> None:
    try:
        is_parquet = format_of(path, default="parquet") == "parquet"
    except InputError:
        is_parquet = False
    if not is_parquet:
        raise InputError(f"A tracker is saved as Parquet. End the name {path} with .parquet.")


def save(state: State, path: FilePath) -> None:
    check_name(path)
    items, kept = state.items, state.kept
    sets = join_rows([rows_of_matrix(level.sets) for level in kept.levels])
    columns = {
        "items": coded_lists(sets, items.array),
        "count": from_numpy(np.concatenate([level.counts for level in kept.levels])),
        "exact": from_numpy(np.concatenate([level.is_exact for level in kept.levels])),
    }
    settings = _settings_of(state) | {"checksum": _checksum(state)}
    origin = Origin(items.array, kept.total, len(items.keys), settings, item_columns=items.columns)
    table = _Table(origin, pa.Table.from_arrays(list(columns.values()), list(columns)))
    table.save(path)


def load(path: FilePath) -> State:
    with opened(path, (_Table,)) as (_, description, table):
        settings, items = description["settings"], _items_of(description, table)
        kept = Kept(description["transactions"], _levels_of(table, items), settings["bound"])
        state = State(items=items, kept=kept, **{name: settings[name] for name in _PLAIN})
        insist(_checksum(state) == settings["checksum"], "its checksum does not match")
        return state


def _items_of(description: Mapping[str, Any], table: pa.Table) -> Items:
    first = table[: description["distinct_items"]]
    kind = ITEM_TYPES[description["item_type"]]
    names = tuple(first["items"].combine_chunks().flatten().cast(kind).to_pylist())
    return Items(names, kind, ItemColumns(description["item_columns"]))


def _levels_of(table: pa.Table, items: Items) -> tuple[Level, ...]:
    sets = sets_of(table["items"].cast(pa.list_(items.kind)), items.array)
    counts = numbers_of(table["count"]).astype(np.int64)
    is_exact = to_numpy(table["exact"].cast(pa.bool_()).combine_chunks())
    lengths = lengths_of(sets)
    ends = np.searchsorted(lengths, np.arange(lengths.max(initial=1) + 1), "right").tolist()
    return tuple(
        Level(
            slice_rows(sets, start, stop).items.reshape(-1, length),
            counts[start:stop],
            is_exact[start:stop],
        )
        for length, (start, stop) in enumerate(pairwise(ends), 1)
    )


def _settings_of(state: State) -> dict[str, object]:
    return {name: getattr(state, name) for name in _PLAIN} | {"bound": state.kept.bound}


def _checksum(state: State) -> int:
    """Over everything: Parquet checks no metadata, and a wrong count would never heal."""
    items, kept = state.items, state.kept
    facts = _settings_of(state), kept.total, sorted(items.columns), items.keys
    checksum = zlib.crc32(json.dumps(facts, default=bytes.hex).encode())
    for level in kept.levels:
        for column, dtype in zip(level, ("<i4", "<i8", "u1"), strict=True):
            checksum = zlib.crc32(np.asarray(column, dtype).tobytes(), checksum)
    return checksum
