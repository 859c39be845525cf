"""A PMML file as the description and the table that a Parquet file would give."""

import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, counted, quoted
from basketry.common.files import FilePath
from basketry.common.limits import MOST_WEIGHT
from basketry.common.notes import Note
from basketry.data.arrow import from_items
from basketry.data.rows import take_rows
from basketry.kernels.arrays import Counts, Floats, RowIds, Rows
from basketry.measures.contingency import ratio
from basketry.patterns.origin import Origin
from basketry.patterns.tables import ItemsetTable, PatternTable, RuleTable
from basketry.results.files.description import VERSION
from basketry.results.files.notes import as_json
from basketry.results.files.pmml.figures import numbers_in
from basketry.results.files.pmml.foreign import recovered
from basketry.results.files.pmml.items import Items, items_of
from basketry.results.files.pmml.parsing import Document
from basketry.results.files.pmml.sets import sets_in, sides_in

_THRESHOLDS = {"min_support": "minimumSupport", "min_confidence": "minimumConfidence"}
_SAFE_IN_FLOATS = 2**50


def read_pmml(file: BinaryIO, path: FilePath) -> tuple[Mapping[str, Any], Callable[[], pa.Table]]:
    document = Document(file, path)
    if document.description is None:
        return _foreign(document)
    description = json.loads(document.description)
    return description, lambda: _own_table(document, description)


def _own_table(document: Document, description: Mapping[str, Any]) -> pa.Table:
    """Our fractions have every digit, so each gives one count."""
    items, total = items_of(document), _whole(document, "numberOfTransactions")
    if (total, str(items.names.type)) != (description["transactions"], description["item_type"]):
        raise ValueError("its number of transactions or its type of items has changed")
    counts = _counts(numbers_in("support", document.sets["support"])[0], total)
    sides, tallies, stated = [np.arange(len(counts))], [counts], {}
    if description["kind"] == "rules":
        stated = {one: numbers_in(one, document.rules[one])[0] for one in RuleTable.usual_measures}
        sides = sides_in(document)
        tallies = [_counts(stated["support"], total), *(counts[side] for side in sides)]
    table = _table(items, sets_in(document, items), sides, tallies, total)
    for name, values in stated.items():
        if not np.array_equal(np.nan_to_num(table[name].to_numpy()), np.nan_to_num(values)):
            raise ValueError(f"a {name} does not fit the supports")
    for name, kind in dict(description["extensions"]).items():
        table = table.append_column(name, document.extensions[name]["value"].cast(kind))
    return table


def _counts(supports: Floats, total: int) -> Counts:
    if np.isnan(supports).any():
        raise ValueError("a support is missing")
    if total < _SAFE_IN_FLOATS:
        counts = np.rint(supports * total).astype(np.int64)
    else:
        counts = np.array([round(Fraction(one) * total) for one in supports.tolist()], np.int64)
    if not np.array_equal(ratio(counts, total, undefined=0), supports):
        raise ValueError(f"a support is no share of {counted(total, 'transaction')}")
    return counts


def _foreign(document: Document) -> tuple[Mapping[str, Any], Callable[[], pa.Table]]:
    if not (total := _whole(document, "numberOfTransactions")):
        raise InputError(
            f"{document.path} does not say how many transactions there were, so its counts cannot "
            "be told. Put that number in the numberOfTransactions of its AssociationModel."
        )
    items = items_of(document)
    sets = sets_in(document, items)
    sides, tallies, notes, best_sellers = recovered(document, items, sets, total)
    table = _table(items, sets, sides, tallies, total)
    if (promised := _whole(document, "numberOfRules")) > (found := len(document.rules)):
        notes.append(Note(f"The file speaks of {counted(promised, 'rule')}, but holds {found:,}."))
    if any(one.get("mappedValue", one.get("value")) != one.get("value") for one in document.items):
        notes.append(Note("Items are called as in the data, and not by the file's mappedValue."))
    texts = from_items([document.model.get(one, "") for one in _THRESHOLDS.values()], pa.string())
    thresholds = zip(_THRESHOLDS, numbers_in("threshold", texts)[0].tolist(), strict=True)
    description = {
        "format_version": VERSION,
        "kind": "rules" if len(document.rules) else "itemsets",
        "columns": table.column_names,
        "rows": len(table),
        "item_type": str(items.names.type),
        "transactions": total,
        "distinct_items": max(_whole(document, "numberOfItems"), len(items.names)),
        "item_columns": items.columns,
        "settings": {name: value for name, value in thresholds if value > 0},
        "notes": notes,
        "note_values": list(map(as_json, notes)),
        "best_sellers": best_sellers,
    }
    return description, lambda: table


def _whole(document: Document, attribute: str) -> int:
    """0 if it is missing. R spells 100,000 as 1e+05."""
    text = document.model.get(attribute, "0")
    try:
        number = float(text)
    except ValueError:
        number = -1.0
    if not (0 <= number <= MOST_WEIGHT and number.is_integer()):
        raise ValueError(f"its {attribute} is {quoted([text])}")
    return int(number)


def _table(
    items: Items, sets: Rows, sides: list[RowIds], tallies: list[Counts], total: int
) -> pa.Table:
    kind: type[PatternTable] = RuleTable if len(sides) == 2 else ItemsetTable
    origin = Origin(items.names, total, len(items.names))
    return kind.assemble(origin, [take_rows(sets, side) for side in sides], tallies, {}).to_arrow()
