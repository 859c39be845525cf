"""Findings on what is bought instead."""

from collections import Counter
from typing import Any

from basketry.plot.parts.ranking import name_of
from basketry.reporting.findings.card import CARDS, Audience, Finding, bars_of, percent
from basketry.results.substitutes import CLEAR_LIKENESS, Substitutes

_ALIKE, _SELDOM = 0.5, 0.5
"""The likeness of true alternatives, and the highest adjusted lift that is worth telling."""
_UNSURE = "They may only be bought on different kinds of trip."


def substitute_findings(pairs: Substitutes, audience: Audience, most: int = CARDS) -> list[Finding]:
    """Pairs whose company is unlike just belong to different errands, and are passed over."""
    findings, uses = list[Finding](), Counter[object]()
    for pair in pairs:
        is_telling = pair.likeness > -CLEAR_LIKENESS and pair.adjusted_lift <= _SELDOM
        if is_telling and len(findings) < most and max(uses[pair.item], uses[pair.other]) < 2:
            uses.update((pair.item, pair.other))
            findings.append(_finding(pair, audience))
    return findings


def _finding(pair: Any, audience: Audience) -> Finding:
    one, other, fewer = name_of(pair.item), name_of(pair.other), percent(1 - pair.adjusted_lift)
    action, why = f"Check whether {other} is bought in place of {one}.", ""
    if is_alike := pair.likeness >= _ALIKE:
        action = f"Offer {other} when {one} is out, and do not promote both at once."
        why = ", although each comes with much the same other items"
    return Finding(
        [[one], [other]],
        fewer,
        "less often together",
        f"They share {pair.count:,} {audience.unit}, where chance would give "
        f"{pair.expected_count:,.0f}{why}.",
        bars_of({"Together": pair.count, "By chance": pair.expected_count}),
        between="or",
        action=action * audience.is_shop,
        evidence=f"They are together {fewer} less often than by chance.",
        warnings=[_UNSURE] * (not is_alike),
    )
