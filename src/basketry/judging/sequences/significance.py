"""Which sequence rules have an order that neither chance nor a duller cause explains."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basketry.common.errors import counted
from basketry.common.notes import Call, Note
from basketry.data.rows import lengths_of
from basketry.data.sequences.container import Sequences
from basketry.judging.sequences.recount import events_of
from basketry.judging.sequences.voting import Voters
from basketry.judging.significance import CORRECTIONS, log_choices, passing
from basketry.kernels.arrays import Flags, Floats, Rows
from basketry.patterns.sequences import SequenceRuleTable

_UNDATED = "These sequences have no dates, so a launch or a season could pass for order."


class _Cause(NamedTuple):
    test: Callable[[Voters, Rows], Floats]
    needs_times: bool
    verdict: str


_CAUSES = (
    _Cause(
        Voters.against_calendar,
        True,
        "the calendar: their order is not clearly more than follows from when each item sold, as "
        "with a launch or a season",
    ),
    _Cause(
        Voters.against_first_events,
        True,
        "first orders: one side is unusually common or rare in those, whatever the other is",
    ),
    _Cause(
        Voters.against_simpler_rules,
        False,
        "a simpler rule: their order is about as marked with one item less",
    ),
)


def order_matters(
    rules: SequenceRuleTable, data: Sequences, alpha: float, correction: str
) -> tuple[Flags, list[str]]:
    """Which rules pass every test, and notes on those that do not.

    A rule's p-value is the largest of its tests', so they need no correction among themselves.
    """
    space = _log_search_space(rules)
    log_p = np.zeros(len(rules))
    kept = passing(log_p, alpha, correction, space)  # Checks the options before any work.
    if not len(rules):
        return kept, []
    voters = Voters(data, rules.origin)
    log_p = voters.against_chance(rules.wholes)
    kept = passing(log_p, alpha, correction, space)
    fact = (
        f"A test of order at {alpha}, {CORRECTIONS[correction]}, kept {kept.sum():,} of "
        f"{counted(len(rules), *rules.noun)}."
    )
    if not kept.any():
        return kept, [fact, _why_none(passing(log_p, alpha, "none", space), correction)]
    notes, first = [fact], kept.sum()
    for cause in _CAUSES:
        if (before := kept.sum()) and (data.times is not None or not cause.needs_times):
            log_p[kept] = np.maximum(log_p[kept], cause.test(voters, rules.where(kept).wholes))
            kept = passing(log_p, alpha, correction, space)
            if fallen := before - kept.sum():
                notes.append(f"Of those, {fallen:,} fell to {cause.verdict}.")
    if kept.sum() < first:
        notes.append(f"That leaves {kept.sum():,}." if kept.any() else "So no rule is significant.")
    return kept, notes + [_UNDATED] * bool(data.times is None and kept.any())


def _why_none(are_leads: Flags, correction: str) -> str:
    fact = (
        "No rule is significant: the last two events come the other way round about as often, or "
        "too few sequences hold both to tell. The items may still go together, in either order."
    )
    if not are_leads.any():
        return Note(fact, "More sequences may help, or fewer and broader items.")
    gentler = " On other data, after $evaluate_call, the test is gentler."
    return Note(
        fact,
        f"With $none, {are_leads.sum():,} pass this first test, as leads that may well be chance."
        + gentler * (correction == "search"),
        none=Call(correction="none"),
    )


def _log_search_space(rules: SequenceRuleTable) -> Floats:
    """What alpha is divided by, so that the shares of all possible rules add up to no more.

    Antecedents of k items get 1/2^k of it. They can be cut into events in 2^(k-1) ways, and each
    event and the consequent can be any set of their size.
    """
    items = max(rules.origin.distinct_items, len(rules.origin.names))
    sets, (offsets, events) = events_of(rules.wholes)
    sums = np.r_[0, log_choices(items, lengths_of(sets))[events].cumsum()]
    return np.diff(sums[offsets]) + (2 * lengths_of(rules.antecedents) - 1) * math.log(2)
