"""Objects in memory, each recognised without importing its library."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import chain, count
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.common.limits import check_rows
from basketry.common.notes import Call, Note, worded
from basketry.data import Transactions
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.objects import as_list
from basketry.reading.formats.arrow import open_arrow
from basketry.reading.formats.matrices import open_matrix, sparse_transactions
from basketry.reading.formats.pandas import open_pandas
from basketry.reading.formats.polars import open_polars
from basketry.reading.job import Job
from basketry.reading.layouts.events import column_chunk, object_chunk
from basketry.reading.tables import Batch, Table, arrow_batches, record_batches

_FLAG_TYPES = (int, float, np.bool_, np.integer, np.floating)


def open_object(source: Any, job: Job) -> Table | Iterator[Transactions]:
    # A DuckDB relation runs its query to tell its length, and has each column as an attribute.
    if hasattr(type(source), "__arrow_c_stream__") and not is_stored(source):
        return open_arrow(source, job)
    check_rows(_stated_rows(source))
    if type(source).__module__.partition(".")[0] == "polars" and hasattr(source, "null_count"):
        return open_polars(source)
    if hasattr(source, "iloc") and hasattr(source, "index"):
        return open_pandas(source)
    if hasattr(source, "tocsr"):
        return iter([sparse_transactions(source, job)])
    if isinstance(source, np.ndarray):
        if source.dtype.names:
            return _open_columns({name: source[name] for name in source.dtype.names})
        is_listing = job.keeps_order and source.dtype != bool and not job.needs_columns
        if source.ndim == 2 and not (job.header or is_listing):
            return open_matrix(np.asarray(source) if isinstance(source, np.matrix) else source)
        source = source.tolist()
    if hasattr(source, "__arrow_c_stream__") or isinstance(source, pa.Array):
        return open_arrow(source, job)
    if isinstance(source, Mapping):
        return _open_mapping(source, job)
    if hasattr(source, "read") or isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(
            f"Cannot read an object of type {type(source).__name__}. "
            "Give a path, baskets such as [['tea', 'jam'], ['tea']], a frame or a matrix."
        )
    return open_rows(iter([source if type(source) is list else list(source)]), job)


def is_stored(source: object) -> bool:
    """Whether it is a frame or an array, which holds its data, unlike a query."""
    return any(hasattr(type(source), name) for name in ("iloc", "null_count", "nbytes"))


def _stated_rows(source: Any) -> int:
    """How many rows an object has, or 0 if only reading it would tell."""
    if isinstance(shape := getattr(source, "shape", None), tuple):
        return shape[0] if shape and isinstance(shape[0], int) else 0
    return len(source) if isinstance(source, Sized) else 0


def open_rows(groups: Iterator[list[Any]], job: Job) -> Table | Iterator[Transactions]:
    """Rows that are Python objects: baskets, or the records or tuples of a table."""
    first = next(filter(None, groups), [])
    is_told = job.layout or job.needs_columns or job.header or job.split or job.keeps_order
    if not is_told and _are_flags(first):
        return _open_flags(chain([first], groups), len(first[0]), job)
    if not first or not (isinstance(first[0], Mapping) or job.needs_columns or job.header):
        return (_chunk_of(baskets, job) for baskets in chain([first], groups))
    named = isinstance(first[0], Mapping) or hasattr(first[0], "_asdict")
    header: list[Any] = []
    if not named and (job.header or job.column_names):
        header, first = as_list(first[0]), first[1:]
    records = ([_as_record(row, header) for row in rows] for rows in chain([first], groups))
    return Table(record_batches(records), headed=named or bool(header), decimal=".")


def _are_flags(rows: list[Any]) -> bool:
    """Whether rows are those of a one-hot matrix. Baskets show that they are not within a few."""
    if not rows or not _is_row(rows[0]) or not _all_flags(rows, width := len(rows[0])):
        return False
    if width and isinstance(rows[0][0], bool | np.bool_):
        return True
    # These may well be the baskets that they seem: [[1], [0]], [[1, 0]] and [[0, 1], [0, 1]].
    return width > 2 or (width == 2 <= len(rows) and any(list(row) != [0, 1] for row in rows))


def _is_row(row: Any) -> bool:
    return type(row) in (list, tuple) or (isinstance(row, np.ndarray) and row.ndim == 1)


def _all_flags(rows: list[Any], width: int) -> bool:
    return all(
        _is_row(row)
        and len(row) == width
        and all(issubclass(kind, _FLAG_TYPES) for kind in set(map(type, row)))
        and {0, 1}.issuperset(row)
        for row in rows
    )


def _open_flags(groups: Iterator[list[Any]], width: int, job: Job) -> Table:
    fact = "Read the rows of 0 and 1 as one-hot: each position is an item."
    way_out = Note("For baskets of the items 0 and 1, use $basket.", basket=Call(layout="basket"))
    job.notes.add(Note(fact, "$way_out", way_out=way_out))

    def batches() -> Iterator[Batch]:
        for number, rows in enumerate(filter(None, groups)):
            if number and not _all_flags(rows, width):
                cause = f"Only the first rows of {job.source} are one-hot."
                raise InputError(f"{cause} {worded(way_out)}")
            yield from open_matrix(np.array(rows, bool)).batches

    return Table(batches(), headed=False, layout="onehot", decimal=".")


def _as_record(row: Any, header: list[Any]) -> Mapping[Any, Any]:
    if hasattr(row, "_asdict"):
        row = row._asdict()
    if isinstance(row, Mapping):
        return row
    return dict(zip(chain(header, count(len(header))), as_list(row), strict=False))


def _chunk_of(baskets: list[Any], job: Job) -> Transactions:
    if job.split is None:
        return object_chunk(baskets, job)
    lists = [[basket] if isinstance(basket, str) else as_list(basket) for basket in baskets]
    return column_chunk(to_column([[], *lists], 0)[1:], job)


def _open_mapping(source: Mapping[Any, Any], job: Job) -> Table | Iterator[Transactions]:
    """With options, a mapping holds columns. Without, it holds a basket for each id."""
    if job.needs_columns:
        return _open_columns(source)
    sizes = {len(value) if isinstance(value, Sequence) else 0 for value in source.values()}
    if not job.layout and len(sizes) == 1 and min(sizes) > 1 < len(source):
        raise InputError(
            "The mapping's lists are equally long, so they could be a table's columns. For a "
            "basket under each id, use layout='basket'. Otherwise make a frame, or name columns."
        )
    baskets = _chunk_of(list(source.values()), job)
    job.notes.add("Took the mapping's keys for ids, and its values for baskets.")
    ids = [key if not isinstance(key, tuple) else str(key) for key in source]
    return iter([replace(baskets, keys=to_column(ids, "id"))])


def _open_columns(columns: Mapping[Any, Any]) -> Table:
    arrays = {str(name): to_column(as_list(cells), name) for name, cells in columns.items()}
    if len(set(map(len, arrays.values()))) > 1:
        raise InputError(
            "The options take the mapping's lists for columns, but they differ in length. "
            "For a basket under each id, name no columns."
        )
    return Table(arrow_batches([pa.record_batch(arrays)]), decimal=".")
