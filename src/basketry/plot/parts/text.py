"""Names and numbers as labels."""

import html
import re
from itertools import accumulate

from rich.cells import cell_len

from basketry.plot.parts.ranking import Ranking
from basketry.results.display.preview import column_of

ANYTHING = "(anything)"
_PLAIN_NAMES = {
    "adjusted_lift": "like-for-like lift",
    "adjusted_p": "chance test",
    "opportunity": "possible revenue",
    "utility": "value",
    "min_utility": "min value",
}


def ems(text: str) -> float:
    """A generous guess at the width of text in a sans-serif font, in multiples of its size."""
    return sum(map(_ems, text))


def shortened(text: str, room: float) -> str:
    """The text within so many ems. It keeps its end, which tells `colour=red` from `colour=tan`."""
    if ems(text) <= room:
        return text
    head = sum(width <= 0.6 * room - 0.5 for width in accumulate(map(_ems, text)))
    tail = sum(width <= 0.4 * room - 0.5 for width in accumulate(map(_ems, text[::-1])))
    return f"{text[:head].rstrip()}…{text[len(text) - tail :].lstrip()}"


def wrapped(text: str, room: float, most: int = 3) -> list[str]:
    """The text in a few lines, broken at spaces and between Chinese characters."""
    lines = [""]
    for word in re.findall(r"[\u2e80-\u9fff]\s*|[^\s\u2e80-\u9fff]+\s*", text):
        if lines[-1] and len(lines) < most and ems(lines[-1] + word.rstrip()) > room:
            lines.append("")
        lines[-1] += word
    return [shortened(line.rstrip(), 1.5 * room) for line in lines]


def literal(text: str) -> str:
    """Text that Plotly shows as typed. It obeys some tags, and typesets between dollar signs."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def heading(name: str) -> str:
    """A column's name as a title, in plain words where its own are the trade's."""
    name = _PLAIN_NAMES.get(name, name)
    return name[:1].upper() + name[1:].replace("_", " ").replace("hi2", "hi²")


def number(column: str, value: float) -> str:
    """A value as the printed tables show it."""
    return column_of(column, [value]).cells[0]


def hover_labels(ranking: Ranking, *measures: str) -> list[str]:
    """For each row its items, then its usual figures and these."""
    rows, names = ranking.rows, ranking.names
    shown = {code: literal(shortened(name, 40)) for code, name in names.items()}
    figures = [
        [f"{literal(heading(name))}: {cell}" for cell in column_of(name, rows[name].tolist()).cells]
        for name in dict.fromkeys(["count", *rows.usual_measures, *measures])
    ]
    titles = (
        "<br>→ ".join("<br>+ ".join(shown[code] for code in side) or ANYTHING for side in sides)
        for sides in ranking.sides
    )
    return [
        "<br>".join([f"<b>{title}</b>", *lines])
        for title, *lines in zip(titles, *figures, strict=True)
    ]


def _ems(char: str) -> float:
    if cell_len(char) > 1 or char in "MW@%…":
        return 1.0
    return (
        0.3 if char in " .,:'fijlt" else 0.85 if char in "mw" else 0.72 if char.isupper() else 0.58
    )
