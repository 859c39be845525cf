"""A rule is redundant if a simpler one is at least as confident.

A simpler rule has the same consequent, and only some of the antecedent's items: at least one,
unless rules may have empty antecedents. It counts even if the miner's limits hid it.

Where items and categories are mined together, it may also have an ancestor in place of any of those
items, provided that this is no ancestor of the consequent.
"""

from collections.abc import Iterator
from itertools import combinations, islice, product

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.index.set_index import distinct
from basketry.data.index.set_tree import SetTree
from basketry.data.levels.hierarchy import ALL, ancestors_among
from basketry.data.rows import lengths_of, rows_of_matrix
from basketry.judging.recount import Recounter
from basketry.kernels.arrays import Counts, Flags, Floats, ItemCodes, RowIds, Rows
from basketry.kernels.rules.redundancy import RuleTree, flag_redundant, raise_ceilings
from basketry.measures.contingency import ratio
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable


def is_redundant(rules: RuleTable) -> Flags:
    """Simpler rules are looked up among these and, if mining left any out, counted in the data."""
    redundant, origin = _beaten_by_listed(rules), rules.origin
    if origin.source is not None and hides_simpler_rules(origin):
        recounter = Recounter.by_name(origin.source, origin.names)
        ancestors = ancestors_among(origin.names, origin.source.catalogue)
        rivals = SimplerRules(recounter, min_length_of(origin), ancestors)
        redundant[~redundant] = rivals.beat(rules.where(~redundant))
    return redundant


def hides_simpler_rules(origin: Origin) -> bool:
    """A threshold hides none that could win, as that one would be as frequent and as confident."""
    is_condensed = origin.settings.get("kind", "frequent") != "frequent"
    is_narrowed = min_length_of(origin) > 2 or bool(origin.settings.get("include"))
    # Only the data knows the ancestors, so no look-up among the rules finds those.
    return is_condensed or is_narrowed or origin.settings.get("level") == ALL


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

    def __init__(self, recounter: Recounter, min_length: int, ancestors: ItemCodes) -> None:
        self._recounter, self._shortest = recounter, min(min_length - 1, 1)
        self._lines = np.column_stack([np.arange(len(ancestors), dtype=np.int32), ancestors])
        """Each item, and then its ancestors."""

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
        for size in range(self._shortest, length + 1):
            variants = self._variants(length, size)
            while some := list(islice(variants, per_pass // len(alive) + 1)):
                lines = self._lines[antecedents[alive]]
                simpler = np.vstack([lines[:, places, steps] for places, steps in some])
                rivals = self._confidences(simpler, np.tile(consequents[alive], (len(some), 1)))
                alive = alive[
                    ~(np.fmax.reduce(rivals.reshape(len(some), -1)) >= confidences[alive])
                ]
                if len(alive) == 0:
                    return rows[:0]
        return rows[alive]

    def _variants(self, length: int, size: int) -> Iterator[tuple[list[int], list[int]]]:
        """Each way to keep `size` of an antecedent's items, and how far up its line each goes."""
        for places in combinations(range(length), size):
            for steps in product(range(self._lines.shape[1]), repeat=size):
                if size < length or any(steps):
                    yield list(places), list(steps)

    def _confidences(self, antecedents: ItemCodes, consequents: ItemCodes) -> Floats:
        """NaN where an ancestor is missing, is there twice, or is one of the consequent."""
        is_rule: Flags | slice = slice(None)
        if self._lines.shape[1] > 1:
            above = self._lines[consequents].reshape(len(consequents), 1, -1)
            is_rule = ~((antecedents < 0) | (antecedents[:, :, None] == above).any(2)).any(1)
            is_rule &= np.diff(np.sort(antecedents)).all(1)
        confidences, left = np.full(len(antecedents), np.nan), antecedents[is_rule]
        wholes = np.hstack([left, consequents[is_rule]])
        confidences[is_rule] = ratio(self._count(wholes), self._count(left))
        return confidences

    def _count(self, sets: ItemCodes) -> Counts:
        if sets.shape[1] == 1:
            return self._recounter.item_counts[sets[:, 0]]
        return self._recounter.count(rows_of_matrix(np.sort(sets, axis=1)), threads=1)


def _matrix(side: Rows, rows: RowIds) -> ItemCodes:
    length = side.offsets[rows[0] + 1] - side.offsets[rows[0]]
    return side.items[side.offsets[rows, None] + np.arange(length)]
