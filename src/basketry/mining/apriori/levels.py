"""Apriori as Agrawal and Srikant gave it: join, prune by subsets, and count in one pass a level.

Items are ranked from the rarest, which keeps the groups that the join squares small.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from basketry.common.progress import ProgressBar
from basketry.common.threads import run_all, spans
from basketry.data import Transactions
from basketry.data.equal_rows import with_equal_rows_merged
from basketry.data.index.set_index import SetIndex
from basketry.data.index.support_counter import SupportCounter, source_of
from basketry.data.rows import rows_of_matrix
from basketry.data.selection import sorted_rows
from basketry.kernels import apriori as kernels
from basketry.kernels.apriori import Level, Triangle
from basketry.kernels.arrays import ItemCodes, RowIds
from basketry.mining.apriori.trace import Tracer
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.results import Itemsets

_BATCH = 1 << 16


def levels(
    scope: Scope,
    min_count: int,
    max_length: int,
    resources: Resources,
    *,
    min_body_count: int = 0,
    ancestors: ItemCodes | None = None,
    trace: Callable[[str], None] | None = None,
) -> Iterator[Itemsets]:
    """The frequent sets by length, and last an empty level.

    With `min_body_count`, only sets that have a subset of one item less with that count are kept:
    the others give no rule whose antecedent is frequent, and neither do their supersets.
    With `ancestors`, no pair holds an item and one of its own, so no longer candidate does either.
    """
    with ProgressBar("Counting a level", resources.progress) as bar:
        apriori = _Apriori(scope, min_count, min_body_count, resources, bar, trace)
        level = apriori.single_items()
        yield apriori.itemsets(level)
        while len(level.counts) and (length := level.sets.shape[1]) < max_length:
            level = apriori.pairs(level, ancestors) if length == 1 else apriori.next_level(level)
            yield apriori.itemsets(level)
    yield apriori.itemsets(Level(level.sets[:0], level.counts[:0]))


class _Chunk:
    """Transactions with only the frequent items, by rank."""

    def __init__(self, data: Transactions) -> None:
        self.data = data

    @cached_property
    def counter(self) -> SupportCounter:
        return SupportCounter(self.data)


class _Apriori:
    def __init__(
        self,
        scope: Scope,
        min_count: int,
        min_body_count: int,
        resources: Resources,
        bar: ProgressBar,
        trace: Callable[[str], None] | None,
    ) -> None:
        self._scope, self._resources, self._bar = scope, resources, bar
        self._min_count, self._min_body_count = min_count, min_body_count
        ranked = np.argsort(scope.counts, kind="stable").astype(np.int32)
        self._code_of = ranked[scope.counts[ranked] >= min_count]
        self._rank_of = np.full(len(scope.data.names), -1, np.int32)
        self._rank_of[scope.codes[self._code_of]] = np.arange(len(self._code_of))
        self._chunks = scope.data.prepared(self._chunk_of)
        self._tracer = Tracer(trace, scope, self._code_of, min_count) if trace else None

    def single_items(self) -> Level:
        if self._tracer:
            self._tracer.single_items()
        ranks = np.arange(len(self._code_of), dtype=np.int32)
        return Level(ranks[:, None], self._scope.counts[self._code_of])

    def pairs(self, items: Level, ancestors: ItemCodes | None) -> Level:
        """Every pair of frequent items is a candidate, so they are counted without being listed."""
        triangle = self._count_pairs(items)
        least = 0 if self._tracer and self._tracer.is_full else self._min_count
        counted, candidates = _pairs_in(triangle, len(items.counts), least), len(triangle)
        counted = _where(counted, items.counts[counted.sets[:, 1]] >= self._min_body_count)
        if ancestors is not None and ancestors.size:
            pairs = self._code_of[counted.sets]
            is_related = (ancestors[pairs] == pairs[:, ::-1, None]).any(axis=(1, 2))
            counted, candidates = _where(counted, ~is_related), candidates - int(is_related.sum())
        if self._tracer:
            self._tracer.level([counted], [], unlisted=candidates - len(counted.counts))
        return self._frequent([counted])

    def next_level(self, level: Level) -> Level:
        candidates, pruned = join_and_prune(
            level, self._resources, self._min_body_count, self._tracer is not None
        )
        if any(len(batch.counts) for batch in candidates):
            for chunk in self._chunks():
                self._count(candidates, chunk.counter)
        if self._tracer:
            self._tracer.level(candidates, pruned)
        return self._frequent(candidates)

    def itemsets(self, level: Level) -> Itemsets:
        sets = self._code_of[level.sets]
        sets.sort(axis=1)
        return Itemsets(self._scope.origin, rows_of_matrix(sets), level.counts)

    def _count(self, candidates: list[Level], counter: SupportCounter) -> None:
        def count(batch: Level) -> None:
            batch.counts[:] += counter.count(rows_of_matrix(batch.sets), threads=1)

        for start, stop in spans(len(candidates), 32 * self._resources.threads):
            run_all(count, candidates[start:stop], self._resources.threads)
            self._bar.update(stop / len(candidates))

    def _count_pairs(self, items: Level) -> Triangle:
        size, threads = len(items.counts), self._resources.threads
        dtype = np.dtype(np.uint32 if self._scope.data.total < 2**32 else np.int64)
        self._resources.budget.check(kernels.triangle_start(size) * dtype.itemsize)
        triangle = np.zeros(kernels.triangle_start(size), dtype)
        # Threads count different pairs, so they need no copies of the triangle.
        work = np.cumsum(items.counts.astype(float) * np.cumsum(items.counts))
        cuts = np.searchsorted(work, np.linspace(0, work[-1], 2 * threads + 1)[1:-1]).tolist()
        for chunk in self._chunks():
            count = partial(kernels.count_pairs, source_of(chunk.data), triangle)
            run_all(count, pairwise([0, *cuts, size]), threads)
        return triangle

    def _frequent(self, counted: list[Level]) -> Level:
        kept = [_where(batch, batch.counts >= self._min_count) for batch in counted]
        return Level(*map(np.concatenate, zip(*kept, strict=True)))

    def _chunk_of(self, data: Transactions) -> _Chunk:
        kept = Transactions(sorted_rows(data.rows, self._rank_of), self._scope.names, data.weights)
        return _Chunk(with_equal_rows_merged(kept, self._resources.threads))


def join_and_prune(
    level: Level, resources: Resources, min_body_count: int = 0, lists_pruned: bool = False
) -> tuple[list[Level], list[ItemCodes]]:
    """The candidates in batches, with counts of 0, and if asked the pruned sets."""
    later = np.zeros(len(level.counts), np.int64)
    kernels.find_siblings(level.sets, later)
    table = SetIndex(rows_of_matrix(level.sets)).table
    joinable = kernels.Joinable(level, later, table, min_body_count)
    budget = resources.budget.afresh()

    def join(rows: RowIds) -> tuple[Level, ItemCodes]:
        sets = np.empty((later[rows].sum(), level.sets.shape[1] + 1), np.int32)
        kept = kernels.join_and_prune(joinable, rows, sets)
        batch = Level(sets[:kept].copy(), np.zeros(kept, np.int64))
        budget.spend(batch.sets.nbytes + batch.counts.nbytes)
        resources.check_time()
        return batch, sets[kept:] if lists_pruned else sets[:0].copy()

    joined = np.cumsum(later)
    cuts = np.unique(np.searchsorted(joined, np.arange(_BATCH, joined[-1], _BATCH)))
    batches = run_all(join, np.split(np.arange(len(later)), cuts), resources.threads)
    return [batch for batch, _ in batches], [pruned for _, pruned in batches]


def _pairs_in(triangle: Triangle, items: int, least: int) -> Level:
    """The pairs with a count of `least` or more, in sorted order."""
    pieces = spans(len(triangle), 1 << 20)
    cells = np.concatenate([a + np.flatnonzero(triangle[a:b] >= least) for a, b in pieces])
    starts = kernels.triangle_start(np.arange(items))
    greater = np.searchsorted(starts, cells, side="right") - 1
    sets = np.column_stack([cells - starts[greater], greater]).astype(np.int32)
    order = np.argsort(sets[:, 0], kind="stable")
    return Level(sets[order], triangle[cells[order]].astype(np.int64))


def _where(level: Level, flags: np.ndarray) -> Level:
    rows = np.flatnonzero(flags)
    return Level(level.sets.take(rows, axis=0), level.counts[rows])
