"""The few rows that a page opens with, in plain words."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from basketry.common.errors import series
from basketry.judging.significance import is_significant
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.text import number
from basketry.results import Rules

_FINDINGS = 6
_NAMED = 6
_ALPHA = 0.05


class Bar(NamedTuple):
    label: str
    share: float
    text: str


class Finding(NamedTuple):
    items: list[int]
    sides: list[list[str]]
    figure: str
    meaning: str
    bars: list[Bar]
    sentence: str
    doubtful: bool = False


def findings_of(ranking: Ranking, unit: str) -> list[Finding]:
    """Strong rows about different items. `unit` is what to call transactions."""
    chosen = list(islice(ranking.varied(fatigue=6), _FINDINGS))
    if isinstance(ranking.rows, Rules):
        return [_of_rule(ranking, ranking.rows, row, unit) for row in chosen]
    return [
        _of_itemset(ranking, row, unit)
        for row in sorted(chosen) or range(len(ranking.rows))[:_FINDINGS]
    ]


def _of_rule(ranking: Ranking, rules: Rules, row: int, unit: str) -> Finding:
    rule = rules.take(np.array([row]))
    left, right = sides = _named(ranking, row)
    holders, lift = rule["antecedent_count"].item(), rule["lift"].item()
    with_it = _bar("With " + ("it" if len(left) == 1 else "these"), rule["confidence"].item())
    overall = _bar("Overall", rule["prior"].item())
    sentence = (
        f"Of {holders:,} {unit} with {_listed(left)}, {with_it.text} also hold {_listed(right)}, "
        f"against {overall.text} of all {unit}."
    )
    # Held-out data was not searched, so there only the rules at hand need allowing for.
    test = (_ALPHA / ranking.total, "none") if rules.is_evaluated else (_ALPHA, "search")
    times = f"{lift:,.0f}" if lift >= 10 else f"{lift:.{1 if lift >= 1.1 else 2}f}"
    return Finding(
        ranking.items[row],
        sides,
        f"{times}\N{MULTIPLICATION SIGN}",
        "as likely",
        [with_it, overall],
        sentence,
        doubtful=not is_significant(rule, *test).item(),
    )


def _of_itemset(ranking: Ranking, row: int, unit: str) -> Finding:
    rows, (names,) = ranking.rows, _named(ranking, row)
    share, count = _bar("", rows["support"][row]).text, rows["count"][row]
    sentence = f"Of {rows.origin.transactions:,} {unit}, {count:,} hold {_listed(names)}."
    if "utility" in rows.extra:
        worth = number("utility", rows["utility"][row].item())
        return Finding(ranking.items[row], [names], worth, "in utility", [], sentence)
    return Finding(ranking.items[row], [names], share, f"of {unit}", [], sentence)


def _named(ranking: Ranking, row: int) -> list[list[str]]:
    sides = [[ranking.names[item] for item in side] for side in ranking.sides[row]]
    return [
        names if len(names) <= _NAMED else [*names[: _NAMED - 1], f"{len(names) - _NAMED + 1} more"]
        for names in sides
    ]


def _listed(names: list[str]) -> str:
    return series(names, "and")


def _bar(label: str, share: float) -> Bar:
    """Whole percents, except where those would blur a small share or claim certainty."""
    rough = 0.095 <= share < 0.99 or share == 1
    return Bar(label, share, f"{share:.0%}" if rough else number("support", share))
