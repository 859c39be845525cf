"""What a difference is called: new, gone, stronger or weaker."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.analysis.comparing.candidates import Candidates
from basketry.data import Transactions
from basketry.data.index.support_counter import SupportCounter
from basketry.data.rows import lengths_of
from basketry.judging.expecting import SIZE, Strata, within_strata
from basketry.kernels.arrays import Counts, Flags
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable

_SIGN_OF_A_RULE = math.log(0.01)
"""Lax on purpose: a rule is only called new or gone if one side shows no sign of it."""


def changes_of(
    found: Candidates, rose: Flags, own: Transactions, before: Transactions
) -> NDArray[Any]:
    """`before` is the other side, or in a series of periods only the earlier ones."""
    changes = np.where(rose, "stronger", "weaker").astype(object)
    if len(before):
        now, then = _presence(found, own), _presence(found, before)
        changes[rose & (now > then)] = "new"
        changes[~rose & (now < then)] = "gone"
    return changes


def _presence(found: Candidates, side: Transactions) -> Counts:
    """0 if it never occurs, 2 for a rule whose sides meet more than by chance, and otherwise 1."""
    presence = np.minimum(counts := SupportCounter(side).count(found.wholes), 1)
    rules = np.flatnonzero(presence * lengths_of(found.antecedents))
    if len(rules):
        origin = Origin(side.names, side.total, len(side.names))
        # The test counts each side of a rule by itself, stratum by stratum.
        table = RuleTable.assemble(origin, found.take(rules), [counts[rules]] * 3, {})
        test = within_strata(table, side, Strata.of(side, SIZE))
        presence[rules] += test.log_upper <= _SIGN_OF_A_RULE
    return presence
