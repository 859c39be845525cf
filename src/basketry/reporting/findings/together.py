"""Findings on what goes together."""

from dataclasses import replace
from itertools import islice

import numpy as np

from basketry.judging.adjusting import Given, adjustment_of
from basketry.kernels.arrays import Counts, Floats, RowIds
from basketry.plot.parts.ranking import Ranking
from basketry.reporting.chance import verdicts_on
from basketry.reporting.echoes import across_unlike_columns, without_echoes
from basketry.reporting.findings.card import (
    CARDS,
    Audience,
    Finding,
    bar,
    listed,
    percent,
    shortlist,
    times,
)
from basketry.reporting.findings.concentration import concentration
from basketry.reporting.findings.ranges import (
    Ranges,
    about_different_things,
    ranges_of,
    subjects_of,
    without_fees,
)
from basketry.results import Rules

_NEARLY_ALWAYS = 0.99


def rule_findings(ranking: Ranking, audience: Audience, given: Given = "size") -> list[Finding]:
    """Strong rules about different things. Doubtful ones appear only if no other does."""
    ranking = without_echoes(without_fees(ranking))
    rules = ranking.rows
    assert isinstance(rules, Rules)
    if not len(rules):
        return []
    verdicts = verdicts_on(rules, ranking.whole)
    otherwise = "Basket size was not checked" * verdicts.size_unchecked
    doubts = np.array(
        [one.mark(audience.unit) if one else otherwise for one in verdicts.doubts], object
    )
    expected, assurance = np.full(len(rules), np.nan), ""
    if (found := adjustment_of(rules, given)) and found.has_size:
        expected = found.test.expected
        assurance = f"Holds among {audience.unit} of like size" + " and month" * (given != "size")
    rules = replace(rules, extra={"expected": expected, "doubt": doubts})
    ranking = replace(ranking, rows=rules.where(doubts == "") if "" in doubts else rules)

    if assurance and ranking.by == "leverage":  # It would favour what basket size mostly explains.
        counts, usual = ranking.rows.counts, ranking.rows["expected"]
        ranking = replace(ranking, rows=ranking.rows.take(_by_surprise(counts, usual)))
    if audience.subject == "table":
        ranking = across_unlike_columns(ranking)

    ranges = ranges_of(ranking) if audience.is_shop else {}
    rows = list(islice(about_different_things(ranking, ranges), 3 * CARDS))
    # A shop may have many ranges, which would leave no room for anything else.
    within = [row for row in rows if len(subjects_of(ranking.items[row], ranges)) == 1]
    late = set(within[CARDS // 2 :])
    rows = sorted(rows, key=lambda row: row in late)[:CARDS]
    return [_of_rule(ranking, row, ranges, audience, assurance) for row in rows]


def _by_surprise(counts: Counts, expected: Floats) -> RowIds:
    """The order of Poisson's deviance, the greatest first."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.argsort(counts - expected - counts * np.log(counts / expected), kind="stable")


def _of_rule(
    ranking: Ranking, row: int, ranges: Ranges, audience: Audience, assurance: str
) -> Finding:
    rule, items, unit = ranking.rows.take(np.array([row])), ranking.items[row], audience.unit
    left, right = ([ranking.names[item] for item in side] for side in ranking.sides[row])
    holders, confidence, prior, expected, doubt = (
        rule[name].item()
        for name in ("antecedent_count", "confidence", "prior", "expected", "doubt")
    )
    usual = bar("By chance", expected / holders) if expected > 0 else bar("Overall", prior)
    others = f"by chance, in {unit} of like size" if expected > 0 else f"of all {unit}"
    sentence = (
        f"Of {holders:,} {unit} with {listed(left)}, {percent(confidence)} also hold "
        f"{listed(right)}, against {usual.text} {others}"
    )
    action = _action(listed(left), listed(right), audience)
    if audience.is_shop and confidence >= _NEARLY_ALWAYS:
        action = f"Never run out of {listed(right)} while you sell {listed(left)}."
    finding = Finding(
        [shortlist(left), shortlist(right)],
        times(confidence / usual.share),
        "as often as by chance",
        f"{sentence}.",
        [bar("With " + ("it" if len(left) == 1 else "these"), confidence), usual],
        items=items,
        action="" if doubt else action,
        evidence=f"It is in {percent(confidence)} of those {unit}, against {usual.text} by chance.",
        assurance="" if doubt else assurance,
        warnings=[doubt] * bool(doubt) + concentration(rule.origin, items),
    )
    subjects = subjects_of(items, ranges)
    return _of_range(finding, ranking, ranges, str(*subjects)) if len(subjects) == 1 else finding


def _of_range(strongest: Finding, ranking: Ranking, ranges: Ranges, name: str) -> Finding:
    """One finding for all the rules among a range's items."""
    rows = [row for row in ranking.items if subjects_of(row, ranges) == {name}]
    members = len({item for row in rows for item in row})
    return strongest._replace(
        sides=[[f"The “{name}” range"]],
        sentence=f"{members} of its items are bought together. "
        f"For example, {strongest.sentence[0].lower()}{strongest.sentence[1:]}",
        evidence=f"{members} of its items go together, the strongest pair {strongest.figure} as "
        "often as by chance.",
        action=strongest.action
        and f"Show the “{name}” range together, and offer the rest to those who buy one.",
    )


def _action(left: str, right: str, audience: Audience) -> str:
    return {
        "shop": f"Offer {right} to those who buy {left}.",
        "table": "",
        "text": f"Tag or search for {right} along with {left}.",
    }[audience.subject]


def itemset_findings(ranking: Ranking, audience: Audience) -> list[Finding]:
    ranking, unit = without_fees(ranking), audience.unit
    rows, ranges = ranking.rows, ranges_of(ranking) if audience.is_shop else {}
    chosen = sorted(islice(about_different_things(ranking, ranges), CARDS))

    def finding(row: int) -> Finding:
        items = ranking.items[row]
        names = [ranking.names[item] for item in items]
        sentence = (
            f"Of {rows.origin.transactions:,} {unit}, {rows.counts[row]:,} hold {listed(names)}."
        )
        return Finding(
            [shortlist(names)], percent(rows["support"][row]), f"of {unit}", sentence, items=items
        )

    return list(map(finding, chosen or range(len(rows))[:CARDS]))
