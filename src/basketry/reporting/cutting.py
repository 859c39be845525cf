"""Which rows a page holds, when it cannot hold them all."""

from dataclasses import replace

from basketry.plot.parts.ranking import Ranking, rank
from basketry.reporting.explorer import columns_of
from basketry.results import Itemsets, Rules

_ROWS = 10_000
_FIGURES = 150_000  # About 4 MB.


def rows_for_page(result: Rules | Itemsets, by: str | None, top: int | None) -> Ranking:
    """The best rows: `top` of them, or by default as many as a page can carry."""
    ranking = rank(result, by, _ROWS if top is None else top)
    if top is None:
        fitting = _FIGURES // len(columns_of(result, ranking.by))
        ranking = replace(ranking, rows=ranking.rows.head(fitting))
    return ranking
