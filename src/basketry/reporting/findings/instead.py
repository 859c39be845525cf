"""Findings on what is bought instead."""

from collections import Counter

from basketry.plot.parts.ranking import name_of
from basketry.reporting.findings.card import CARDS, Audience, Finding, bars_of, percent
from basketry.results.substitutes import Substitutes

_ALIKE = 0.0


def substitute_findings(pairs: Substitutes, audience: Audience, most: int = CARDS) -> list[Finding]:
    """Only pairs whose company is alike: the others just belong to different errands."""
    findings, uses, unit = list[Finding](), Counter[object](), audience.unit
    for pair in pairs:
        if len(findings) == most:
            break
        if pair.likeness <= _ALIKE or uses[pair.item] > 1 or uses[pair.other] > 1:
            continue
        uses.update((pair.item, pair.other))
        one, other = name_of(pair.item), name_of(pair.other)
        action = f"Offer {other} when {one} is out, and do not promote both at once."
        findings.append(
            Finding(
                [[one], [other]],
                percent(1 - pair.adjusted_lift),
                "less often together",
                f"They share {pair.count:,} {unit}, where {pair.expected_count:,.0f} would be "
                "expected, although each comes with much the same other items.",
                bars_of({"Together": pair.count, "Expected": pair.expected_count}),
                between="or",
                evidence=f"They meet {percent(1 - pair.adjusted_lift)} less often than expected.",
                action=action * audience.is_shop,
            )
        )
    return findings
