"""Numbers in a table, grouped into ranges. It is done on item names, once all are counted."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import NamedTuple

import numpy as np

from basketry.common.checks import several, whole_number
from basketry.common.errors import InputError
from basketry.common.notes import Note, Quote
from basketry.data.catalogue import Cell, ItemColumns
from basketry.kernels.arrays import Counts, Floats
from basketry.options.reading import Column
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.numbers import NULL_WORDS, parse_numbers, readings_of
from basketry.reading.job import Job
from basketry.reading.layouts.table import heading_of
from basketry.reading.shares import mostly
from basketry.reading.tables import find_column

_MANY_VALUES = 20


class Cut(NamedTuple):
    number: str
    """The item, with its number spelt plainly."""
    range: str | None


def ranges_of(
    counts: Mapping[str, int], columns: Sequence[Column], job: Job, likely: str | None
) -> dict[str, Cut]:
    """What becomes of each of a table's items that `bins` covers."""
    chosen = {}
    if isinstance(job.bins, Mapping):
        chosen = {columns[find_column(columns, name)]: bins for name, bins in job.bins.items()}
    elif job.bins is not None:
        whole_number("bins", job.bins)
    by_heading: dict[str, dict[str, int]] = {heading_of(column): {} for column in columns}
    for cell in filter(None, map(ItemColumns(by_heading).cell_of, counts)):
        by_heading[cell.column][cell.value] = counts[cell.item]

    ranges: dict[str, Cut] = {}
    for column in columns:
        heading = heading_of(column)
        texts = list(by_heading[heading])
        bins = chosen.get(column, None if isinstance(job.bins, Mapping) else job.bins)
        few = bins if isinstance(bins, int) else _MANY_VALUES
        if column not in chosen and not are_many_numbers(texts, few):
            continue
        if bins is None:
            fact = f"Each of the {len(texts):,} numbers in $column is an item."
            job.notes.add(Note(fact, "$bins would group them.", column=Quote([column])))
        elif texts:
            numbers = parse_numbers(texts, column, job, likely)
            labels = _labels(numbers, np.array(list(by_heading[heading].values())), bins)
            for text, number, label in zip(texts, numbers.tolist(), labels, strict=True):
                plain, cut = Cell(heading, text_of(number)), label and Cell(heading, label).item
                ranges[Cell(heading, text).item] = Cut(plain.item, cut)
    return ranges


def are_many_numbers(texts: Collection[str], few: int = _MANY_VALUES) -> bool:
    """Whether a column's distinct values are numbers, and more than a few."""
    return len(texts) > few and mostly(t in NULL_WORDS or bool(readings_of(t)) for t in texts)


def _labels(numbers: Floats, counts: Counts, bins: object) -> list[str | None]:
    """The range of each number: one of `bins` about equally full ones, or between given edges."""
    known = ~np.isnan(numbers)
    if not known.any():
        return [None] * len(numbers)
    if isinstance(bins, Real):
        cuts = _even_cuts(numbers[known], counts[known], whole_number("bins", bins))
        edges = [numbers[known].min(), *cuts, numbers[known].max()]
    else:
        cuts = list(several(bins))
        if not all(isinstance(cut, Real) for cut in cuts):
            raise InputError(
                f"A column's bins are a whole number or a list of edges, not {bins!r}."
            )
        if not cuts or not all(low < high for low, high in pairwise(cuts)):
            raise InputError(f"The edges of bins must ascend, which {bins!r} do not.")
        edges = [-np.inf, *cuts, np.inf]
    names = [
        f"{'(' if low == -np.inf else '['}{text_of(float(low))}, {text_of(float(high))})"
        for low, high in pairwise(edges)
    ]
    if edges[-1] < np.inf:
        names[-1] = f"{names[-1][:-1]}]"
    if isinstance(bins, Real):  # A range that can hold only one number goes by that number.
        step = 1 if np.array_equal(numbers, np.floor(numbers), equal_nan=True) else 0
        highest = [*(cut - step for cut in cuts), edges[-1]]
        names = [
            text_of(float(low)) if low == high else name
            for name, low, high in zip(names, edges, highest, strict=False)
        ]
    places = np.searchsorted(cuts, numbers, "right")
    return [names[place] if valid else None for place, valid in zip(places, known, strict=True)]


def _even_cuts(numbers: Floats, counts: Counts, bins: int) -> list[float]:
    values, places = np.unique(numbers, return_inverse=True)
    if bins >= len(values):
        return list(values[1:])
    below = np.cumsum(np.bincount(places, counts))
    cuts = np.searchsorted(below, below[-1] * np.arange(1, bins) / bins) + 1
    return list(values[np.unique(cuts.clip(max=len(values) - 1))])
