"""Every measure. Where the formula allows, it is one quotient of integers, so ties are exact.

When one side is in every transaction or in none, the table says nothing about dependence. A
measure of dependence that then reads 0 / 0 takes its value under independence.
"""

import numpy as np

from basketry.kernels.arrays import Floats
from basketry.measures import tails
from basketry.measures.contingency import Contingency, Exact, ratio
from basketry.measures.registry import measure


@measure("0 to 1")
def support(t: Contingency) -> Floats:
    """The share of transactions that hold both sides."""
    return ratio(t.both, t.total)


@measure("0 to 1")
def confidence(t: Contingency) -> Floats:
    """Among transactions with the antecedent, the share that hold the consequent."""
    return ratio(t.both, t.antecedent)


@measure("0 to ∞", independent=1)
def lift(t: Contingency) -> Floats:
    """How many times likelier the antecedent makes the consequent: confidence / prior."""
    return ratio(t.both * t.total, t.antecedent * t.consequent)


@measure("-0.25 to 0.25", independent=0)
def leverage(t: Contingency) -> Floats:
    """The support beyond that of independent sides: support - coverage · prior."""
    return ratio(t.excess, t.total**2)


@measure("0 to 1")
def coverage(t: Contingency) -> Floats:
    """The share of transactions that hold the antecedent."""
    return ratio(t.antecedent, t.total)


@measure("0 to 1")
def prior(t: Contingency) -> Floats:
    """The share of transactions that hold the consequent."""
    return ratio(t.consequent, t.total)


@measure("-1 to 1", independent=0)
def interest(t: Contingency) -> Floats:
    """What the antecedent adds to the consequent's probability: confidence - prior."""
    return ratio(t.excess, t.antecedent * t.total)


@measure("0 to 1", independent=0)
def confidence_difference(t: Contingency) -> Floats:
    """The size of the interest, whichever its sign."""
    return np.abs(interest(t))


@measure("0 to 1", independent=0)
def confidence_quotient(t: Contingency) -> Floats:
    """How far confidence and prior are from equal: 1 - min(lift, 1 / lift)."""
    return ratio(abs(t.excess), np.maximum(t.both * t.total, t.antecedent * t.consequent))


@measure("0 to ∞", independent=0)
def lift_difference(t: Contingency) -> Floats:
    """How far the lift is from 1, in either direction."""
    return ratio(abs(t.excess), t.antecedent * t.consequent)


@measure("0 to ∞", independent=1)
def conviction(t: Contingency) -> Floats:
    """How many times more often independent sides would fail: (1 - prior) / (1 - confidence)."""
    return ratio(t.antecedent * t.no_consequent, t.antecedent_only * t.total, undefined=1)


@measure("-∞ to 1", independent=0)
def certainty(t: Contingency) -> Floats:
    """The share of the doubt about the consequent that is removed: interest / (1 - prior)."""
    return ratio(t.excess, t.antecedent * t.no_consequent, undefined=0)


@measure("-1 to 1", independent=0)
def zhang(t: Contingency) -> Floats:
    """The confidence with the antecedent less that without it, over the larger of the two."""
    larger = np.maximum(t.both * t.no_antecedent, t.antecedent * t.consequent_only)
    return ratio(t.excess, larger, undefined=0)


@measure("0 to ∞", independent=1)
def relative_risk(t: Contingency) -> Floats:
    """The probability of the consequent with the antecedent, over its probability without."""
    return ratio(t.both * t.no_antecedent, t.antecedent * t.consequent_only, undefined=1)


@measure("0 to ∞", independent=1)
def odds_ratio(t: Contingency) -> Floats:
    """The odds of the consequent with the antecedent, over its odds without."""
    return ratio(t.both * t.neither, t.antecedent_only * t.consequent_only, undefined=1)


@measure("-1 to 1", independent=0)
def yule_q(t: Contingency) -> Floats:
    """The odds ratio on a symmetric scale: (odds ratio - 1) / (odds ratio + 1)."""
    return ratio(t.excess, t.both * t.neither + t.antecedent_only * t.consequent_only, undefined=0)


@measure("-1 to 1", independent=0)
def yule_y(t: Contingency) -> Floats:
    """Like Yule's Q, from the square root of the odds ratio."""
    root: Floats = np.sqrt(odds_ratio(t))
    return 1 - 2 / (root + 1)


@measure("0 to 1")
def laplace(t: Contingency) -> Floats:
    """Confidence with one more success and one more failure, which humbles rare rules."""
    return ratio(t.both + 1, t.antecedent + 2)


@measure("0 to ∞")
def sebag(t: Contingency) -> Floats:
    """How many times the rule holds for each time that it fails."""
    return ratio(t.both, t.antecedent_only)


@measure("0 to 1")
def rule_power_factor(t: Contingency) -> Floats:
    """Support times confidence."""
    return ratio(t.both**2, t.antecedent * t.total)


@measure("0 to 1")
def cosine(t: Contingency) -> Floats:
    """The geometric mean of the confidences in both directions."""
    return np.sqrt(ratio(t.both**2, t.antecedent * t.consequent))


@measure("0 to 1")
def kulczynski(t: Contingency) -> Floats:
    """The mean of the confidences in both directions."""
    return ratio(t.both * (t.antecedent + t.consequent), 2 * t.antecedent * t.consequent)


@measure("0 to 1")
def max_confidence(t: Contingency) -> Floats:
    """The larger of the confidences in both directions."""
    return ratio(t.both, np.minimum(t.antecedent, t.consequent))


@measure("0 to 1")
def jaccard(t: Contingency) -> Floats:
    """Among transactions with either side, the share that hold both."""
    return ratio(t.both, t.either)


@measure("0 to 1", higher_is_better=False)
def imbalance(t: Contingency) -> Floats:
    """The gap between the counts of the two sides, over the count of either."""
    return ratio(abs(t.antecedent - t.consequent), t.either)


@measure("-1 to 1", independent=0)
def phi(t: Contingency) -> Floats:
    """The correlation between holding one side and holding the other."""
    return np.copysign(np.sqrt(chi2_normalized(t)), leverage(t))


@measure("-1 to 1", independent=0)
def kappa(t: Contingency) -> Floats:
    """Cohen's agreement between the two sides, beyond that of independent ones."""
    by_chance = t.antecedent * t.no_consequent + t.consequent * t.no_antecedent
    return ratio(2 * t.excess, by_chance, undefined=0)


@measure("0 to 0.5", independent=0)
def gini(t: Contingency) -> Floats:
    """How much the antecedent lowers the Gini impurity of the consequent."""
    return 2 * leverage(t) * ratio(t.excess, t.antecedent * t.no_antecedent, undefined=0)


@measure("0 to 1", independent=0)
def information_gain(t: Contingency) -> Floats:
    """The mutual information of the two sides, in bits."""
    lacking = _information(t, t.no_antecedent, t.consequent_only)
    return np.divide(j_measure(t) + lacking, np.log(2))


@measure("0 to 0.37", independent=0)
def j_measure(t: Contingency) -> Floats:
    """The part of the mutual information where the antecedent holds, in nats."""
    return _information(t, t.antecedent, t.both)


@measure("0 to 1", independent=0)
def chi2_normalized(t: Contingency) -> Floats:
    """Chi² divided by the number of transactions."""
    spread = _product(t.antecedent * t.no_antecedent, t.consequent * t.no_consequent)
    return ratio(_product(t.excess, t.excess), spread, undefined=0)


@measure("0 to ∞", independent=0)
def chi2(t: Contingency) -> Floats:
    """Pearson's statistic for dependence, with no continuity correction."""
    return chi2_normalized(t) * t.total


@measure("0 to 1", independent=1, higher_is_better=False)
def chi2_p(t: Contingency) -> Floats:
    """The p-value of chi². It is two-sided, and unreliable for rare rules."""
    return tails.chi2_tail(chi2(t))


@measure("0 to 1", higher_is_better=False)
def fisher_p(t: Contingency) -> Floats:
    """The exact probability that independent sides would meet at least this often."""
    return np.exp(tails.log_fisher_p(t))


@measure("0 to ∞")
def hyper_lift(t: Contingency) -> Floats:
    """The count, over the count that independent sides stay within 99% of the time."""
    return ratio(t.both, tails.chance_count(t, 0.99))


def _product(left: Exact, right: Exact) -> Floats:
    """A product of four counts, which would overflow an integer."""
    return np.multiply(left.astype(np.float64), right.astype(np.float64))


def _information(t: Contingency, group: Exact, hits: Exact) -> Floats:
    """What a group of transactions, `hits` of them with the consequent, tells about it."""
    nats = np.zeros(hits.shape)
    for cell, margin in (hits, t.consequent), (group - hits, t.no_consequent):
        surprise = np.log(np.where(cell > 0, ratio(cell * t.total, group * margin), 1))
        nats += ratio(cell, t.total) * surprise
    return np.maximum(nats, 0)
