"""Closed and maximal patterns, picked from all the frequent ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from basketry.common.errors import TooManyResults
from basketry.common.limits import NEVER
from basketry.common.memory import Budget
from basketry.common.threads import run_all, spans
from basketry.data.index.set_index import entered
from basketry.data.rows import lengths_of
from basketry.data.sequences.searcher import Found
from basketry.kernels.prefixspan.subpatterns import mark_beaten
from basketry.mining.framework.resources import Resources
from basketry.mining.sequences.plan import Plan
from basketry.mining.sequences.prefixspan import PrefixSpan

_ROWS_PER_TASK, _ROWS_PER_BATCH = 1 << 15, 1 << 13
_TRIAL_BYTES_PER_THREAD = 32_000_000
_MOST_IMPLIED = 0.2


def all_frequent(plan: Plan) -> Plan:
    """The search for all patterns that decide the plan's. One more item is enough for that."""
    longest = min(plan.max_length + (plan.kind != "frequent"), NEVER)
    return replace(plan, kind="frequent", min_length=1, max_length=longest)


def listed(
    plan: Plan, resources: Resources, is_hopeless: Callable[[Found], bool] = lambda _: False
) -> Found:
    def paid_for(found: Found) -> Found:
        resources.budget.spend(NEVER if is_hopeless(found) else found.nbytes)
        return found

    batches = PrefixSpan(plan, resources).batches(paid_for, rows=_ROWS_PER_BATCH)
    return Found.joined([Found.nothing(), *batches])


def if_few(plan: Plan, resources: Resources) -> Found | None:
    """The plan's patterns, unless the frequent ones are many or often imply each other.

    Comparing a list is several times as fast as BIDE's tests, which pay only by pruning.
    """

    def is_dense(found: Found) -> bool:
        return bool(np.sum(found.counts == found.parent_counts) > _MOST_IMPLIED * _ROWS_PER_BATCH)

    room = min(_TRIAL_BYTES_PER_THREAD * resources.threads, resources.budget.limit // 4 + 1)
    try:
        frequent = listed(all_frequent(plan), replace(resources, budget=Budget(room)), is_dense)
    except TooManyResults:
        return None
    return of_kind(frequent, plan, resources.threads)


def of_kind(frequent: Found, plan: Plan, threads: int) -> Found:
    """With no `max_gap`, if any longer pattern beats one, so does one with just one more item."""
    lengths = lengths_of(frequent.rows)
    is_beaten = (lengths < plan.min_length) | (lengths > plan.max_length)
    if plan.kind != "frequent":
        table, longest = entered(frequent.rows, as_lists=True)[0], lengths.max(initial=0)
        counts = frequent.counts * (plan.kind == "closed")

        def mark(span: tuple[int, int]) -> None:
            mark_beaten(table, counts, span, np.empty(longest, np.int32), is_beaten)

        run_all(mark, spans(len(lengths), _ROWS_PER_TASK), threads)
    lasts = frequent.rows.items[frequent.rows.offsets[1:] - 1]
    return frequent.take(np.flatnonzero(~is_beaten & plan.is_wanted[lasts]))
