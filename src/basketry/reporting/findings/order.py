"""Findings on what comes next."""

from itertools import islice
from typing import Any

import numpy as np

from basketry.data.rows import offsets_of
from basketry.data.sequences.container import Sequences
from basketry.judging.sequences.recount import index_of, sequence_of
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.plot.parts.ranking import Ranking, name_of, rank
from basketry.reporting.findings.card import CARDS, Finding, bars_of, listed, percent, shortlist
from basketry.reporting.findings.ranges import about_different_things, without_fees
from basketry.results.sequences.patterns import SequencePatterns
from basketry.results.sequences.rules import SequenceRules

_ROWS_TRIED = 2000
_UNDATED = "With no dates, an item that was launched later can pass for this."
_UNITS = {"days": 86_400e6, "hours": 3600e6, "minutes": 60e6, "seconds": 1e6}


def next_findings(
    rules: SequenceRules, unit: str, warning: str = "", most: int = CARDS
) -> list[Finding]:
    """`unit` is what to call the sequences. Without a warning, the rules' order was tested."""
    ranking = without_fees(rank(rules, None, _ROWS_TRIED))

    def finding(rule: SequenceRules) -> Finding:
        (row,) = rule
        events, item = _events(row.antecedent), name_of(row.consequent[0])
        before, wait = ", then ".join(map(listed, events)), _usual_wait(rule)
        return Finding(
            [*events, [item]],
            percent(row.confidence),
            "go on to it",
            f"Of {row.antecedent_count:,} {unit} with {before}, {row.count:,} had {item} later"
            f"{wait and f', half of them within {wait}'}. {row.reverse_count:,} had it earlier.",
            bars_of({"Later": row.count, "Earlier": row.reverse_count}),
            between="then",
            action=""
            if warning
            else f"Offer {item} {f'within {wait} of' if wait else 'after'} {before}.",
            evidence=f"{percent(row.confidence)} of such {unit} go on to it.",
            assurance=""
            if warning
            else "The order is more than chance" + " or the calendar" * bool(wait),
            warnings=[warning or _UNDATED] * bool(warning or not wait),
        )

    return list(map(finding, _chosen(ranking, most)))


def pattern_findings(patterns: SequencePatterns, unit: str) -> list[Finding]:
    """Patterns of several events, if there are any."""
    offsets, tokens = patterns.sets
    ordered = patterns.where(np.diff(offsets_of(tokens & STARTS_EVENT)[offsets]) > 1) or patterns

    def finding(pattern: SequencePatterns) -> Finding:
        (row,) = pattern
        events = _events(row.sequence)
        steps = ", then ".join(map(listed, events))
        sentence = f"Of {patterns.origin.transactions:,} {unit}, {row.count:,} have {steps}."
        return Finding(events, percent(row.support), f"of {unit}", sentence, between="then")

    return list(map(finding, _chosen(without_fees(rank(ordered, None, _ROWS_TRIED)), CARDS)))


def _chosen(ranking: Ranking, most: int) -> list[Any]:
    rows = islice(about_different_things(ranking, {}, in_order=True), most)
    return [ranking.rows.take(np.array([row])) for row in rows]


def _events(pattern: list[list[object]]) -> list[list[str]]:
    return [shortlist(list(map(name_of, event))) for event in pattern]


def _usual_wait(rule: SequenceRules) -> str:
    """The median time from the antecedent to the first consequent after it, rounded up."""
    if not isinstance(data := rule.origin.source, Sequences) or data.times is None:
        return ""
    index = index_of(data, rule.origin)
    starts, ends = (index.ends(pattern).items for pattern in (rule.antecedents, rule.wholes))
    if not len(ends):
        return ""
    ends = ends[np.unique(sequence_of(data)[ends], return_index=True)[1]]
    wait = np.median(data.times[ends] - data.times[starts[np.searchsorted(starts, ends) - 1]])
    unit, size = next((one for one in _UNITS.items() if wait > one[1]), ("seconds", 1e6))
    return f"{max(np.ceil(wait / size), 2):,.0f} {unit}"
