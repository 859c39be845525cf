"""Showing a → b and b → a on one line, so that a screen holds different findings."""

import numpy as np

from basketry.patterns.tables import RuleTable
from basketry.results.display.preview import Column, Preview, column_of, preview_of

_LEGEND = "↔ stands for two rules; reverse is the confidence from right to left."
_LOOK_AHEAD = 20


def paired_preview(rules: RuleTable, rows: int) -> Preview:
    """The first rules, each with its reverse if that follows soon after."""
    shown: list[int] = []
    reverses: list[float | None] = []
    line_of: dict[tuple[object, object], int] = {}
    first = rules.take(np.arange(min(rows * _LOOK_AHEAD, len(rules))))
    sides = (map(tuple, np.split(items, offsets[1:-1])) for offsets, items in first.sides)
    for position, (left, right, share) in enumerate(
        zip(*sides, first["confidence"].tolist(), strict=False)
    ):
        if (right, left) in line_of:
            reverses[line_of.pop((right, left))] = share
        elif len(shown) < rows:
            line_of[left, right] = len(shown)
            shown.append(position)
            reverses.append(None)
    pairs = len(reverses) - reverses.count(None)
    preview = preview_of(rules.take(np.array(shown, np.int64)).to_arrow(), len(rules) - pairs)
    columns = preview.columns
    columns.insert(1, Column("", ["→" if one is None else "↔" for one in reverses], numeric=True))
    if not pairs:
        return preview
    after = [column.header for column in columns].index("confidence") + 1
    columns.insert(after, column_of("reverse", reverses))
    return preview._replace(legend=_LEGEND)
