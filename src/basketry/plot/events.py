"""The rows of a sequential result as their events, in order."""

from basketry.plot.parts.ranking import Ranking, name_of
from basketry.plot.parts.text import hover_labels, literal, shortened

Event = tuple[str, ...]


def events_of(ranking: Ranking) -> list[list[Event]]:
    """Each row's events by their items' names. A rule's consequent is its last."""
    sides = len(ranking.rows.side_names)
    return [
        [tuple(map(name_of, event)) for event in (*row[0], *row[1:sides])] for row in ranking.rows
    ]


def ordered_hovers(ranking: Ranking, *measures: str) -> list[str]:
    """As `hover_labels`, whose titles would put all the events into one."""
    titles = (
        "<br>→ ".join(" + ".join(literal(shortened(name, 40)) for name in one) for one in events)
        for events in events_of(ranking)
    )
    figures = (label.partition("</b>")[2] for label in hover_labels(ranking, *measures))
    return [f"<b>{title}</b>{rest}" for title, rest in zip(titles, figures, strict=True)]
