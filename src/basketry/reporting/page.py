"""The report."""

from pathlib import Path

from basketry.common.files import FilePath
from basketry.plot.network import LABEL_SIZE, network_of
from basketry.reporting.cutting import rows_for_page
from basketry.reporting.discretion import notes_of, settings_of
from basketry.reporting.echoes import inseparable_items, without_echoes
from basketry.reporting.explorer import explorer_of
from basketry.reporting.findings import findings_of
from basketry.reporting.glossary import glossary_of
from basketry.reporting.rendering import check_name, write_page
from basketry.results import Itemsets, Rules
from basketry.results.files import no_report

_FRAMES = {"wide": (720, 520), "narrow": (330, 520)}


def report(
    result: Rules | Itemsets,
    path: FilePath,
    *,
    title: str = "What goes together",
    unit: str | None = None,
    top: int | None = None,
    by: str | None = None,
) -> Path:
    """Write one HTML file in which anyone can explore a result offline, and return its path.

    The page holds the result's items and figures. It holds no transaction, id or file name.

    Args:
        result: Rules, itemsets or hyperedges.
        path: A name that ends in .html. The file is written whole or not at all.
        title: The page's heading.
        unit: What to call the transactions, in the plural, such as "orders" or "headlines".
            By default they are "baskets", or "rows" if the items are a table's `column=value`.
        top: The most rows to include: by default 10,000, or fewer if they have many measures. The
            page says when there were more.
        by: What makes a row good: by default leverage for rules, confidence for hyperedges,
            and for itemsets utility if they have it, or else support.
    """
    if getattr(result, "is_ordered", False):
        raise no_report(result.noun[1])
    check_name(path)
    ranking = rows_for_page(result, by, top)
    items = set(ranking.vocabulary.values())
    cells = list(map(result.origin.item_columns.cell_of, items))
    singular = "row" if cells and all(cells) else "basket"
    shown = items | {cell.column for cell in cells if cell}
    unit = unit or f"{singular}s"
    explorer = explorer_of(ranking)
    return write_page(
        "report.html",
        path,
        title=title,
        unit=unit,
        singular=singular,
        ranking=ranking,
        origin=result.origin,
        noun=result.noun,
        are_rules=isinstance(result, Rules),
        findings=findings_of(without_echoes(ranking), unit),
        inseparable=inseparable_items(ranking),
        explorer=explorer,
        networks={name: network_of(ranking, *frame) for name, frame in _FRAMES.items()},
        label_size=LABEL_SIZE,
        notes=notes_of(result.notes_on_all(), shown, with_advice=not len(result)),
        settings=settings_of(result.origin, items),
        glossary=glossary_of(result, explorer.columns, unit),
    )
