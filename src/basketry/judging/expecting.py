"""What rules would count by chance among baskets of like size, and of the same store or season."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from basketry.common.checks import several
from basketry.common.errors import InputError, option
from basketry.common.threads import run_all, spans
from basketry.data import Dataset, Transactions
from basketry.data.arrow import to_numpy
from basketry.data.index.set_index import distinct
from basketry.data.rows import lengths_of, offsets_of
from basketry.judging.bitmaps import batches_of, work_for
from basketry.judging.strata import StratifiedTest
from basketry.kernels.arrays import Counts, Floats, RowIds
from basketry.kernels.rules.strata import Margins, Room, Segments, Work, expect_counts
from basketry.patterns.tables import RuleTable

SIZE = "size"
_FEW_ITEMS = 20
_WORDS_PER_TASK = 1 << 24


def attributes_in(given: Any) -> tuple[str, ...]:
    """Those beside size."""
    if not all(isinstance(name, str) for name in several(given)):
        raise InputError(f"{option('given')} names attributes, such as month, not {given!r:.60}.")
    return tuple(dict.fromkeys(name for name in several(given) if name.casefold() != SIZE))


@dataclass(frozen=True)
class Strata:
    """Each transaction's group, by its attributes, and its size if that is allowed for."""

    groups: Counts
    sizes: Counts | None
    weights: Counts

    @classmethod
    def of(cls, data: Dataset, given: Any) -> Self:
        names = attributes_in(given)
        parts = [
            [chunk.row_weights, to_numpy(chunk.attribute(SIZE)), *map(chunk.attribute, names)]
            for chunk in data.chunks()
        ]
        weights, sizes, *attributes = zip(*parts, strict=True)
        groups = np.zeros(sum(map(len, weights)), np.int64)
        for values in attributes:
            coded = pa.concat_arrays(values).dictionary_encode(null_encoding="encode")
            groups = groups * len(coded.dictionary) + to_numpy(coded.indices)
            groups = np.unique(groups, return_inverse=True)[1]
        size, weight = np.concatenate(sizes), np.concatenate(weights)
        is_wanted = given is not None and _does_size_confound(data, size, weight)
        return cls(groups, size.astype(np.int64) if is_wanted else None, weight)

    def cells(self, most_items: int) -> Counts:
        """A number for each transaction's group and size, with room for smaller sizes below it."""
        if self.sizes is None:
            return self.groups
        keys = self.groups * (self.sizes.max(initial=0) + most_items + 1) + self.sizes
        known, inverse = np.unique(keys, return_inverse=True)
        return (offsets_of(np.minimum(np.diff(known), most_items + 1)) + most_items)[inverse]


def _does_size_confound(data: Dataset, sizes: Counts, weights: Counts) -> bool:
    """In a table or a short survey, sizes vary less than independent items would make them."""
    if len(data.names) < _FEW_ITEMS or not data.total:
        return False
    shares = data.counts / data.total
    variance = np.average((sizes - np.average(sizes, weights=weights)) ** 2, weights=weights)
    return bool(variance >= (shares * (1 - shares)).sum() / 2)


def within_strata(rules: RuleTable, data: Dataset, strata: Strata) -> StratifiedTest:
    """The rules' counts, against what independent sides would give in each stratum."""
    longest = int(lengths_of(rules.antecedents).max(initial=0))
    segments, places = _segments(strata, longest)
    width, moments = int(segments.starts[-1]), np.zeros((2, len(rules)))
    antecedents = distinct(rules.antecedents)[1]

    def placed() -> Iterator[tuple[Transactions, RowIds]]:
        start = 0
        for chunk in data.chunks():
            yield chunk, places[start : (start := start + len(chunk))]

    for batch in batches_of(rules, np.argsort(antecedents, kind="stable"), width):
        if len(batch) and width:
            work = work_for(rules, batch, placed(), width)[0]
            moments[:, batch] = _moments(work, antecedents[batch], segments, longest)
    return StratifiedTest(rules.counts.astype(np.float64), *moments)


def _segments(strata: Strata, longest: int) -> tuple[Segments, RowIds]:
    """The layout of the bitmaps, and each transaction's bit in them."""
    cells = strata.cells(longest)
    order = np.lexsort([strata.weights, cells])
    cells, weights = cells[order], strata.weights[order]
    firsts = np.flatnonzero(np.diff(cells, prepend=-1) | np.diff(weights, prepend=-1))
    lengths = np.diff(firsts, append=len(order))
    starts, places = offsets_of((lengths + 63) // 64), np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) + (64 * starts[:-1] - firsts).repeat(lengths)
    shift = int(strata.sizes is not None)
    return Segments(starts, cells[firsts], weights[firsts].astype(np.float64), shift), places


def _moments(work: Work, antecedents: RowIds, segments: Segments, longest: int) -> Floats:
    runs = np.flatnonzero(np.diff(antecedents, prepend=-1, append=-1))
    width, moments = work.bitmaps.shape[1], np.zeros((2, len(antecedents)))

    def expect(span: tuple[int, int]) -> None:
        margins = Margins(*np.zeros((3, segments.cells[-1] + 1)))
        words = np.empty((longest + 2, width), np.uint64)
        room = Room(margins, words[0], words[1:], np.empty(len(segments.cells), np.int64))
        expect_counts(work, runs[span[0] : span[1] + 1], segments, room, moments)

    run_all(expect, spans(len(runs) - 1, _WORDS_PER_TASK // (width * (longest + 1)) // 8 + 1))
    return moments
