"""Pairs that avoid each other, against how often they should have met."""

from basketry.common.checks import whole_number
from basketry.common.errors import counted
from basketry.plot.kinds import check_kind
from basketry.plot.lanes.layout import as_lines, lane_figure, lanes_of, lines_of, muted
from basketry.plot.lanes.marks import Series, dumbbell_axis, dumbbells
from basketry.plot.parts.ranking import name_of
from basketry.plot.parts.text import number
from basketry.plot.parts.theme import Figure, blank
from basketry.results.substitutes import CLEAR_LIKENESS, Substitutes

_TITLE = "What is seldom bought together"


def substitutes(pairs: Substitutes, *, top: int = 20) -> Figure:
    """How often each of the first `top` pairs met, and how often it was expected to.

    Pairs are gathered by likeness, which tells true alternatives from different errands.
    """
    check_kind(pairs, "substitutes", "pairs that avoid each other", "Use basketry.substitutes.")
    shown = pairs.head(whole_number("top", top))
    if not (rows := list(shown)):
        return blank(_TITLE, pairs)
    labels = [lines_of([name_of(row.item), name_of(row.other)]) for row in rows]
    lanes = lanes_of(labels, [_verdict(row.likeness) for row in rows])
    start, end = Series("Expected", shown["expected_count"]), Series("Actual", shown["count"])
    hovers = [
        f"<b>{as_lines(label, 40)}</b><br>Together: {row.count:,}"
        f"<br>Expected: {number('count', row.expected_count)}"
        f"<br>Adjusted p: {number('adjusted_p', row.adjusted_p)}"
        for row, label in zip(rows, labels, strict=True)
    ]
    sentences = [
        f"{len(rows):,} of {counted(len(pairs), *pairs.noun)} that meet less often than unrelated "
        "items would",
        "Likeness, from -1 to 1, is how far the two are bought with the same other things.",
        "Goods that were on sale at different times can pass for alternatives.",
    ]
    return lane_figure(
        _TITLE,
        sentences,
        dumbbells(lanes, start, end, "count", hovers),
        lanes,
        [muted(f"likeness {row.likeness:.2f}") for row in rows],
        xaxis=dumbbell_axis("Transactions with both", start, end, "count"),
    )


def _verdict(likeness: float) -> str:
    if likeness >= CLEAR_LIKENESS:
        return "May be alternatives"
    return "Different errands or seasons" if likeness <= -CLEAR_LIKENESS else "Could be either"
