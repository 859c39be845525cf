"""Saved itemsets, rules and listings, rebuilt and checked."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.common.limits import MOST_WEIGHT
from basketry.data.rows import for_kernel, lengths_of
from basketry.data.vocabulary import Item, as_item, type_of
from basketry.judging.adjusting import check_from_json
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import PatternTable, RuleTable
from basketry.results.files.opening import (
    ITEM_TYPES,
    insist,
    numbers_of,
    origin_of,
    sets_of,
)
from basketry.results.listings import Listing

Loaded = TypeVar("Loaded", bound=PatternTable)
Listed = TypeVar("Listed", bound=Listing)


def rebuilt_listing(kind: type[Listed], description: Mapping[str, Any], table: pa.Table) -> Listed:
    insist(table.column_names == [*kind.item_names, *kind.figures], "its columns differ")
    for name in kind.figures:
        numbers_of(table[name])
    origin = origin_of(description, [table[name] for name in kind.item_names])
    insist(not origin.names.null_count, "an item is null")
    return kind(origin, table)


def rebuilt_patterns(kind: type[Loaded], description: Mapping[str, Any], table: pa.Table) -> Loaded:
    item_type = ITEM_TYPES[description["item_type"]]
    lists = [table[name].cast(pa.list_(item_type)) for name in kind.side_names]
    origin = origin_of(description, list(map(pc.list_flatten, lists)))
    result = assembled(kind, origin, [sets_of(column, origin.names) for column in lists], table)
    if kind.label_names:
        _check_groups(result)
        _check_rules(*result.sides)
        return result
    check_counts(result, table)
    if isinstance(result, RuleTable):
        _check_rules(*result.sides)
        result = result.described(best_sellers=best_sellers_in(description, origin))
        if "size_check" in description:
            return result.described(size_check=check_from_json(description["size_check"], result))
    else:
        insist(result.counts.all() and lengths_of(*result.sides).all(), "an itemset is void")
    return result


def assembled(kind: type[Loaded], origin: Origin, sides: list[Rows], table: pa.Table) -> Loaded:
    """The result with these sides, and the table's other columns."""
    known = {*kind.side_names, *kind.tally_names, *kind.usual_measures}
    return kind.assemble(
        origin,
        sides,
        [
            for_kernel(numbers_of(table[name].cast(pa.int64())), np.int64)
            for name in kind.tally_names
        ],
        {
            name: (_labels if name in kind.label_names else numbers_of)(table[name])
            for name in table.column_names
            if name not in known
        },
    )


def best_sellers_in(description: Mapping[str, Any], origin: Origin) -> dict[Item, int]:
    sellers = dict(description.get("best_sellers", ()))
    for item, count in sellers.items():
        is_item = as_item(item) == item and type_of(item) == origin.names.type
        is_count = isinstance(count, int) and 0 < count <= origin.transactions
        insist(is_item and is_count, "a best-seller is impossible")
    return sellers


def _labels(column: pa.ChunkedArray) -> NDArray[Any]:
    insist(column.type in ITEM_TYPES.values() and not column.null_count, "a label is missing")
    return np.array(column.to_pylist(), object)


def _check_groups(result: PatternTable) -> None:
    insist(list(result.extra) == ["group", "p", "change"], "its columns have changed")
    count, given, other_count, other_given = result.tallies
    cells = [count, given - count, other_count, other_given - other_count]
    possible = np.all(np.array(cells) >= 0) and np.all(sum(cells) <= result.origin.transactions)
    insist(possible, "impossible counts")


def check_counts(result: PatternTable, table: pa.Table, may_overlap: bool = False) -> None:
    """With `may_overlap`, both sides can be held apart from the whole: in the wrong order."""
    total, (both, *margins) = result.origin.transactions, result.tallies
    cells = [both, *(margin - both for margin in margins)]
    possible = all(((cell >= 0) & (cell <= total)).all() for cell in cells)
    holding = np.max([both, *margins], axis=0) if may_overlap else sum(cells)
    insist(0 <= total <= MOST_WEIGHT and possible and np.all(holding <= total), "impossible counts")
    supports = numbers_of(table["support"])
    insist(np.allclose(supports, result["support"], 1e-12, 0), "supports and counts disagree")


def _check_rules(*sides: Rows) -> None:
    insist(lengths_of(sides[-1]).all(), "a consequent is empty")
    left, right = (
        (np.arange(len(side.offsets) - 1) << 32).repeat(lengths_of(side)) | side.items
        for side in sides
    )
    places = np.searchsorted(right, left).clip(max=len(right) - 1)
    insist((right[places] != left).all(), "an item is on both sides of a rule")
