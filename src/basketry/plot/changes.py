"""Differences as dumbbells, from one side to the other."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from basketry.common.checks import several, whole_number
from basketry.common.errors import InputError, counted
from basketry.plot.kinds import check_kind
from basketry.plot.lanes.choosing import without_fees
from basketry.plot.lanes.layout import as_lines, lane_figure, lanes_of, lines_of, muted
from basketry.plot.lanes.marks import Series, dumbbell_axis, dumbbells
from basketry.plot.parts.ranking import name_of
from basketry.plot.parts.text import number
from basketry.plot.parts.theme import ACCENT, Figure, blank
from basketry.results.differences import Differences

_TITLE = "What differs"
_DOT = f'<span style="color:{ACCENT}">●</span>'


def changes(
    differences: Differences, *, top: int = 20, names: Sequence[str] | None = None
) -> Figure:
    """Each item's share, and each rule's confidence, on the two sides of a comparison.

    Args:
        differences: What `compare` gave. The first rows of each group are drawn.
        top: The most rows to draw.
        names: What to call the sides, such as `("2024", "2025")`: the earlier or the rest first.
    """
    check_kind(differences, "changes", "differences", "Use compare.")
    candidates, remark = without_fees(differences)
    shown = _in_turns(candidates, whole_number("top", top))
    if names is not None and len(names := list(several(names))) != 2:
        raise InputError("names takes one for each side, as in names=('before', 'after').")
    if not (rows := list(shown)):
        return blank(_TITLE, differences)
    groups = [name_of(row.group) for row in rows]
    in_all = len(set(differences["group"]))
    other, own = map(name_of, names or _sides(differences, groups[0] if in_all == 1 else None))
    labels = [
        lines_of(list(map(name_of, row.antecedent)), list(map(name_of, row.consequent)))
        for row in rows
    ]
    kinds = ["Rules" if row.antecedent else "Items" for row in rows]
    lanes = lanes_of(labels, groups if in_all > 1 else kinds)
    start, end = Series(other, shown["other_confidence"]), Series(own, shown["confidence"])
    hovers = [
        f"<b>{as_lines(label, 40)}</b><br>"
        + as_lines(
            [
                f"{group if in_all > 1 else own}: {row.count:,} of {row.antecedent_count:,}",
                f"{other}: {row.other_count:,} of {row.other_antecedent_count:,}",
                f"Change: {row.change}",
                f"p: {number('p', row.p)}",
            ],
            40,
        )
        for row, label, group in zip(rows, labels, groups, strict=True)
    ]
    scope = f"{len(rows):,} of {counted(len(differences), *differences.noun)}"
    if in_all > 1:
        scope += f", in {len(set(groups)):,} of the {in_all:,} groups that have any"
    meanings = {
        "Items": "An item's figure is the share of all transactions that hold it.",
        "Rules": "The figure for A → B is the share of the transactions with A that also hold B.",
    }
    return lane_figure(
        _TITLE,
        [scope, *(text for kind, text in meanings.items() if kind in kinds), remark],
        dumbbells(lanes, start, end, "confidence", hovers),
        lanes,
        [f"{_DOT} " + muted(f"{row.count:,} of {row.antecedent_count:,}") for row in rows],
        xaxis=dumbbell_axis("Share of transactions", start, end, "confidence"),
    )


def _in_turns(differences: Differences, top: int) -> Differences:
    """Each group's first row, then its second, lest the largest fill the figure. Then by group."""
    taken: Counter[object] = Counter()
    turns = []
    for group in differences["group"]:
        taken[group] += 1
        turns.append(taken[group])
    return differences.take(np.argsort(turns, kind="stable")[:top]).sort("group")


def _sides(differences: Differences, only_group: str | None) -> tuple[object, object]:
    """The other side, and the side that the rows describe."""
    settings = differences.origin.settings
    if (by := settings.get("by")) is None:
        return "First data set", "Second data set"
    if len(groups := list(several(settings.get("groups")))) == 2:
        return groups[0], groups[1]
    return "All the rest", only_group or f"This {by}"
