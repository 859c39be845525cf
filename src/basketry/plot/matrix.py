"""Antecedents against consequents."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from basketry.common.checks import whole_number
from basketry.common.errors import counted
from basketry.common.extras import require
from basketry.plot.kinds import check_kind
from basketry.plot.parts.ranking import Ranking, rank
from basketry.plot.parts.scales import scale_of
from basketry.plot.parts.text import ANYTHING, ems, hover_labels
from basketry.plot.parts.theme import Figure, blank, colour_axis, figure, named_axis
from basketry.results import Rules

Key = tuple[int, ...]

_TITLE = "What leads to what"
_CANDIDATES = 10_000


def matrix(
    rules: Rules, color: str = "lift", *, rows: int = 20, columns: int = 20, by: str | None = None
) -> Figure:
    """A row for each antecedent, a column for each consequent, and a cell for each rule.

    With more antecedents than `rows`, those that share their rarest item share a row, and a cell
    shows the best of its rules. The rows and columns with the best rules are kept.

    Args:
        rules: The rules.
        color: The measure that colours a cell.
        rows: The most rows to draw.
        columns: The most columns to draw.
        by: What makes a rule good: leverage, unless given.
    """
    check_kind(rules, "matrix", "rules", "Use mine_rules.")
    rows, columns = whole_number("rows", rows), whole_number("columns", columns)
    ranking = rank(rules, by, _CANDIDATES)
    values = ranking.rows[color]
    if not len(rules):
        return blank(_TITLE, rules)
    lefts, rights = ([tuple(side) for side in sides] for sides in zip(*ranking.sides, strict=True))
    grouped = len(set(lefts)) > rows
    cells = _cells(_rarest_items(ranking) if grouped else lefts, rights, rows, columns)
    down, across = _in_blocks(cells)

    scale = scale_of(color, values[[members[0] for members in cells.values()]])
    shades = np.full((len(down), len(across)), np.nan)
    labels, hovers = np.full(shades.shape, "", object), hover_labels(ranking, color)
    for (left, right), (best, *others) in cells.items():
        at = down.index(left), across.index(right)
        shades[at] = scale.shares(values[best])
        labels[at] = hovers[best] + f"<br>The best of {len(others) + 1:,} rules here" * bool(others)

    def named(key: Key) -> str:
        return " + ".join(ranking.names[item] for item in key) or ANYTHING

    # A bare name would claim for one item what only holds in the company of others.
    with_others = {left for (left, _), (best, *_) in cells.items() if lefts[best] != left}
    row_names = [named(key) + " + …" * (key in with_others) for key in down]
    tiles = {"type": "heatmap", "xgap": 2, "ygap": 2}
    empty = {"colorscale": ["#f2f4f7"] * 2, "showscale": False, "hoverinfo": "skip"}
    filled = {"coloraxis": "coloraxis", "hoverinfo": "text", "hoverongaps": False}
    subtitle = f"{sum(map(len, cells.values())):,} of {counted(len(rules), 'rule')}"
    if grouped:
        subtitle += f". A cell shows the best of its rules by {ranking.by}"
    return figure(
        _TITLE,
        subtitle,
        [
            tiles | empty | {"z": np.zeros(shades.shape)},
            tiles | filled | {"z": shades, "hovertext": labels},
        ],
        xaxis=named_axis(list(map(named, across))) | {"title": "Consequent", "tickangle": -45},
        yaxis=named_axis(row_names)
        | {"title": "Antecedents, by their rarest item" if grouped else "Antecedent"}
        | {"autorange": "reversed"},
        coloraxis=colour_axis(color, scale),
        height=190 + 24 * max(len(down), 8) + 9 * min(max(ems(named(key)) for key in across), 27),
    )


def _rarest_items(ranking: Ranking) -> list[Key]:
    """Each antecedent's rarest item, judged by the most frequent antecedent that holds it."""
    counts: dict[int, int] = defaultdict(int)
    for (left, _), count in zip(ranking.sides, ranking.rows["antecedent_count"], strict=True):
        for item in left:
            counts[item] = max(counts[item], count)
    return [tuple(sorted(left, key=counts.__getitem__)[:1]) for left, _ in ranking.sides]


def _cells(
    lefts: list[Key], rights: list[Key], rows: int, columns: int
) -> dict[tuple[Key, Key], list[int]]:
    """The rules in each cell, best first. Rows and columns go to whichever rules come first."""
    cells = defaultdict(list)
    down: set[Key] = set()
    across: set[Key] = set()
    for rule, (left, right) in enumerate(zip(lefts, rights, strict=True)):
        if (left in down or len(down) < rows) and (right in across or len(across) < columns):
            down.add(left)
            across.add(right)
            cells[left, right].append(rule)
    return cells


def _in_blocks(cells: Collection[tuple[Key, Key]]) -> tuple[list[Key], list[Key]]:
    """The rows and the columns in spectral order, which gathers filled cells along the diagonal."""
    nx = require("networkx", "viz")
    graph = nx.Graph(((0, left), (1, right)) for left, right in cells)
    order = nx.spectral_ordering(graph, normalized=True, method="tracemin_lu", seed=0)
    return [key for side, key in order if side == 0], [key for side, key in order if side == 1]
