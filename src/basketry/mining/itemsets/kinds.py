"""Telling closed, maximal and generator sets from their neighbours, outside the search."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from basketry.common.threads import Outcome, run_all, spans
from basketry.data.index.set_index import SetIndex, distinct
from basketry.data.rows import entries_of, lengths_of, offsets_of, slice_rows
from basketry.data.selection import sorted_rows
from basketry.kernels.arrays import Counts, Flags, RowIds, Rows
from basketry.mining.eclat.plan import Plan
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.results import Itemsets

_SUBSET_ITEMS = 1 << 22


def subset_counts(sets: Itemsets, among: Itemsets, threads: int) -> Counts:
    """For each item of each set, the count of the set without it, or 0 if `among` lacks that."""
    return np.concatenate(_by_span(sets, among, threads, lambda _, counts: counts))


def are_generators(sets: Itemsets, among: Itemsets, threads: int) -> Flags:
    """A generator's subsets are generators, so a set with a subset not `among` those is none."""
    return np.concatenate(_by_span(sets, among, threads, _is_rarer))


def _by_span(
    sets: Itemsets, among: Itemsets, threads: int, judge: Callable[[Itemsets, Counts], Outcome]
) -> list[Outcome]:
    """Look up the subsets of a few sets at a time, while their arrays stay in the cache."""
    index, known = SetIndex(among.sets), np.append(among.counts, 0)

    def judge_span(span: tuple[int, int]) -> Outcome:
        part = Itemsets(sets.origin, slice_rows(sets.sets, *span), sets.counts[slice(*span)])
        counts = known.take(index.find_subsets(part.sets, threads=1))
        counts[part.sets.offsets[:-1][lengths_of(part.sets) == 1]] = sets.origin.transactions
        return judge(part, counts)

    return run_all(judge_span, spans(len(sets), 1 << 14), threads)


def generators_among(sets: Itemsets, plan: Plan, resources: Resources) -> Itemsets:
    """The generators among sets that include them all."""
    if plan.required:
        return counted_generators(sets, plan.scope)
    return sets.where(are_generators(sets, sets, resources.threads))


def counted_generators(sets: Itemsets, scope: Scope) -> Itemsets:
    """The same by counting subsets in the data, where they cannot be looked up."""
    rows, counts = sets.sets, np.empty(len(sets.sets.items), np.int64)
    step = max(_SUBSET_ITEMS // int(lengths_of(rows).max(initial=1)), 1)
    for start in range(0, len(rows.items), step):
        left_out = np.arange(start, min(start + step, len(rows.items)))
        counts[left_out] = scope.recounter.count(_without(rows, left_out))
    return sets.where(_is_rarer(sets, counts))


def by_level(levels: Iterable[Itemsets], kind: str, resources: Resources) -> Iterator[Itemsets]:
    """The sets of one kind, from all frequent sets by length. The last level must be empty."""
    if kind == "frequent":
        yield from levels
        return
    for number, (shorter, longer) in enumerate(pairwise(levels)):
        if kind == "generators":
            if number == 0:
                yield shorter.where(shorter.counts < shorter.origin.transactions)
            yield longer.where(are_generators(longer, shorter, resources.threads))
        else:
            subsets = SetIndex(shorter.sets).find_subsets(longer.sets, resources.threads)
            if kind == "closed":
                subsets = subsets[shorter.counts[subsets] == longer.counts.repeat(number + 2)]
            yield shorter.where(np.bincount(subsets, minlength=len(shorter)) == 0)


def maximal_rows(scope: Scope, resources: Resources) -> Itemsets:
    """The maximal sets at a count of 1: the transactions that no other one contains."""
    data = scope.transactions
    sets, copies = distinct(sorted_rows(data.rows, scope.own_codes()))
    counts = scope.recounter.count(sets, resources.threads)
    is_maximal = counts == np.bincount(copies, data.weights, len(counts))
    result = Itemsets(scope.origin, sets, counts).where(is_maximal)
    resources.budget.check(result.nbytes)
    return result


def _without(rows: Rows, left_out: RowIds) -> Rows:
    """For each position in `rows.items`, its row without it."""
    owners = np.searchsorted(rows.offsets, left_out, side="right") - 1
    lengths = rows.offsets[owners + 1] - rows.offsets[owners] - 1
    offsets = offsets_of(lengths)
    positions = entries_of(rows.offsets[owners], offsets)
    return Rows(offsets, rows.items[positions + (positions >= left_out.repeat(lengths))])


def _is_rarer(sets: Itemsets, subsets: Counts) -> Flags:
    return np.minimum.reduceat(subsets, sets.sets.offsets[:-1]) > sets.counts
