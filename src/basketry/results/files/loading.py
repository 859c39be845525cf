"""Opening saved itemsets and rules. Nothing in the file is trusted until it has been checked."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from basketry.common.errors import InputError, counted
from basketry.common.files import FilePath
from basketry.common.limits import MOST_WEIGHT
from basketry.common.notes import Note
from basketry.data.arrow import to_numpy
from basketry.data.catalogue import ItemColumns
from basketry.data.rows import for_kernel, lengths_of, offsets_of
from basketry.data.vocabulary import Item, as_item, type_of
from basketry.judging.adjusting import check_from_json
from basketry.judging.evaluation import RECOUNTED
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import PatternTable, RuleTable
from basketry.results.files.notes import from_json, from_sentences
from basketry.results.files.parquet import KEY, VERSION
from basketry.results.listings import Listing

Loaded = TypeVar("Loaded", bound=PatternTable)
Listed = TypeVar("Listed", bound=Listing)
Kind = TypeVar("Kind", bound=PatternTable | Listing)

_ITEM_TYPES = {"string": pa.string(), "int64": pa.int64(), "binary": pa.binary()}
_DAMAGE = (pa.ArrowException, OSError, ValueError, LookupError, TypeError, RecursionError)
_FIELDS = {"transactions": int, "distinct_items": int, "settings": dict, "notes": list}


def load(path: FilePath, *kinds: type[Loaded]) -> Loaded:
    """The result in a file, which must be of one of these kinds."""
    with _opened(path, kinds) as (kind, description, table):
        return _rebuild(kind, description, table)


def load_listing(path: FilePath, kind: type[Listed]) -> Listed:
    with _opened(path, (kind,)) as (_, description, table):
        _insist(table.column_names == [*kind.item_names, *kind.figures], "its columns differ")
        for name in kind.figures:
            _numbers(table[name])
        origin = _origin(description, [table[name] for name in kind.item_names])
        _insist(not origin.names.null_count, "an item is null")
        return kind(origin, table)


@contextmanager
def _opened(
    path: FilePath, kinds: tuple[type[Kind], ...]
) -> Iterator[tuple[type[Kind], Mapping[str, Any], pa.Table]]:
    """Whatever fails within is blamed on the file."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    foreign = InputError(
        f"{path} is not a result that Basketry saved. Save one under a name ending in .parquet."
    )
    with file:
        try:
            if file.read(4) != b"PAR1":
                raise foreign
            parquet = pq.ParquetFile(file, page_checksum_verification=True)
            if KEY.encode() not in (metadata := parquet.metadata.metadata or {}):
                raise foreign
            description = json.loads(metadata[KEY.encode()])
            kind = _kind_of(description, path, kinds)
            for field, expected in _FIELDS.items():
                _insist(isinstance(description[field], expected), f"its {field} cannot be read")
            (table := parquet.read()).validate(full=True)
            stated = description["columns"], description["rows"]
            _insist((table.column_names, len(table)) == stated, "its rows or columns have changed")
            yield kind, description, table
        except (InputError, MemoryError):
            raise
        except _DAMAGE as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).strip()
            raise InputError(f"{path} is damaged ({cause}). Mine and save it again.") from error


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


def _origin(description: Mapping[str, Any], items: list[pa.ChunkedArray]) -> Origin:
    _insist(0 <= description["distinct_items"] < 2**63, "an impossible number of items")
    return Origin(
        pc.unique(pa.concat_arrays(list(map(pc.unique, items)))).sort(),
        description["transactions"],
        description["distinct_items"],
        description["settings"],
        _notes(description),
        item_columns=ItemColumns(map(str, description.get("item_columns", ()))),
    )


def _rebuild(kind: type[Loaded], description: Mapping[str, Any], table: pa.Table) -> Loaded:
    item_type = _ITEM_TYPES[description["item_type"]]
    lists = [table[name].cast(pa.list_(item_type)) for name in kind.side_names]
    origin = _origin(description, list(map(pc.list_flatten, lists)))
    known = {*kind.side_names, *kind.tally_names, *kind.usual_measures}
    result = kind.assemble(
        origin,
        [_sets(column, origin.names) for column in lists],
        [for_kernel(_numbers(table[name].cast(pa.int64())), np.int64) for name in kind.tally_names],
        {
            name: (_labels if name in kind.label_names else _numbers)(table[name])
            for name in table.column_names
            if name not in known
        },
    )
    if kind.label_names:
        _check_groups(result)
        _check_rules(*result.sides)
        return result
    _check_counts(result, _numbers(table["support"]))
    if isinstance(result, RuleTable):
        _check_rules(*result.sides)
        result = result.described(best_sellers=_best_sellers(description, origin))
        if "size_check" in description:
            return result.described(size_check=check_from_json(description["size_check"], result))
    else:
        _insist(result.counts.all() and lengths_of(*result.sides).all(), "an itemset is void")
    return result


def _best_sellers(description: Mapping[str, Any], origin: Origin) -> dict[Item, int]:
    sellers = dict(description.get("best_sellers", ()))
    for item, count in sellers.items():
        is_item = as_item(item) == item and type_of(item) == origin.names.type
        is_count = isinstance(count, int) and 0 < count <= origin.transactions
        _insist(is_item and is_count, "a best-seller is impossible")
    return sellers


def _notes(description: Mapping[str, Any]) -> tuple[str, ...]:
    if "note_values" in description:
        return tuple(map(from_json, description["note_values"]))
    recounted = Note(RECOUNTED, data=counted(description["transactions"], "transaction"))
    return tuple(
        recounted if one == recounted else from_sentences(str(one)) for one in description["notes"]
    )


def _sets(column: pa.ChunkedArray, names: pa.Array) -> Rows:
    _insist(not names.null_count, "an item is null")
    offsets = offsets_of(_numbers(pc.list_value_length(column)))
    codes = for_kernel(_numbers(pc.index_in(pc.list_flatten(column), names)), np.int32)
    falls = np.flatnonzero(codes[1:] <= codes[:-1]) + 1
    _insist(np.isin(falls, offsets, kind="table").all(), "a set's items do not ascend")
    return Rows(offsets, codes)


def _numbers(column: pa.ChunkedArray) -> NDArray[Any]:
    numeric = pa.types.is_signed_integer(column.type) or pa.types.is_floating(column.type)
    _insist(numeric and not column.null_count, "a column has gaps or is not numeric")
    return to_numpy(column.combine_chunks())


def _labels(column: pa.ChunkedArray) -> NDArray[Any]:
    _insist(column.type in _ITEM_TYPES.values() and not column.null_count, "a label is missing")
    return np.array(column.to_pylist(), object)


def _check_groups(result: PatternTable) -> None:
    _insist(list(result.extra) == ["group", "p", "change"], "its columns have changed")
    count, given, other_count, other_given = result.tallies
    cells = [count, given - count, other_count, other_given - other_count]
    possible = np.all(np.array(cells) >= 0) and np.all(sum(cells) <= result.origin.transactions)
    _insist(possible, "impossible counts")


def _check_counts(result: PatternTable, supports: NDArray[Any]) -> None:
    total, (both, *margins) = result.origin.transactions, result.tallies
    cells = [both, *(margin - both for margin in margins)]
    possible = all(((cell >= 0) & (cell <= total)).all() for cell in cells)
    _insist(
        0 <= total <= MOST_WEIGHT and possible and np.all(sum(cells) <= total), "impossible counts"
    )
    _insist(np.allclose(supports, result["support"], 1e-12, 0), "supports and counts disagree")


def _check_rules(*sides: Rows) -> None:
    _insist(lengths_of(sides[-1]).all(), "a consequent is empty")
    left, right = (
        (np.arange(len(side.offsets) - 1) << 32).repeat(lengths_of(side)) | side.items
        for side in sides
    )
    places = np.searchsorted(right, left).clip(max=len(right) - 1)
    _insist((right[places] != left).all(), "an item is on both sides of a rule")


def _insist(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
