"""Opening a saved file of any kind. Nothing in it is trusted until it has been checked."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from basketry.common.errors import InputError, counted
from basketry.common.files import FilePath
from basketry.common.notes import Note
from basketry.data.arrow import to_numpy
from basketry.data.catalogue import ItemColumns
from basketry.data.rows import for_kernel, offsets_of
from basketry.data.sequences.container import Sequences
from basketry.judging.evaluation import RECOUNTED
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import Origin
from basketry.results.files.description import KEY, VERSION
from basketry.results.files.notes import from_json, from_sentences

ITEM_TYPES = {"string": pa.string(), "int64": pa.int64(), "binary": pa.binary()}
_BEFORE_XML = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # Byte order marks, and half a letter of UTF-16.
_DAMAGE = (pa.ArrowException, OSError, ValueError, LookupError, TypeError, RecursionError)
_FIELDS = {"transactions": int, "distinct_items": int, "settings": dict, "notes": list}


class Saved(Protocol):
    noun: ClassVar[tuple[str, str]]


Kind = TypeVar("Kind", bound=Saved)


@contextmanager
def opened(
    path: FilePath, kinds: tuple[type[Kind], ...]
) -> Iterator[tuple[type[Kind], Mapping[str, Any], pa.Table]]:
    """Whatever fails within is blamed on the file."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            description, read_table = _contents(file, path)
            kind = _kind_of(description, path, kinds)
            for field, expected in _FIELDS.items():
                insist(isinstance(description[field], expected), f"its {field} cannot be read")
            (table := read_table()).validate(full=True)
            stated = description["columns"], description["rows"]
            insist((table.column_names, len(table)) == stated, "its rows or columns have changed")
            yield kind, description, table
        except (InputError, MemoryError):
            raise
        except _DAMAGE as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).strip()
            raise InputError(f"{path} is damaged ({cause}). Mine and save it again.") from error


def _contents(
    file: BufferedReader, path: FilePath
) -> tuple[Mapping[str, Any], Callable[[], pa.Table]]:
    """The description, and a way to the rows once that has been checked. The name tells nothing."""
    start = file.peek()
    if start.lstrip(_BEFORE_XML).startswith(b"<"):
        from basketry.results.files.pmml.reading import read_pmml

        return read_pmml(file, path)
    if start.startswith(b"PAR1"):
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
        if KEY.encode() in (metadata := parquet.metadata.metadata or {}):
            return json.loads(metadata[KEY.encode()]), parquet.read
    raise InputError(
        f"{path} is not a result that Basketry saved, nor PMML. "
        "Save one under a name ending in .parquet."
    )


def _kind_of(
    description: Mapping[str, Any], path: FilePath, kinds: tuple[type[Kind], ...]
) -> type[Kind]:
    if (version := description["format_version"]) > VERSION:
        raise InputError(
            f"{path} is in format version {version}, from a newer Basketry. "
            f"This one reads up to version {VERSION}: upgrade it."
        )
    by_name = {kind.noun[1]: kind for kind in kinds}
    if description["kind"] not in by_name:
        raise InputError(f"{path} holds {description['kind']}, not {' or '.join(by_name)}.")
    return by_name[description["kind"]]


def origin_of(description: Mapping[str, Any], items: list[pa.ChunkedArray]) -> Origin:
    insist(0 <= description["distinct_items"] < 2**63, "an impossible number of items")
    unit = description.get("unit", Origin.unit)
    insist(unit in (Origin.unit, Sequences.unit), "its unit is unknown")
    return Origin(
        pc.unique(pa.concat_arrays(list(map(pc.unique, items)))).sort(),
        description["transactions"],
        description["distinct_items"],
        description["settings"],
        _notes(description),
        had_terms=bool(description.get("has_terms", True)),
        item_columns=ItemColumns(map(str, description.get("item_columns", ()))),
        unit=unit,
    )


def _notes(description: Mapping[str, Any]) -> tuple[str, ...]:
    if "note_values" in description:
        return tuple(map(from_json, description["note_values"]))
    recounted = Note(RECOUNTED, data=counted(description["transactions"], "transaction"))
    return tuple(
        recounted if one == recounted else from_sentences(str(one)) for one in description["notes"]
    )


def sets_of(column: pa.ChunkedArray, names: pa.Array) -> Rows:
    insist(not names.null_count, "an item is null")
    offsets = offsets_of(numbers_of(pc.list_value_length(column)))
    codes = for_kernel(numbers_of(pc.index_in(pc.list_flatten(column), names)), np.int32)
    falls = np.flatnonzero(codes[1:] <= codes[:-1]) + 1
    insist(np.isin(falls, offsets, kind="table").all(), "a set's items do not ascend")
    return Rows(offsets, codes)


def numbers_of(column: pa.ChunkedArray) -> NDArray[Any]:
    numeric = pa.types.is_signed_integer(column.type) or pa.types.is_floating(column.type)
    insist(numeric and not column.null_count, "a column has gaps or is not numeric")
    return to_numpy(column.combine_chunks())


def insist(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
