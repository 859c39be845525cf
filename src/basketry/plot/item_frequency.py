"""The most frequent items as bars."""

from itertools import islice
from typing import Any

from basketry.common.checks import whole_number
from basketry.common.errors import counted
from basketry.data.sequences.container import Sequences
from basketry.plot.kinds import check_kind
from basketry.plot.parts.ranking import name_of
from basketry.plot.parts.text import literal, number, shortened
from basketry.plot.parts.theme import ACCENT, MUTED, Figure, figure, named_axis
from basketry.reading import read
from basketry.results import Result


def item_frequency(data: Any, *, top: int = 20) -> Figure:
    """The share of transactions that hold each of the `top` most frequent items.

    `data` is `Transactions`, `Sequences`, or anything that `read` takes without options.
    """
    if isinstance(data, Result):
        check_kind(data, "item_frequency", "data", "Pass what was mined.")
    data = data if isinstance(data, Sequences) else read(data)
    commonest = list(islice(data.item_counts().items(), whole_number("top", top)))
    names = [name_of(item) for item, _ in commonest]
    shares = [count / data.total for _, count in commonest]
    transactions = counted(data.total, data.unit)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "marker": {"color": ACCENT, "cornerradius": 3},
        "text": [number("support", share) for share in shares],
        "textposition": "outside",
        "textfont_color": MUTED,
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{literal(shortened(name, 60))}</b><br>in {count:,} of {transactions}"
            for name, (_, count) in zip(names, commonest, strict=True)
        ],
    }
    return figure(
        "The most frequent items",
        f"{len(names):,} of {counted(len(data.names), 'item')}, by their share of {transactions}",
        [bars],
        xaxis={"visible": False},
        yaxis=named_axis(names) | {"autorange": "reversed"},
        bargap=0.3,
        margin={"r": 64, "b": 24},
        height=116 + 26 * max(len(names), 2),
    )
