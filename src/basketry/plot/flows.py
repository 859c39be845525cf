"""What comes next, as bands that run from left to right."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from basketry.common.errors import counted
from basketry.data.rows import flagged_in
from basketry.kernels.arrays import Counts, Rows
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.plot.events import Event, events_of, ordered_hovers
from basketry.plot.kinds import check_kind
from basketry.plot.lanes.choosing import LONGER_RULES, best_rows
from basketry.plot.lanes.layout import (
    GAP,
    LINE,
    ROOM,
    Lanes,
    as_lines,
    lane_figure,
    lines_of,
    muted,
)
from basketry.plot.parts.ranking import Ranking
from basketry.plot.parts.text import ems, literal, number, shortened, wrapped
from basketry.plot.parts.theme import GROUPS, INK, MUTED, Figure, Spec, blank
from basketry.results.sequences.patterns import SequencePatterns
from basketry.results.sequences.rules import SequenceRules

Path = tuple[Event, ...]

_TITLE = "What comes next"
_READING_RULES = (
    "On the right is how many went on to the last step. Reversed is the count with the last two "
    "steps swapped: if it is close, or both are small, the order may be chance."
)
_WIDEST = 36
_STEP = 240  # The fewest pixels between two events.
_EM, _FIGURES_ROOM = 14, 18
_BOX_ROOM = 10
_LEVEL = 0.25  # How far bands run level beside a stop, so that its name covers no other band.
_ALONG = np.linspace(0, 1, 33)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)
_ACROSS = np.r_[0, _LEVEL + (1 - 2 * _LEVEL) * _ALONG[1:-1], 1]


class Stop(NamedTuple):
    """Where the bands of the rows that begin alike lie side by side."""

    middle: float
    width: float
    tops: dict[int, float]


def flows(
    result: SequenceRules | SequencePatterns,
    *,
    top: int = 15,
    by: str | None = None,
    thin: bool = True,
) -> Figure:
    """A Sankey diagram in which each band is one row, as wide as its count from end to end.

    Bands share a stop only if they agree in all the events up to it, and never merge later. So
    every way from left to right is a row of the result.

    Args:
        result: Sequence rules or sequential patterns.
        top: The most rows to draw.
        by: What makes a row good: by default leverage for rules, and support for patterns.
        thin: Whether to skip rules that only add items to the antecedent of a better one.
    """
    check_kind(result, "flows", "sequences", "Use mine_sequence_rules or mine_sequences.")
    are_rules = isinstance(result, SequenceRules)
    moving = result if are_rules else result.where(_event_counts(result.stored_sides[0]) > 1)
    ranking, remarks = best_rows(moving, by, top, LONGER_RULES if thin and are_rules else None)
    if not len(moving):
        why = "No pattern has two events. Mine with a lower threshold, or a larger top."
        return blank(_TITLE, result, why if len(result) else "")
    paths = list(map(tuple, events_of(ranking)))
    widths = _WIDEST * ranking.rows["count"] / max(ranking.rows["count"].max(), 1)
    places, height = _places(paths, widths.tolist())
    stops = _stops(paths, widths.tolist(), places)
    last = max(map(len, paths)) - 1
    starts = list(dict.fromkeys(path[:1] for path in paths))

    bands = []
    hovers = ordered_hovers(ranking, ranking.by, *["reverse_count"] * are_rules)
    for row, path in enumerate(paths):
        tops = [stops[path[:length]].tops[row] for length in range(1, len(path))]
        tops += [places[row] - widths[row] / 2] * (last + 1 - len(tops))
        colour = GROUPS[starts.index(path[:1]) % len(GROUPS)]
        bands.append(_band(tops, widths[row], colour) | {"text": hovers[row]})
    firsts = {stops[start].middle: as_lines(lines_of(start[0])) for start in starts}
    boxes = [_box(path, stop) for path, stop in stops.items() if len(path) > 1]
    sentences = [
        f"{len(paths):,} of {counted(len(result), *result.noun)}, chosen by {ranking.by}"
        + " among those with two events or more" * (len(moving) < len(result)),
        f"A band's width is how many of {counted(result.origin.transactions, 'sequence')} hold "
        "its whole path. One sequence can be in many bands, so widths do not add up.",
        _READING_RULES * are_rules,
        remarks,
    ]
    steps = {"tickvals": list(range(last + 1)), "ticktext": ["First", *["then"] * last]}
    return lane_figure(
        _TITLE,
        sentences,
        bands,
        Lanes(places, firsts, height),
        [
            f"{as_lines(lines_of(path[-1]))}<br>{muted(figures)}"
            for path, figures in zip(paths, _figures(ranking), strict=True)
        ],
        xaxis=steps | {"range": [0, last], "showgrid": False, "fixedrange": True},
        annotations=boxes,
        shapes=[_gate(path, stop) for path, stop in stops.items()],
        width=max(960, _margins(paths) + _STEP * last),
    )


def _event_counts(tokens: Rows) -> Counts:
    starts = Rows(tokens.offsets, tokens.items & STARTS_EVENT)
    return flagged_in(starts, np.array([False, True]))


def _margins(paths: list[Path]) -> float:
    """The pixels that the first and the last events' names need."""
    left, right = (
        min(max(ems(line) for path in paths for line in lines_of(path[end])), ROOM)
        for end in (0, -1)
    )
    return _EM * (left + max(right, _FIGURES_ROOM))


def _places(paths: list[Path], widths: list[float]) -> tuple[list[float], float]:
    """The middle of each row's lane, and the height of all. No two bands cross in this order."""
    best: dict[Path, int] = {}
    keys = [
        [*(best.setdefault(path[:length], row) for length in range(1, len(path))), row]
        for row, path in enumerate(paths)
    ]
    places, top = [0.0] * len(paths), 0.0
    for row in sorted(range(len(paths)), key=keys.__getitem__):
        first, *between, last = paths[row]
        lines = [len(lines_of(first)), *map(len, map(_box_lines, between)), len(lines_of(last)) + 1]
        height = max(widths[row], LINE * max(lines)) + GAP
        places[row], top = top + height / 2, top + height
    return places, top


def _stops(paths: list[Path], widths: list[float], places: list[float]) -> dict[Path, Stop]:
    """A stop for each beginning of a row, midway between the lanes that it leads to."""
    through: dict[Path, list[int]] = {}
    for row in sorted(range(len(paths)), key=places.__getitem__):
        for length in range(1, len(paths[row])):
            through.setdefault(paths[row][:length], []).append(row)
    stops = {}
    for path, rows in through.items():
        middle, sizes = (places[rows[0]] + places[rows[-1]]) / 2, [widths[row] for row in rows]
        tops = accumulate(sizes, initial=middle - sum(sizes) / 2)
        stops[path] = Stop(middle, sum(sizes), dict(zip(rows, tops, strict=False)))
    return stops


def _band(tops: list[float], width: float, colour: str) -> Spec:
    x = np.add.outer(np.arange(len(tops) - 1), _ACROSS).ravel()
    y = (np.c_[tops[:-1]] + np.outer(np.diff(tops), _EASED)).ravel()
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.r_[x, x[::-1]],
        "y": np.r_[y, y[::-1] + width],
        "fill": "toself",
        "opacity": 0.55,
        "fillcolor": colour,
        "line": {"color": colour, "width": 1},  # It parts the bands, and keeps a thin one in sight.
        "hoveron": "fills",
        "hoverinfo": "text",
    }


def _gate(path: Path, stop: Stop) -> Spec:
    """A bar across just the bands that have this event."""
    x, reach = len(path) - 1, stop.width / 2
    ends = {"x0": x, "x1": x, "y0": stop.middle - reach, "y1": stop.middle + reach}
    return ends | {"type": "line", "line": {"color": INK, "width": 5}}


def _box(path: Path, stop: Stop) -> Spec:
    """An event between the first and the last."""
    text = "<br>".join(map(literal, _box_lines(path[-1])))
    style = {"showarrow": False, "bgcolor": "white", "bordercolor": MUTED, "font_size": 12}
    return {"x": len(path) - 1, "y": stop.middle, "text": text} | style


def _box_lines(event: Event) -> list[str]:
    lines = wrapped(" + ".join(event), _BOX_ROOM, most=3 * len(event))
    return [shortened(line, _BOX_ROOM) for line in lines]


def _figures(ranking: Ranking) -> Iterator[str]:
    for row in ranking.rows:
        if isinstance(ranking.rows, SequenceRules):
            share = f"of {row.antecedent_count:,} ({number('confidence', row.confidence)})"
            yield f"{row.count:,} {share}, reversed {row.reverse_count:,}"
        else:
            yield f"{row.count:,} ({number('support', row.support)})"
