"""GSP (Srikant and Agrawal, 1996): join, prune and count, one length after another."""

from collections.abc import Callable, Iterator

import numpy as np

from basketry.common.errors import counted, printable
from basketry.common.progress import ProgressBar
from basketry.data.rows import entries_of, offsets_of, rows_of_matrix, spans_by_work
from basketry.data.sequences.tokens import nested_lists, spelled
from basketry.kernels.arrays import Flags, ItemCodes, RowIds
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.mining.framework.resources import Resources
from basketry.mining.sequences.levels import Level, sortable, without_item
from basketry.mining.sequences.plan import Plan

_CANDIDATES_AT_A_TIME = 1 << 19
_SHOWN = 20


def levels(
    plan: Plan, longest: int, resources: Resources, trace: Callable[[str], None] | None
) -> Iterator[Level]:
    """The frequent patterns of each length up to `longest`, while there are any."""
    singles = 2 * np.arange(len(plan.scope.names), dtype=np.int32)[:, None] + STARTS_EVENT
    level = _frequent(plan, singles, np.zeros(len(singles), np.int64), resources)
    steps = counted(len(plan.data.names), "item")
    while True:
        length = level.patterns.shape[1]
        if trace:
            trace(f"Length {length}: {steps}, {len(level.counts):,} frequent")
            for line in _listed(plan, level):
                trace(line)
        if not len(level.counts):
            return
        yield level
        if length == longest:
            return
        level, steps = _next_level(plan, level, resources)


def _next_level(plan: Plan, level: Level, resources: Resources) -> tuple[Level, str]:
    """With an account of its candidates."""
    parts, joined, kept, budget = [], 0, 0, resources.budget.afresh()
    with ProgressBar(f"Length {level.patterns.shape[1] + 1}", resources.progress) as bar:
        for parents, candidates in resources.timed(_join(level, plan.index.database.has_sets)):
            is_kept = _survives_pruning(candidates, level, plan.gaps.max_gap is not None)
            joined, kept = joined + len(candidates), kept + int(is_kept.sum())
            parts.append(
                _frequent(plan, candidates[is_kept], level.counts[parents[is_kept]], resources)
            )
            budget.spend(sum(column.nbytes for column in parts[-1]))
            bar.update(parents.max(initial=0) / len(level.counts))
    steps = f"{counted(joined, 'candidate')} joined, {joined - kept:,} pruned, {kept:,} counted"
    return Level(*map(np.concatenate, zip(*parts, strict=True))), steps


def _join(level: Level, has_sets: bool) -> Iterator[tuple[RowIds, ItemCodes]]:
    """One pattern takes the last token of another, if that starts as the first one ends."""
    patterns, lasts = level.patterns, level.patterns[:, -1]
    heads, tails = sortable(patterns[:, :-1]), sortable(without_item(patterns, 0))
    if patterns.shape[1] == 1 and has_sets:  # The second item may also join the first's event.
        heads, lasts = heads.repeat(2), np.c_[lasts - STARTS_EVENT, lasts].ravel()
    starts = np.searchsorted(heads, tails)
    sizes = np.searchsorted(heads, tails, "right") - starts
    for first, last in spans_by_work(sizes, _CANDIDATES_AT_A_TIME):
        parents = np.arange(first, last).repeat(sizes[first:last])
        added = lasts[entries_of(starts[first:last], offsets_of(sizes[first:last]))]
        ascends = (added & STARTS_EVENT > 0) | (added >> 1 > patterns[parents, -1] >> 1)
        yield parents[ascends], np.c_[patterns[parents], added][ascends]


def _survives_pruning(candidates: ItemCodes, level: Level, has_max_gap: bool) -> Flags:
    """Under `max_gap`, a pattern without a whole inner event may be rarer, and proves nothing."""
    survives = np.ones(len(candidates), bool)
    for place in range(1, candidates.shape[1] - 1):
        is_alone = candidates[:, place] & candidates[:, place + 1] & STARTS_EVENT > 0
        survives &= (is_alone & has_max_gap) | (level.find(without_item(candidates, place)) >= 0)
    return survives


def _frequent(
    plan: Plan, candidates: ItemCodes, parent_counts: RowIds, resources: Resources
) -> Level:
    counts = plan.index.count(rows_of_matrix(candidates), resources.threads)
    return Level(candidates, counts, parent_counts).where(counts >= plan.min_count)


def _listed(plan: Plan, level: Level) -> Iterator[str]:
    shown = nested_lists(rows_of_matrix(level.patterns[:_SHOWN]), plan.scope.names).to_pylist()
    for events, count in zip(shown, level.counts.tolist(), strict=False):
        yield f"  {printable(spelled(events))}: {count:,}"
    if len(level.counts) > _SHOWN:
        yield f"  … and {len(level.counts) - _SHOWN:,} more"
