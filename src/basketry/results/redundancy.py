"""Which rules say no more than a simpler rule does."""

from typing import TYPE_CHECKING

import numpy as np

from basketry.common.threads import run_all, spans
from basketry.data.index.set_index import distinct
from basketry.data.index.set_tree import SetTree
from basketry.kernels.arrays import Flags
from basketry.kernels.rules.redundancy import RuleTree, flag_redundant, raise_ceilings

if TYPE_CHECKING:
    from basketry.results.rules import Rules


def is_redundant(rules: "Rules") -> Flags:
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
