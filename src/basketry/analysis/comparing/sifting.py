"""From two sides to their differences: each test takes what the one before has left."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from basketry.analysis.comparing.candidates import Candidates, Search, has_threshold, joined
from basketry.analysis.comparing.changes import changes_of
from basketry.analysis.comparing.contrasting import Contrast, Contraster, Tables
from basketry.analysis.comparing.counting import SideCounter
from basketry.analysis.comparing.novelty import is_novel, no_items
from basketry.analysis.comparing.ranking import IMPORTANCE
from basketry.analysis.comparing.sides import Grouping, Sides
from basketry.data import Transactions
from basketry.data.rows import lengths_of, take_rows
from basketry.judging.significance import log_search_space
from basketry.kernels.arrays import Counts, Flags, Floats, RowIds
from basketry.kernels.rules.contrasts import Tests
from basketry.mining.framework.resources import at_hand
from basketry.options.comparing import CompareOptions
from basketry.patterns.origin import Origin
from basketry.reading import read
from basketry.results.differences import Differences

Counted = tuple[Candidates, list[Counts]]
"""Candidates, with their tallies on both sides together."""

_SMALL_SHARE = 0.1


class Sieve:
    """Finds the differences of one group after another.

    Attributes:
        origin: That of the rows, which have the data's codes.
        tested: How many candidates there were.
        fallen: How many candidates differed at first sight, by what explained that.
        too_small: The groups that could not differ significantly, whatever they held.
    """

    def __init__(self, grouping: Grouping, options: CompareOptions) -> None:
        self._data, self._options = read(at_hand(grouping.data, options)), options
        self._sizes = lengths_of(grouping.data.rows)
        self._whole = self._part(grouping.compared)
        self.search = Search(options)
        self.search.check(self._data)
        names, columns = self._data.names, self._data.catalogue.columns
        self.origin = Origin(
            names, self._data.total, len(names), source=self._data, item_columns=columns
        )
        self.tested = 0
        self.fallen: Counter[str] = Counter()
        self.too_small: list[str | int] = []
        self._alpha = options.alpha / grouping.comparisons
        # Half for each direction, and half again as the items take as much as all the rules.
        self._level = math.log(self._alpha / 4)

    @cached_property
    def _counter(self) -> SideCounter:
        return SideCounter(self._whole, self._options.threads)

    @cached_property
    def _of_whole(self) -> list[Counted]:
        return list(self._counted_in(self._whole))

    @cached_property
    def _contraster(self) -> Contraster:
        by_customer = (self._options.by or "").casefold() != "customer"
        return Contraster(self._data, self._sizes, by_customer=by_customer)

    def differences(self, sides: Sides) -> Iterator[Differences]:
        """One part, with a column of importance, if there are any."""
        own = self._part(sides.own)
        if self._is_too_small(own.total, self._whole.total - own.total):
            self.too_small.append(sides.group)
            return
        counter = SideCounter(own, self._options.threads)
        mined = self._candidates(own, sides)
        found = joined([self._plainly_different(*some, counter) for some in mined])
        tallies = self._by_side(found, self._counter.tallies(found), counter)
        plain = _tables(tallies)
        contrast_of = partial(self._contraster, sides, threads=self._options.threads)
        tests = Tests(found.antecedents, no_items(len(plain.held)), found.consequents)
        contrast = contrast_of(tests)

        rose = plain.held * plain.other_without > plain.without * plain.other_held
        log_p, levels = np.maximum(plain.log_plain_p(), contrast.log_p), self._levels(found)
        kept = self._sifted(
            "size", np.arange(len(rose)), (log_p <= levels) & (rose == (contrast.excess > 0))
        )
        log_p /= contrast.design_effect
        kept = self._sifted("customers", kept, (log_p <= levels)[kept])
        left = found.take(kept), Contrast(contrast.sums[kept])
        redundant = bool(self._options.redundant)
        novel = is_novel(*left, contrast_of, self._alpha, levels[kept], redundant=redundant)
        kept = self._sifted("simpler", kept, novel)

        if not len(kept):
            return
        found, tallies = found.take(kept), [tally[kept] for tally in tallies]
        extra = {
            "group": np.full(len(kept), sides.group, object),
            "p": np.minimum(2 * np.exp(log_p[kept]), 1),
            "change": changes_of(found, rose[kept], own, self._part(sides.before)),
            IMPORTANCE: abs(contrast.excess[kept]),
        }
        yield Differences.assemble(self.origin, found, tallies, extra)

    def _part(self, flags: Flags) -> Transactions:
        data, positions = self._data, np.flatnonzero(flags)
        weights = None if data.weights is None else data.weights[positions]
        rows = take_rows(data.rows, positions)
        return Transactions(rows, data.names, weights, catalogue=data.catalogue).vouched_for()

    def _is_too_small(self, own: int, other: int) -> bool:
        """Whether even an item that is in all of one side and none of the other would fail."""
        best = Tables(*np.array([[own], [0], [0], [other]], float)).log_plain_p()[0]
        return min(own, other) < 2 or best > self._level - math.log(max(len(self._data.names), 1))

    def _candidates(self, own: Transactions, sides: Sides) -> Iterator[Counted]:
        """For the rest of a small group, the strongest rules of the whole stand in."""
        yield from self._counted_in(own)
        if own.total < _SMALL_SHARE * self._whole.total and not has_threshold(self._options):
            yield from self._of_whole
        else:
            yield from self._counted_in(self._part(sides.other))

    def _counted_in(self, side: Transactions) -> Iterator[Counted]:
        return ((some, self._counter.tallies(some)) for some in self.search.in_side(side))

    def _by_side(
        self, found: Candidates, totals: list[Counts], counter: SideCounter
    ) -> list[Counts]:
        """The group's tallies, and then the other side's."""
        own = counter.tallies(found)
        return [*own, *map(np.subtract, totals, own)]

    def _plainly_different(
        self, found: Candidates, totals: list[Counts], counter: SideCounter
    ) -> Candidates:
        log_p = _tables(self._by_side(found, totals, counter)).log_plain_p()
        self.tested += len(log_p)
        return found.take(np.flatnonzero(log_p <= self._levels(found)))

    def _levels(self, found: Candidates) -> Floats:
        """Mining a side picks what chance favoured, so every possible rule counts as tried."""
        left, right = map(lengths_of, found)
        return self._level - log_search_space(left, right, len(self._data.names))

    def _sifted(self, cause: str, kept: RowIds, passes: Flags) -> RowIds:
        self.fallen[cause] += int((~passes).sum())
        return kept[passes]


def _tables(tallies: list[Counts]) -> Tables:
    count, given, other_count, other_given = np.array(tallies, float)
    return Tables(count, given - count, other_count, other_given - other_count)
