"""Apriori as Agrawal and Srikant gave it: join, prune by subsets, and count in one pass a level.

Items are ranked from the rarest, which keeps the groups that the join squares small.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from basketry.common.progress import ProgressBar
from basketry.common.threads import run_all
from basketry.kernels import levelwise as kernels
from basketry.kernels.arrays import Counts, ItemCodes
from basketry.mining.plans import Means, Scope
from basketry.mining.tracing import Tracer
from basketry.results import Itemsets
from basketry.transactions import Transactions
from basketry.transactions.counting import SetCounter, source_of
from basketry.transactions.rows import rows_of_matrix
from basketry.transactions.selecting import sorted_rows
from basketry.transactions.set_index import SetIndex

_BATCH = 1 << 16


class Level(NamedTuple):
    """Sets of one length, as ranks, with their counts."""

    sets: ItemCodes
    counts: Counts


def levels(
    scope: Scope,
    min_count: int,
    max_length: int,
    means: Means,
    *,
    min_body_count: int = 0,
    trace: Callable[[str], None] | None = None,
) -> Iterator[Itemsets]:
    """The frequent sets by length, and last an empty level.

    With `min_body_count`, only sets that have a subset of one item less with that count are kept:
    the others give no rule whose antecedent is frequent, and neither do their supersets.
    """
    apriori = _Apriori(scope, min_count, min_body_count, means, trace)
    level = apriori.single_items()
    yield apriori.itemsets(level)
    with ProgressBar("Counting levels", means.progress) as bar:
        while len(level.counts) and (length := level.sets.shape[1]) < max_length:
            level = apriori.pairs(level) if length == 1 else apriori.next_level(level, bar)
            yield apriori.itemsets(level)
    yield apriori.itemsets(Level(level.sets[:0], level.counts[:0]))


class _Chunk:
    """Transactions with only the frequent items, by rank."""

    def __init__(self, data: Transactions, rank_of: ItemCodes, scope: Scope) -> None:
        self.data = Transactions(sorted_rows(data.rows, rank_of), scope.names, data.weights)

    @cached_property
    def counter(self) -> SetCounter:
        return SetCounter(self.data)


class _Apriori:
    def __init__(
        self,
        scope: Scope,
        min_count: int,
        min_body_count: int,
        means: Means,
        trace: Callable[[str], None] | None,
    ) -> None:
        self._scope, self._means = scope, means
        self._min_count, self._min_body_count = min_count, min_body_count
        ranked = np.argsort(scope.counts, kind="stable").astype(np.int32)
        self._code_of = ranked[scope.counts[ranked] >= min_count]
        self._rank_of = np.full(len(scope.data.names), -1, np.int32)
        self._rank_of[scope.codes[self._code_of]] = np.arange(len(self._code_of))
        self._tracer = Tracer(trace, scope, self._code_of) if trace else None

    def single_items(self) -> Level:
        if self._tracer:
            self._tracer.single_items(self._min_count)
        ranks = np.arange(len(self._code_of), dtype=np.int32)
        return Level(ranks[:, None], self._scope.counts[self._code_of])

    def pairs(self, items: Level) -> Level:
        """Every pair of frequent items is a candidate, so they are counted without being listed."""
        size, dtype = len(items.counts), np.uint32 if self._scope.data.total < 2**32 else np.int64
        starts = np.arange(size + 1) * np.arange(-1, size) // 2
        self._means.budget.check(int(starts[-1]) * np.dtype(dtype).itemsize)
        triangle = np.zeros(starts[-1], dtype)
        work = np.cumsum(items.counts.astype(float) * np.cumsum(items.counts))
        cuts = np.searchsorted(work, np.linspace(0, work[-1], 2 * self._means.threads + 1)[1:-1])
        spans = list(pairwise([0, *cuts.tolist(), size]))
        for chunk in self._chunks():
            count = partial(kernels.count_pairs, source_of(chunk.data), triangle)
            run_all(count, spans, self._means.threads)
        least = 0 if self._tracer and self._tracer.is_full else self._min_count
        cells = np.concatenate(
            [
                np.flatnonzero(triangle[at : at + 2**20] >= least) + at
                for at in range(0, len(triangle) + 1, 2**20)
            ]
        )
        greater = np.searchsorted(starts, cells, side="right") - 1
        order = np.argsort(cells - starts[greater], kind="stable")
        sets = np.column_stack([cells - starts[greater], greater]).astype(np.int32)[order]
        counted = Level(sets, triangle[cells[order]].astype(np.int64))
        has_body = items.counts[sets[:, 1]] >= self._min_body_count
        return self._keep_frequent(
            [Level(sets[has_body], counted.counts[has_body])], len(triangle), [], len(triangle)
        )

    def next_level(self, level: Level, bar: ProgressBar) -> Level:
        """Join the level with itself, prune by subsets, and count what is left in one pass."""
        index = SetIndex(rows_of_matrix(level.sets))
        later = np.zeros(len(level.counts), np.int64)
        kernels.find_siblings(level.sets, later)
        joined = np.cumsum(later)
        cuts = np.searchsorted(joined, np.arange(_BATCH, joined[-1], _BATCH))
        batches = np.split(np.arange(len(later)), np.unique(cuts))
        subset_counts = np.append(level.counts, 0)
        held, pruned = [0], []

        def candidates_from(rows: np.ndarray) -> Level:
            sets = np.empty((later[rows].sum(), level.sets.shape[1] + 1), np.int32)
            kernels.join(level.sets, later, rows, sets)
            subsets = index.find_subsets(rows_of_matrix(sets), threads=1).reshape(sets.shape)
            # No set is more frequent than its subsets, so one infrequent subset rules it out.
            is_possible = np.logical_and.reduce([column >= 0 for column in subsets.T])
            if self._min_body_count:
                is_possible &= subset_counts[subsets].max(axis=1) >= self._min_body_count
            if self._tracer and self._tracer.is_full:
                pruned.append(sets[~is_possible])
            sets = sets.compress(is_possible, axis=0)
            held[0] += sets.nbytes + 8 * len(sets)
            self._means.budget.check(held[0])
            self._means.check_time()
            return Level(sets, np.zeros(len(sets), np.int64))

        candidates = run_all(candidates_from, batches, self._means.threads)
        total = sum(len(batch.counts) for batch in candidates)
        for chunk in self._chunks() if total else ():
            self._count(candidates, chunk.counter, bar)
        return self._keep_frequent(candidates, int(joined[-1]), pruned, total)

    def itemsets(self, level: Level) -> Itemsets:
        sets = self._code_of[level.sets]
        sets.sort(axis=1)
        return Itemsets(self._scope.origin, rows_of_matrix(sets), level.counts)

    def _count(self, candidates: list[Level], counter: SetCounter, bar: ProgressBar) -> None:
        def count(batch: Level) -> None:
            batch.counts[:] += counter.count(rows_of_matrix(batch.sets), threads=1)

        step = 8 * self._means.threads
        for start in range(0, len(candidates), step):
            run_all(count, candidates[start : start + step], self._means.threads)
            bar.update(start / len(candidates))

    def _keep_frequent(
        self, counted: list[Level], joined: int, pruned: list[ItemCodes], candidates: int
    ) -> Level:
        flags = [batch.counts >= self._min_count for batch in counted]
        kept = Level(
            np.concatenate(
                [b.sets.compress(f, axis=0) for b, f in zip(counted, flags, strict=True)]
            ),
            np.concatenate([b.counts[f] for b, f in zip(counted, flags, strict=True)]),
        )
        if self._tracer:
            self._tracer.level(joined, candidates, pruned, counted, self._min_count)
        return kept

    @cached_property
    def _in_memory(self) -> list[_Chunk]:
        return [_Chunk(self._scope.transactions, self._rank_of, self._scope)]

    def _chunks(self) -> Iterable[_Chunk]:
        data = self._scope.data
        if isinstance(data, Transactions):
            return self._in_memory
        return (_Chunk(chunk, self._rank_of, self._scope) for chunk in data.chunks())
