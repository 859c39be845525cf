"""What rules and bundles bring in, as bars."""

from basketry.common.errors import InputError, counted
from basketry.plot.kinds import check_kind
from basketry.plot.lanes.choosing import LIKE_BUNDLES, LONGER_RULES, best_rows
from basketry.plot.lanes.layout import as_lines, lane_figure, lanes_of, lines_of, muted
from basketry.plot.lanes.marks import PALE, bars
from basketry.plot.parts.text import number
from basketry.plot.parts.theme import ACCENT, Figure, blank
from basketry.results import Itemsets, Rules

_WAY_IN = "Use rules.with_value() or mine_utility_itemsets."
_PLAIN = {"utility": "what they bring in", "extra_revenue": "revenue beyond chance"}


def value(
    result: Rules | Itemsets, *, top: int = 15, by: str | None = None, thin: bool = True
) -> Figure:
    """What the best bundles bring in, or the best rules, with the part that is beyond chance.

    Rows with a fee such as postage are left out, unless there are no others.

    Args:
        result: Rules after `with_value`, or what `mine_utility_itemsets` gave.
        top: The most rows to draw.
        by: What makes a row good: by default `extra_revenue` for rules, and `utility` for bundles.
        thin: Whether to skip rules that only add items to a better one, and bundles that
            share two items with a better one.
    """
    check_kind(result, "value", "what rules or bundles bring in", _WAY_IN)
    are_rules = isinstance(result, Rules)
    column, noun = ("revenue", "rule") if are_rules else ("utility", "bundle")
    if column not in result.extra:
        raise InputError(f"These {result.noun[1]} have no value yet. {_WAY_IN}")
    thinning = LONGER_RULES if are_rules else LIKE_BUNDLES
    ranking, remarks = best_rows(result, by, top, thinning if thin else None)
    title, rows = f"What the {noun}s bring in", ranking.rows
    if not len(rows):
        return blank(title, result)
    labels = [
        lines_of(*([ranking.names[code] for code in side] for side in sides))
        for sides in ranking.sides
    ]
    lanes, wholes = lanes_of(labels), list(map(_amount, rows[column].tolist()))
    sales = [f"in {counted(count, 'transaction')}" for count in rows["count"].tolist()]
    hovers = [
        f"<b>{as_lines(label, 40)}</b><br>{whole} {sold}"
        for label, whole, sold in zip(labels, wholes, sales, strict=True)
    ]
    if are_rules:
        meaning = (
            "A bar for A → B is what B brought in when bought with A. The dark part is beyond "
            "what unrelated items would give. It does not show that A caused it."
        )
        extras = list(map(_amount, rows["extra_revenue"].tolist()))
        hovers = [f"{one}<br>{x} beyond chance" for one, x in zip(hovers, extras, strict=True)]
        traces = [
            bars(lanes, rows[column], PALE, hovers) | {"name": "Revenue"},
            bars(lanes, rows["extra_revenue"], ACCENT, hovers) | {"name": "The part beyond chance"},
        ]
        leads, details = extras, [f"of {whole}" for whole in wholes]
    else:
        meaning = "A bar is what the items brought in when all were bought, by chance or not."
        traces, leads, details = [bars(lanes, rows[column], ACCENT, hovers)], wholes, sales
    sentences = [
        f"{len(rows):,} of {counted(len(result), noun)}, chosen by "
        + _PLAIN.get(ranking.by, ranking.by.replace("_", " ")),
        meaning,
        f"{noun.title()}s share transactions, so the amounts overlap and do not add up.",
        remarks,
    ]
    return lane_figure(
        title,
        sentences,
        traces,
        lanes,
        [f"{lead} {muted(detail)}" for lead, detail in zip(leads, details, strict=True)],
        xaxis={"title": "Revenue" if are_rules else "Value", "tickformat": ",~r"},
        barmode="overlay",
    )


def _amount(amount: float) -> str:
    return number("revenue", amount)
