"""Findings on what is bought instead."""

from collections import Counter

from basketry.plot.parts.ranking import name_of
from basketry.reporting.findings.card import CARDS, Audience, Finding, bars_of, percent
from basketry.results.substitutes import CLEAR_LIKENESS, Substitutes

_UNSURE = "They may just belong to different kinds of trip."


def substitute_findings(pairs: Substitutes, audience: Audience, most: int = CARDS) -> list[Finding]:
    """Pairs whose company is unlike just belong to different errands, and are passed over."""
    findings, uses, unit = list[Finding](), Counter[object](), audience.unit
    for pair in pairs:
        if len(findings) == most:
            break
        if pair.likeness <= -CLEAR_LIKENESS or uses[pair.item] > 1 or uses[pair.other] > 1:
            continue
        uses.update((pair.item, pair.other))
        one, other = name_of(pair.item), name_of(pair.other)
        is_alike = pair.likeness >= CLEAR_LIKENESS
        action = f"Offer {other} when {one} is out, and do not promote both at once."
        findings.append(
            Finding(
                [[one], [other]],
                percent(1 - pair.adjusted_lift),
                "less often together",
                f"They share {pair.count:,} {unit}, where {pair.expected_count:,.0f} would be "
                f"expected{', although each comes with much the same other items' * is_alike}.",
                bars_of({"Together": pair.count, "Expected": pair.expected_count}),
                warnings=[_UNSURE] * (not is_alike),
                between="or",
                evidence=f"They meet {percent(1 - pair.adjusted_lift)} less often than expected.",
                action=action * audience.is_shop,
            )
        )
    return findings
