"""Rules that only echo how the data was recorded.

A table often holds one fact in two columns, as a code and as a name. The rules between those are
the strongest of all and tell nobody anything, and every other rule comes once for each spelling.
"""

from dataclasses import replace

import numpy as np

from basketry.judging.significance import is_significant
from basketry.kernels.arrays import Flags
from basketry.plot.parts.ranking import Ranking
from basketry.results import Rules

_NO_COINCIDENCE = 20  # From this count up, rules with the same three counts are taken for one.
_ENOUGH = 6


def without_echoes(ranking: Ranking) -> Ranking:
    """The rows whose sides also occur apart and whose counts are new, if there are any such."""
    if not isinstance(rules := ranking.rows, Rules):
        return ranking
    sides = np.sort([rules.antecedent_counts, rules.consequent_counts], axis=0)
    is_new = rules.counts < _NO_COINCIDENCE
    is_new[np.unique([rules.counts, *sides], axis=1, return_index=True)[1]] = True
    telling = rules.where(is_new & ~_is_equivalence(rules) & (rules["leverage"] > 0))
    return replace(ranking, rows=telling) if len(telling) else ranking


def across_unlike_columns(ranking: Ranking) -> Ranking:
    """A table's rules, each pair of columns once, and without those that one column settles.

    That a man is not a child is true by definition. But a certain rule may be the very finding,
    so if such columns leave too little, all rules stay.
    """
    rules, cell_of = ranking.rows, ranking.rows.origin.item_columns.cell_of
    column_of = {
        code: getattr(cell_of(item), "column", "") for code, item in ranking.vocabulary.items()
    }
    columns = [frozenset(map(column_of.get, items)) for items in ranking.items]
    is_certain = (
        (rules["confidence"] == 1) & (rules.counts >= _NO_COINCIDENCE) & (rules["length"] == 2)
    )
    settled = {columns[row] for row in np.flatnonzero(is_certain)}
    firsts = {columns[row]: row for row in reversed(range(len(columns)))}
    rows = sorted(row for own, row in firsts.items() if not any(pair <= own for pair in settled))
    return replace(ranking, rows=rules.take(np.array(rows))) if len(rows) >= _ENOUGH else ranking


def inseparable_items(ranking: Ranking) -> list[list[str]]:
    """The groups of items that the rules show to be in just the same transactions."""
    if not isinstance(rules := ranking.rows, Rules):
        return []
    group_of: dict[int, frozenset[int]] = {}
    for row in np.flatnonzero(_is_equivalence(rules) & (rules["length"] == 2)):
        pair = ranking.items[row]
        group = frozenset(pair).union(*(group_of.get(item, ()) for item in pair))
        group_of |= dict.fromkeys(group, group)
    groups = dict.fromkeys(group_of.values())
    return [[ranking.names[item] for item in sorted(group)] for group in groups]


def _is_equivalence(rules: Rules) -> Flags:
    """Whether neither side occurs without the other, too often for that to be chance."""
    same = (rules.counts == rules.antecedent_counts) & (rules.counts == rules.consequent_counts)
    return np.asarray(same & is_significant(rules, 0.05, "search"))
