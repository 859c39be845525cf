"""What is bought instead: pairs that meet clearly less often than chance would have them."""

import math
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.analysis.company import Company
from basketry.common.errors import InputError, counted, option, unknown
from basketry.common.notes import Call, Note, Quote
from basketry.common.threads import run_all
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.fees import fees_and_placeholders
from basketry.data.vocabulary import vocabulary_of
from basketry.judging.adjusting import notes_on
from basketry.judging.expecting import Strata, attributes_in
from basketry.judging.strata import log_shortfall
from basketry.kernels.arrays import Floats, ItemCodes, RowIds
from basketry.options.declaration import takes
from basketry.options.substitutes import SubstituteOptions
from basketry.patterns.origin import Origin
from basketry.reading import read
from basketry.results.substitutes import Substitutes

_ALPHA = 0.05
_CELLS_AT_A_TIME = 1 << 22
_LIKENESS = Note(
    "Likeness runs from -1 to 1. The higher it is, the more alike is their company, as with true "
    "alternatives. Well below 0, the two just belong to different errands."
)
_OTHER_TIMES = Note(
    "Goods that sold at different times, such as one that was renamed, pass for substitutes.",
    "$monthly allows for that.",
    monthly=Call(given="month"),
)


class _Pairs(NamedTuple):
    items: RowIds
    others: RowIds
    counts: Floats
    expected: Floats


@takes(SubstituteOptions)
def substitutes(data: Any, options: SubstituteOptions) -> Substitutes:
    """Find pairs that are bought together significantly less than baskets of like size explain.

    A pair must pass in both directions, with Bonferroni's correction for all pairs, and shows the
    smaller expected count. Those that are both rare together and alike in their company come first.

    Args:
        data: What `read` gave, or anything that it takes without options.
    """
    data = read(data)
    strata, (shelves, left_out) = Strata.of(data, options.given), _shelves(data, options)
    sizes = np.bincount(shelves[shelves >= 0])
    tried = int(sizes @ (sizes - 1) // 2)
    critical = math.log(_ALPHA / max(tried, 1))
    # An item's count bounds its expected counts, and a count of 0 has the chance e^-expected.
    shelves[data.counts < -critical - 1] = -1
    company = Company(data, strata)
    pairs = _avoiding(company, shelves, critical)
    table = _table(data, pairs, _likeness(company, pairs, len(data.names)))

    notes = [*notes_on(options.given, strata.sizes is not None), *left_out]
    if len(table):
        is_timed = "time" in data.row_columns and not attributes_in(options.given)
        notes += [_LIKENESS, *[_OTHER_TIMES] * is_timed]
    else:
        notes.append(_why_none(tried))
    if options.top and len(table) > options.top:
        notes.append(Note(f"These are the first of {len(table):,}.", "$top sets how many."))
    settings = {name: value for name, value in vars(options).items() if value != "size"}
    origin = Origin(data.names, data.total, len(data.names), settings, tuple(notes), data)
    return Substitutes(origin, table.slice(0, options.top))


def _shelves(data: Transactions, options: SubstituteOptions) -> tuple[ItemCodes, list[str]]:
    """A number that two items must share to be paired, or -1; and a note on the fees."""
    shelves, levels = np.zeros(len(data.names), np.int32), data.catalogue.levels
    if options.within is not None:
        if not levels:
            raise InputError(f"{option('within')} needs data that has categories.")
        if options.within not in levels:
            raise unknown("level", options.within, levels)
        shelves = vocabulary_of(map(levels[options.within].get, data.names.to_pylist()))[1]
    is_fee = np.logical_or(*fees_and_placeholders(data.names))
    shelves[is_fee | (data.counts < (options.min_count or 1))] = -1
    fees = Quote(data.names.filter(from_numpy(is_fee)).to_pylist())
    note = Note("Left out what looks like a fee or a placeholder: $fees.", fees=fees)
    return shelves, [note] * bool(is_fee.any())


def _avoiding(company: Company, shelves: ItemCodes, critical: float) -> _Pairs:
    """The pairs that pass in both directions."""

    def from_item(item: int) -> _Pairs:
        counts, expected = company.of(item)
        others = np.flatnonzero((shelves == shelves[item]) & (expected - counts >= 1))
        others = others[log_shortfall(counts[others], expected[others]) <= critical]
        return _Pairs(np.full(len(others), item), others, counts[others], expected[others])

    none = _Pairs(*np.empty((2, 0), np.int64), *np.empty((2, 0)))
    parts = run_all(from_item, np.flatnonzero(shelves >= 0).tolist())
    items, others, counts, expected = map(np.concatenate, zip(none, *parts, strict=True))
    keys = items << 32 | others, others << 32 | items
    _, there, back = np.intersect1d(*keys, assume_unique=True, return_indices=True)
    there, back = (places[items[there] < others[there]] for places in (there, back))
    least = np.minimum(expected[there], expected[back])
    return _Pairs(items[there], others[there], counts[there], least)


def _likeness(company: Company, pairs: _Pairs, items: int) -> Floats:
    """The cosine between two items' surpluses with all third items, in standard deviations."""
    involved, places = np.unique(np.r_[pairs.items, pairs.others], return_inverse=True)
    surpluses = np.empty((len(involved), items), np.float32)

    def fill(row: int) -> None:
        counts, expected = company.of(involved[row])
        surpluses[row] = (counts - expected) / np.sqrt(np.maximum(expected, 0) + 1)
        surpluses[row, involved[row]] = 0

    run_all(fill, range(len(involved)))
    left, right = places.reshape(2, -1)
    squares = np.einsum("ij,ij->i", surpluses, surpluses, dtype=float)
    norms = squares[left] - surpluses[left, pairs.others] ** 2
    norms *= squares[right] - surpluses[right, pairs.items] ** 2
    products = np.empty(len(left))
    for start in range(0, len(left), step := _CELLS_AT_A_TIME // max(items, 1) + 1):
        some = slice(start, start + step)
        products[some] = np.einsum("ij,ij->i", surpluses[left[some]], surpluses[right[some]])
    return np.asarray(np.clip(products / np.sqrt(np.maximum(norms, 1e-12)), -1, 1))


def _table(data: Transactions, pairs: _Pairs, likeness: Floats) -> pa.Table:
    """The commoner item of a pair stands first."""
    is_swapped = data.counts[pairs.others] > data.counts[pairs.items]
    sides = np.where(is_swapped, pairs[1::-1], pairs[:2])
    lifts = pairs.counts / pairs.expected
    figures = pairs.counts.astype(np.int64), pairs.expected, lifts
    chances = np.exp(log_shortfall(pairs.counts, pairs.expected))
    names = (data.names.take(from_numpy(side)) for side in sides)
    columns = [*names, *map(from_numpy, (*figures, chances, likeness))]
    table = pa.Table.from_arrays(columns, [*Substitutes.item_names, *Substitutes.figures])
    return table.take(from_numpy(np.argsort((lifts - 1) * (1 + likeness) ** 2, kind="stable")))


def _why_none(tried: int) -> str:
    if not tried:
        return Note("No two items meet the limits.", "Ask for less in $min_count or $within.")
    return (
        f"Of {counted(tried, 'pair')}, none meets so seldom that chance could not explain it. "
        "That takes two items that would be expected together over a dozen times."
    )
