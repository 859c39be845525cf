"""Findings on what changed, or on how groups differ."""

from collections import defaultdict
from itertools import chain, zip_longest
from typing import Any

from basketry.plot.parts.ranking import name_of
from basketry.reporting.findings.card import (
    CARDS,
    Audience,
    Finding,
    bars_of,
    listed,
    percent,
    shortlist,
    times,
)
from basketry.results.differences import Differences

_ROWS_TRIED = 2000


def change_findings(
    changes: Differences,
    audience: Audience,
    sides: tuple[str, str] | None = None,
    most: int = CARDS,
) -> list[Finding]:
    """Rises, falls and rules take turns. `sides` names an earlier and a later period."""
    origin = changes.origin
    suspects = origin.suspects()
    seen = set(origin.names.filter(suspects.fees | suspects.placeholders).to_pylist())
    by_kind = defaultdict[object, list[Any]](list)
    for row in changes.head(_ROWS_TRIED):
        if seen.isdisjoint(items := [*row.antecedent, *row.consequent]):
            rose = row.confidence > row.other_confidence
            by_kind["rule" if row.antecedent else (row.group, rose)].append(row)
            seen.update(items)
    turns = filter(None, chain(*zip_longest(*by_kind.values())))
    return [_finding(row, audience, sides) for row in list(turns)[:most]]


def _finding(row: Any, audience: Audience, sides: tuple[str, str] | None) -> Finding:
    left, right = (list(map(name_of, side)) for side in (row.antecedent, row.consequent))
    share, other, group = (
        row.confidence,
        row.other_confidence,
        None if sides else name_of(row.group),
    )
    there, here = sides or ("elsewhere", f"in {group}")
    among = audience.unit + f" with {listed(left)}" * bool(left)
    shares = f"is in {percent(share)} of {among} {here}, against {percent(other)} {there}."
    if sides and not (other or left):
        shares = f"is new, and in {percent(share)} of {among} {here}."
    labels = {"After": share, "Before": other} if sides else {"Here": share, "Others": other}
    bars = zip(bars_of(labels), labels.values(), strict=True)
    figure, meaning = _figure(share, other, is_later=bool(sides))
    action = _action(listed(left) * bool(left), listed(right), share > other, group)
    return Finding(
        [shortlist(side) for side in (left, right) if side],
        figure,
        meaning + f" {here}" * (not sides),
        f"{listed(right)} {shares} That is {row.count:,} of {row.antecedent_count:,}.",
        [one._replace(text=percent(value)) for one, value in bars],
        action=action * audience.is_shop,
        evidence=f"It {shares}",
    )


def _figure(share: float, other: float, is_later: bool) -> tuple[str, str]:
    if not other:
        return "New" if is_later else "Only", ""
    if not share:
        return "Gone" if is_later else "None", ""
    if share > other:
        return times(share / other), "as common"
    return percent(1 - share / other), "less common"


def _action(left: str, right: str, rose: bool, group: str | None) -> str:
    there = f" in {group}" if group else ""
    if left:
        return f"{'Offer' if rose else 'Think twice about offering'} {right} with {left}{there}."
    if rose:
        return f"Make sure that stock of {right} keeps up{there}."
    return f"Find out why {right} {'is less common' if group else 'fell'}{there}."
