"""Findings on money."""

from itertools import islice

from basketry.plot.parts.ranking import Ranking
from basketry.reporting.findings.card import (
    CARDS,
    Audience,
    Finding,
    bars_of,
    listed,
    money,
    shortlist,
)
from basketry.reporting.findings.concentration import concentration
from basketry.reporting.findings.ranges import (
    about_different_things,
    ranges_of,
    subjects_of,
    without_fees,
)

OVERLAP = (
    "Amounts are for the whole period. They count many of the same sales, so they do not add up."
)


def value_findings(ranking: Ranking, audience: Audience, most: int = CARDS) -> list[Finding]:
    """Of rules that have their value."""
    ranking, unit = without_fees(ranking), audience.unit
    rules = ranking.rows

    def finding(row: int) -> Finding:
        left, right = ([ranking.names[item] for item in side] for side in ranking.sides[row])
        revenue, extra = rules["revenue"][row], rules["extra_revenue"][row]
        lacking, worth = rules["audience"][row], money(rules["opportunity"][row])
        gap = f"{lacking:,.0f} such {unit} lacked it: a possible {worth} more."
        return Finding(
            [shortlist(left), shortlist(right)],
            money(extra),
            "more than by chance",
            f"{listed(right)} brought in {money(revenue)} in {unit} with {listed(left)}. "
            f"Chance would give {money(revenue - extra)}. {gap}",
            bars_of({"Sales": revenue, "By chance": revenue - extra}),
            items=ranking.items[row],
            action=f"Offer {listed(right)} to those who buy {listed(left)}.",
            evidence=f"Those {unit} spent {money(extra)} more on it than by chance. {gap}",
            warnings=concentration(rules.origin, ranking.items[row], ranking.sides[row][1]),
        )

    rows = about_different_things(ranking, ranges_of(ranking), in_order=True)
    return [finding(row) for row in islice(rows, most) if rules["extra_revenue"][row] > 0]


def bundle_findings(ranking: Ranking, audience: Audience, most: int = CARDS) -> list[Finding]:
    """The most valuable set comes first."""
    ranking, unit = without_fees(ranking), audience.unit
    sets, ranges = ranking.rows, ranges_of(ranking)

    def finding(row: int) -> Finding:
        items, count = ranking.items[row], sets.counts[row]
        names, worth = [ranking.names[item] for item in items], sets["utility"][row]
        subjects = subjects_of(items, ranges)
        is_range = len(items) > 1 and len(subjects) == 1
        title = [f"{len(items)} items of the “{next(iter(subjects))}” range"] if is_range else names
        return Finding(
            [shortlist(title)],
            money(worth),
            "in sales",
            f"{count:,} {unit} hold {listed(names)}, and paid {money(worth / count)} for "
            f"{'them' if names[1:] else 'it'} on average.",
            action=f"Try {listed(title)} as a bundle." * (len(items) > 1),
            warnings=concentration(sets.origin, items, items),
            items=items,
        )

    return list(
        map(finding, islice(about_different_things(ranking, ranges, in_order=True, most=1), most))
    )
