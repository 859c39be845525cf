"""How the number of itemsets grows as the threshold falls."""

from collections import Counter, defaultdict

from basketry.common.errors import InputError, counted
from basketry.plot.parts.scales import round_number
from basketry.plot.parts.theme import RAMP, Figure, Spec, blank, figure
from basketry.results import Survey

_TITLE = "Itemsets at each threshold"
_MOST_LABELS = 13
_ALL = "#d55e00"


def survey(counts: Survey) -> Figure:
    """What `basketry.survey` counted: a line for all itemsets, and one for each length."""
    if not isinstance(counts, Survey):
        raise InputError(
            f"This draws a survey, not {type(counts).__name__}. Pass basketry.survey(data)."
        )
    total: Counter[float] = Counter()
    by_length: dict[int, Counter[float]] = defaultdict(Counter)
    for row in counts:
        total[row.min_support] += row.itemsets
        by_length[min(row.length, len(RAMP))][row.min_support] += row.itemsets
    if not total.total():
        return blank(_TITLE, counts, "No itemset reaches any of these thresholds.")
    lines = [
        _line(counted(length, "item") + " or more" * (length == len(RAMP)), sets, RAMP[length - 1])
        for length, sets in sorted(by_length.items())
    ]
    whole = _line("All", total, _ALL) | {"line": {"color": _ALL, "width": 3.5}, "marker_size": 9}
    labelled, step = [max(total)], (max(total) / min(total)) ** (1 / _MOST_LABELS)
    for support in sorted(total, reverse=True):
        labelled += [support] * (support * step < labelled[-1])
    decades = len(str(max(total.values())))
    return figure(
        _TITLE,
        f"In {counted(counts.origin.transactions, 'transaction')}. Both axes are logarithmic",
        [*lines, whole],
        xaxis={"title": "Least support", "type": "log", "autorange": "reversed"}
        | {"hoverformat": ".3~p"}
        | {"tickvals": labelled, "ticktext": [_share(one) for one in labelled]},
        yaxis={
            "title": "Itemsets",
            "type": "log",
            "dtick": 1 + decades // 9,
            "exponentformat": "power" if decades > 12 else "B",
        },
        showlegend=True,
        legend={"traceorder": "reversed"},
        hovermode="x unified",
        height=520,
    )


def _line(name: str, sets: Counter[float], colour: str) -> Spec:
    found = +sets  # A logarithmic axis has no place for 0.
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": list(found),
        "y": list(map(float, found.values())),
        "line": {"color": colour, "width": 1.8},
        "marker": {"size": 5},
        "hovertemplate": "%{y:,.0f}",
    }


def _share(support: float) -> str:
    return round_number("support", float(f"{support:.2g}"))
