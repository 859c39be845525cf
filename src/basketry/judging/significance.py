"""Which rules are too strong to be chance, given how many were tried."""

import math
from dataclasses import replace

import numpy as np

from basketry.common.checks import fraction
from basketry.common.errors import InputError, counted, option, unknown
from basketry.common.notes import Call, Note, joined
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Counts, Flags, Floats
from basketry.measures.tails import log_fisher_p
from basketry.patterns.tables import RuleTable

CORRECTIONS = {
    "search": "corrected for every rule that could have been found",
    "holm": "with Holm's correction",
    "bonferroni": "with Bonferroni's correction",
    "fdr": "as a false discovery rate",
    "none": "uncorrected",
}
_ROUNDING = 1e-10  # A p-value that equals its critical value passes, though both are rounded.


def is_significant(
    rules: RuleTable, alpha: float, correction: str, log_p: Floats | None = None
) -> Flags:
    """By Fisher's test, or by other p-values. Logarithms keep those from underflowing."""
    log_p = log_fisher_p(rules.contingency) if log_p is None else log_p
    return passing(log_p, alpha, correction, _log_search_space(rules))


def passing(log_p: Floats, alpha: float, correction: str, log_space: Floats) -> Flags:
    """Which p-values pass. `log_space` is what the correction for the search divides alpha by."""
    if not fraction("alpha", alpha):
        raise InputError(f"{option('alpha')} must be above 0, such as 0.05.")
    if correction not in CORRECTIONS:
        raise unknown("correction", correction, CORRECTIONS)
    excess = log_p - math.log(alpha) - _ROUNDING
    if correction == "none" or not len(log_p):
        return np.less_equal(excess, 0)
    if correction == "search":
        return np.less_equal(excess, -log_space)
    if correction == "bonferroni":
        return np.less_equal(excess, -math.log(len(log_p)))
    ascending, rank = np.sort(excess), np.arange(1, len(log_p) + 1)
    if correction == "holm":
        passes = np.logical_and.accumulate(ascending <= -np.log(rank[::-1]))
    else:
        passes = ascending <= np.log(rank / len(log_p))
    return np.less_equal(excess, float(ascending[passes].max(initial=-np.inf)))


def way_out(rules: RuleTable, alpha: float, correction: str) -> str:
    """Why no rule has passed, and what to try."""
    why = _why_none(rules, alpha, correction)
    # Sides meet too seldom just when the antecedent meets the consequent's absence too often.
    negated = replace(
        rules,
        counts=rules.antecedent_counts - rules.counts,
        consequent_counts=rules.origin.transactions - rules.consequent_counts,
    )
    if avoiding := int((is_significant(negated, alpha, correction) & (rules["lift"] < 1)).sum()):
        also = (
            f"In {counted(avoiding, 'rule')} the sides clearly avoid each other, "
            "by the same test in the other direction."
        )
        return joined([why, also])
    return why


def _why_none(rules: RuleTable, alpha: float, correction: str) -> str:
    above = rules.where(rules["leverage"] > 0)
    if not len(above):
        return "No rule's sides meet more often than independent items would."
    remedy = "More transactions may help, or fewer and broader items."
    if correction != "none" and (leads := is_significant(rules, alpha, "none").sum()):
        gentler = " On other data, after $evaluate_call, the test is gentler."
        return Note(
            f"{remedy}{gentler * (correction == 'search')} $none keeps {leads:,}, as leads that "
            "may well be chance.",
            none=Call(correction="none"),
        )
    at_best = replace(rules, counts=np.minimum(rules.antecedent_counts, rules.consequent_counts))
    if not is_significant(at_best, alpha, "none").any():
        return f"There is too little data: none could pass, however often its sides met. {remedy}"
    return (
        f"In {counted(len(above), 'rule')} the sides meet more often than independent items would, "
        f"but by no more than chance could explain. {remedy}"
    )


def _log_search_space(rules: RuleTable) -> Floats:
    items = max(rules.origin.distinct_items, len(rules.origin.names))
    return log_search_space(lengths_of(rules.antecedents), lengths_of(rules.consequents), items)


def log_search_space(left: Counts, right: Counts, items: int) -> Floats:
    """What alpha is divided by: the number of rules of each shape, doubled for each further item.

    With k antecedent and j consequent items out of m, that is 2^(k+j-1) · C(m, j) · C(m-j, k).
    """
    both = left + right
    log_splits = _log_factorials(both) - _log_factorials(left) - _log_factorials(right)
    return np.asarray(log_choices(items, both) + log_splits + (both - 1) * math.log(2))


def log_choices(items: int, sizes: Counts) -> Floats:
    """The logarithm of the number of sets of each size."""
    log_orders = np.r_[0, np.log(items - np.arange(sizes.max(initial=0))).cumsum()]
    return np.asarray(log_orders[sizes] - _log_factorials(sizes))


def _log_factorials(sizes: Counts) -> Floats:
    return np.asarray(np.r_[0, np.log(np.arange(sizes.max(initial=0)) + 1).cumsum()][sizes])
