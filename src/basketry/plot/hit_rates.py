"""How often each way of recommending found what was hidden, as bars."""

import numpy as np

from basketry.common.errors import counted
from basketry.plot.kinds import check_kind
from basketry.plot.lanes.layout import lane_figure, lanes_of, muted
from basketry.plot.lanes.marks import PALE, bars
from basketry.plot.parts.text import heading, number
from basketry.plot.parts.theme import ACCENT, Figure, blank
from basketry.results.listings import HitRates

_TITLE = "How often the suggestions were right"
_BASELINES = {"popular": "Best-sellers", "markov": "What most often comes next"}


def hit_rates(rates: HitRates) -> Figure:
    """What `hit_rate` measured, with the simple methods that it is compared with in grey."""
    check_kind(rates, "hit_rates", "hit rates", "Use hit_rate.")
    if not (rows := list(rates)):
        return blank(_TITLE, rates)
    lanes = lanes_of([[_BASELINES.get(row.method, heading(row.method))] for row in rows])
    colours = [PALE if row.method in _BASELINES else ACCENT for row in rows]
    hits = [f"{row.hits:,} of {row.baskets:,}" for row in rows]
    sentences = [
        f"The share of {counted(rows[0].baskets, rates.origin.unit)} in which something hidden "
        f"was among the first {rates.origin.settings['k']} suggested",
        "A hit was chosen unprompted. It does not show that suggesting it adds sales.",
    ]
    return lane_figure(
        _TITLE,
        sentences,
        [bars(lanes, np.array([row.hit_rate for row in rows]), colours, hits)],
        lanes,
        [
            f"{number('hit_rate', row.hit_rate)} {muted(f'({count})')}"
            for row, count in zip(rows, hits, strict=True)
        ],
        xaxis={"tickformat": ".3~%", "rangemode": "nonnegative"},
    )
