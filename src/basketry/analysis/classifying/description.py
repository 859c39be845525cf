"""Minimum description length: a rule is worth what it saves on the labels, less its own length.

Lengths are in nats. A rule's length is the log of how many like it could have been tried, so a
rule that fits only by luck does not pay for itself.
"""

import math
from collections.abc import Iterable

import numpy as np

from basketry.kernels.arrays import Counts, Floats
from basketry.kernels.rules.conditions import Conditions


def length_of_labels(tallies: Counts) -> Floats:
    """Their number times their entropy, given how many each class has on the last axis."""
    shares = np.maximum(tallies, 1) / np.maximum(tallies.sum(axis=-1, keepdims=True), 1)
    return np.asarray(-(tallies * np.log(shares)).sum(axis=-1))


def length_of_rule(conditions: Conditions, chosen: Iterable[int]) -> float:
    """Each condition names a column, and then one of that column's conditions."""
    edges = conditions.columns
    after = edges.searchsorted(sorted(chosen), side="right")
    return sum(math.log((len(edges) - 1) * (edges[at] - edges[at - 1])) for at in after)


def saving(positives: int, negatives: int, all_positives: int, all_negatives: int) -> float:
    """How much shorter a class's labels get, once a rule parts these rows from the others."""
    within, whole = np.array([positives, negatives]), np.array([all_positives, all_negatives])
    before, *after = length_of_labels(np.array([whole, within, whole - within]))
    return float(before - sum(after))
