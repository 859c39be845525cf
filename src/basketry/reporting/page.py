"""The report."""

from pathlib import Path
from typing import Any

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, option
from basketry.common.files import FilePath
from basketry.data import Transactions
from basketry.data.attributes import CALENDAR
from basketry.data.sequences.container import Sequences
from basketry.mining.sequences.miner import mine_sequence_rules
from basketry.options.mining import Items
from basketry.plot.network import LABEL_SIZE, network_of
from basketry.plot.parts.ranking import Ranking
from basketry.reading import read
from basketry.reporting.cutting import rows_for_page
from basketry.reporting.discretion import notes_of, settings_of
from basketry.reporting.echoes import inseparable_items
from basketry.reporting.explorer import explorer_of
from basketry.reporting.findings.card import Audience
from basketry.reporting.findings.together import itemset_findings, rule_findings
from basketry.reporting.findings.worth import OVERLAP, bundle_findings, value_findings
from basketry.reporting.glossary import glossary_of
from basketry.reporting.parts import Part, part_of
from basketry.reporting.rendering import check_name, write_page
from basketry.reporting.story import Story, spelt
from basketry.results import Itemsets, Origin, Result, Rules

Cut = tuple[str | None, int | None]
"""`by` and `top`."""

_LISTED = 2000
_FRAMES = {"wide": (720, 520), "narrow": (330, 520)}


def report(
    result: Any,
    path: FilePath,
    *,
    title: str | None = None,
    unit: str | None = None,
    top: int | None = None,
    by: str | None = None,
    exclude: Items | None = None,
) -> Path:
    """Write one HTML file that anyone can read and explore offline, and return its path.

    Given transactions, it runs every analysis that they allow: what goes together, what it is
    worth, what is bought instead, what changed and what comes next. The page holds items and
    figures, and no transaction, id or file name.

    Args:
        result: Transactions, or one result: rules, itemsets, substitutes, differences, or
            sequential patterns or rules.
        path: A name that ends in .html. The file is written whole or not at all.
        title: The page's heading.
        unit: What to call the transactions, in the plural, such as "orders" or "headlines".
        top: The most rows to include: by default 10,000 rules or itemsets, or fewer if they have
            many measures, and 2,000 of anything else. The page says when there were more.
        by: What makes a rule or itemset good: by default leverage for rules, confidence for
            hyperedges, and for itemsets their value if they have one, or else support.
        exclude: Items to leave out of the analyses of transactions. Fees are left out anyway.
    """
    check_name(path)
    if isinstance(result, Sequences):
        result = mine_sequence_rules(result, exclude=exclude)
    elif not isinstance(result, Result):
        return _write_story(read(result), path, title, unit, (by, top), exclude)
    elif exclude is not None:
        raise InputError(f"{option('exclude')} is for transactions. Filter a result instead.")
    if not isinstance(result, Rules | Itemsets):
        return _write_listing(result, path, title, unit, (by, top))
    ranking = rows_for_page(result, by, top)
    audience = _audience(result.origin, set(ranking.vocabulary.values()), unit)
    return write_page(
        "report.html",
        path,
        title=title or "What goes together",
        parts=[_opening(ranking, audience)],
        keeps_each_item=top is None,
        **_explored(result, ranking, audience),
    )


def _write_story(
    data: Transactions, path: FilePath, title: str | None, unit: str | None, cut: Cut, exclude: Any
) -> Path:
    origin = Origin(
        data.names, data.total, len(data.names), source=data, item_columns=data.catalogue.columns
    )
    audience = _audience(
        origin,
        set(data.names.to_pylist()),
        unit,
        "orders" if data.amounts or data.row_columns else "baskets",
    )
    story = Story(data, audience, exclude)
    ranking = rows_for_page(story.rules, cut[0] or "leverage", cut[1])
    return write_page(
        "story.html",
        path,
        title=title or f"What these {audience.unit} show",
        parts=story.parts(),
        caveats=notes_of(story.caveats, set(), with_advice=False),
        period=story.period and list(map(spelt, story.period)),
        **_explored(story.rules, ranking, audience),
    )


def _write_listing(
    result: Result, path: FilePath, title: str | None, unit: str | None, cut: Cut
) -> Path:
    if cut[0] is not None:
        raise InputError(f"{option('by')} ranks rules and itemsets, not {result.noun[1]}.")
    origin, rows = result.origin, whole_number("top", _LISTED if cut[1] is None else cut[1])
    usual = "sequences" if origin.unit == "sequence" else "baskets"
    part = part_of(
        result, audience := _audience(origin, set(origin.names.to_pylist()), unit, usual), rows
    )
    shown = {cell for column in part.tables[0].columns for cell in column.cells}
    return write_page(
        "listing.html",
        path,
        title=title or part.title,
        part=part._replace(title="Main findings"),
        origin=origin,
        unit=audience.unit,
        notes=notes_of(result.notes_on_all(), shown, with_advice=not len(result)),
        settings=settings_of(origin, shown),
    )


def _audience(
    origin: Origin, items: set[Any], unit: str | None, usual: str = "baskets"
) -> Audience:
    if items and all(map(origin.item_columns.cell_of, items)) and not origin.settings.get("level"):
        return Audience(unit or "rows", "table")
    if origin.source is not None and origin.source.catalogue.are_terms:
        return Audience(unit or "documents", "text")
    return Audience(unit or usual, "shop")


def _opening(ranking: Ranking, audience: Audience) -> Part:
    part, rows = Part("findings", "Main findings", ""), ranking.rows
    if "utility" in rows.extra:
        return part._replace(findings=bundle_findings(ranking, audience), warning=OVERLAP)
    if not isinstance(rows, Rules):
        return part._replace(findings=itemset_findings(ranking, audience))
    if ranking.by == "extra_revenue" and (findings := value_findings(ranking, audience)):
        return part._replace(findings=findings, warning=OVERLAP)
    if findings := rule_findings(ranking, audience):
        return part._replace(findings=findings)
    return part._replace(
        lead="None of these rules makes an item, other than a fee, likelier than it is overall."
    )


def _explored(result: Rules | Itemsets, ranking: Ranking, audience: Audience) -> dict[str, object]:
    """What the explorer, the basket and the notes need."""
    items, explorer = set(ranking.vocabulary.values()), explorer_of(ranking)
    cells = map(result.origin.item_columns.cell_of, items)
    shown = {*items, *CALENDAR, *(cell.column for cell in cells if cell)}
    return {
        "unit": audience.unit,
        "singular": "row" if audience.subject == "table" else "basket",
        "ranking": ranking,
        "origin": result.origin,
        "noun": result.noun,
        "are_rules": isinstance(result, Rules),
        "inseparable": inseparable_items(ranking),
        "explorer": explorer,
        "networks": {name: network_of(ranking, *frame) for name, frame in _FRAMES.items()},
        "label_size": LABEL_SIZE,
        "notes": notes_of(result.notes_on_all(), shown, with_advice=not len(result)),
        "settings": settings_of(result.origin, items),
        "glossary": glossary_of(result, explorer.columns, audience.unit),
    }
