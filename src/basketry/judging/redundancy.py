"""A rule is redundant if a simpler one is at least as confident.

A simpler rule has the same consequent, and only some of the antecedent's items: at least one,
unless rules may have empty antecedents. It counts even if the miner's limits hid it.
"""

from itertools import combinations, islice

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.index.set_index import distinct
from basketry.data.index.set_tree import SetTree
from basketry.data.rows import lengths_of, rows_of_matrix
from basketry.judging.recount import Recounter
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds, Rows
from basketry.kernels.rules.redundancy import RuleTree, flag_redundant, raise_ceilings
from basketry.measures.contingency import ratio
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable


def is_redundant(rules: RuleTable) -> Flags:
    """Simpler rules are looked up among these and, if mining left any out, counted in the data."""
    redundant, origin = _beaten_by_listed(rules), rules.origin
    if origin.source is not None and hides_simpler_rules(origin):
        rivals = SimplerRules(Recounter.by_name(origin.source, origin.names), min_length_of(origin))
        redundant[~redundant] = rivals.beat(rules.where(~redundant))
    return redundant


def hides_simpler_rules(origin: Origin) -> bool:
    """A threshold hides none that could win, as that one would be as frequent and as confident."""
    is_condensed = origin.settings.get("kind", "frequent") != "frequent"
    return is_condensed or min_length_of(origin) > 2 or bool(origin.settings.get("include"))


def min_length_of(origin: Origin) -> int:
    length = origin.settings.get("min_length")
    return length if isinstance(length, int) else 2


def _beaten_by_listed(rules: RuleTable) -> Flags:
    _, roots = distinct(rules.consequents)
    sets = SetTree(rules.antecedents, len(rules.origin.names), roots)
    confidences = np.full(sets.size, -1.0)
    confidences[sets.ends] = np.nan_to_num(rules["confidence"], nan=-1)
    ceilings = confidences.copy()
    raise_ceilings(sets.tree, ceilings)
    tree = RuleTree(sets.tree, confidences, ceilings, rules.antecedents, roots, sets.ends)
    redundant = np.empty(len(rules), bool)
    run_all(
        lambda span: flag_redundant(tree, *span, sets.new_walk(), redundant),
        spans(len(rules), 1 << 13),
    )
    return redundant


class SimplerRules:
    """Those that the data holds."""

    def __init__(self, recounter: Recounter, min_length: int) -> None:
        self._recounter, self._shortest = recounter, min(min_length - 1, 1)

    def beat(self, rules: RuleTable) -> Flags:
        shapes = lengths_of(rules.antecedents) << 32 | lengths_of(rules.consequents)
        beaten = np.ones(len(rules), bool)
        for shape in np.unique(shapes):
            beaten[self._survivors(rules, np.flatnonzero(shapes == shape))] = False
        return beaten

    def _survivors(self, rules: RuleTable, rows: RowIds) -> RowIds:
        """Those of `rows`, whose sides are all equally long, that beat every simpler rule."""
        antecedents, consequents = (_matrix(side, rows) for side in rules.sides)
        confidences = ratio(rules.counts[rows], rules.antecedent_counts[rows])
        alive, length = np.arange(len(rows)), antecedents.shape[1]
        per_pass = self._recounter.data.sets_per_pass
        for size in range(self._shortest, length):
            parts = combinations(range(length), size)
            while some := list(islice(parts, per_pass // len(alive) + 1)):
                simpler = np.vstack([antecedents[alive][:, part] for part in map(list, some)])
                wholes = np.hstack([simpler, np.tile(consequents[alive], (len(some), 1))])
                rivals = ratio(self._count(wholes), self._count(simpler)).reshape(len(some), -1)
                alive = alive[~(np.fmax.reduce(rivals) >= confidences[alive])]
                if len(alive) == 0:
                    return rows[:0]
        return rows[alive]

    def _count(self, sets: ItemCodes) -> Counts:
        if sets.shape[1] == 1:
            return self._recounter.item_counts[sets[:, 0]]
        return self._recounter.count(rows_of_matrix(np.sort(sets, axis=1)), threads=1)


def _matrix(side: Rows, rows: RowIds) -> ItemCodes:
    length = side.offsets[rows[0] + 1] - side.offsets[rows[0]]
    return side.items[side.offsets[rows, None] + np.arange(length)]
