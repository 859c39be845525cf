import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from basketry import InputError
from basketry.measures import MEASURES, Contingency, lookup


def table_of(both, left_only, right_only, neither):
    total = both + left_only + right_only + neither
    return Contingency(both, both + left_only, both + right_only, total)


def cells(least, most):
    return st.tuples(*[st.integers(least, most)] * 4).filter(any)


def textbook(*counts):
    """The measures from probabilities: fractions where rational, and floats otherwise."""
    n = sum(counts)
    xy, x_only, y_only, neither = (Fraction(count, n) for count in counts)
    x, y = xy + x_only, xy + y_only
    confidence, without = xy / x, y_only / (1 - x)
    lift, odds = confidence / y, xy * neither / (x_only * y_only)
    phi = float(xy - x * y) / math.sqrt(x * y * (1 - x) * (1 - y))
    agreement = x * y + (1 - x) * (1 - y)
    j_measure = xy * math.log(lift) + x_only * math.log((1 - confidence) / (1 - y))
    rest = y_only * math.log(without / y) + neither * math.log((1 - without) / (1 - y))

    def purity(p):
        return p**2 + (1 - p) ** 2

    return {
        "support": xy,
        "confidence": confidence,
        "lift": lift,
        "leverage": xy - x * y,
        "coverage": x,
        "prior": y,
        "interest": confidence - y,
        "confidence_difference": abs(confidence - y),
        "confidence_quotient": 1 - min(lift, 1 / lift),
        "lift_difference": abs(lift - 1),
        "conviction": (1 - y) / (1 - confidence),
        "certainty": (confidence - y) / (1 - y),
        "zhang": (confidence - without) / max(confidence, without),
        "relative_risk": confidence / without,
        "odds_ratio": odds,
        "yule_q": (odds - 1) / (odds + 1),
        "yule_y": (math.sqrt(odds) - 1) / (math.sqrt(odds) + 1),
        "laplace": (xy * n + 1) / (x * n + 2),
        "sebag": confidence / (1 - confidence),
        "rule_power_factor": xy * confidence,
        "cosine": xy / math.sqrt(x * y),
        "kulczynski": (xy / x + xy / y) / 2,
        "max_confidence": max(xy / x, xy / y),
        "jaccard": xy / (x + y - xy),
        "imbalance": abs(x - y) / (x + y - xy),
        "phi": phi,
        "kappa": (xy + neither - agreement) / (1 - agreement),
        "gini": float(x * purity(confidence) + (1 - x) * purity(without) - purity(y)),
        "information_gain": (j_measure + rest) / math.log(2),
        "j_measure": j_measure,
        "chi2_normalized": phi**2,
        "chi2": n * phi**2,
        "chi2_p": stats.chi2.sf(n * phi**2, 1),
    }


@given(cells(1, 20) | cells(1, 10**7) | cells(1, 10**13))
def test_measures_equal_the_textbook_and_fractions_are_correctly_rounded(counts):
    expected = textbook(*counts)
    assert set(MEASURES) - set(expected) == {"fisher_p", "hyper_lift"}
    for name, value in expected.items():
        exact = isinstance(value, Fraction)
        wanted = float(value) if exact else pytest.approx(value, rel=1e-9, abs=1e-14)
        assert lookup(name)(table_of(*counts)) == wanted, name


@given(cells(0, 8) | cells(0, 3000))
def test_tails_equal_scipy(counts):
    table, both = table_of(*counts), counts[0]
    chance = stats.hypergeom(table.total, table.antecedent[0], table.consequent[0])
    assert lookup("fisher_p")(table) == pytest.approx(chance.sf(both - 1), rel=1e-8, abs=1e-300)
    if both:
        usual = chance.ppf(0.99 - 1e-12)
        assert lookup("hyper_lift")(table) == (both / usual if usual else math.inf)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(5, 9), st.integers(5, 9)), max_size=20))
def test_arrays_equal_one_table_at_a_time(rules):
    table = Contingency(*np.array(rules, np.int64).reshape(-1, 3).T, 20)
    for measure in MEASURES.values():
        np.testing.assert_allclose(measure(table), [measure(Contingency(*r, 20)) for r in rules])


@pytest.mark.parametrize("scale", [1, 10**9])
@pytest.mark.parametrize(
    ("counts", "name", "value"),
    [
        ((800, 1200, 4200, 93800), "interest", 0.35),
        ((800, 1200, 4200, 93800), "lift", 8),
        ((2, 0, 0, 1), "conviction", math.inf),
        ((1, 1, 0, 1), "odds_ratio", math.inf),
        ((1, 1, 0, 1), "yule_y", 1),
        ((2, 0, 0, 1), "chi2_normalized", 1),
        ((2, 0, 3, 0), "chi2_normalized", 0),
        ((2, 0, 3, 0), "information_gain", 0),
        ((2, 0, 3, 0), "conviction", 1),
        ((0, 0, 3, 1), "confidence", math.nan),
    ],
)
def test_limits(counts, name, value, scale):
    np.testing.assert_equal(lookup(name)(table_of(*(count * scale for count in counts))), value)


@pytest.mark.filterwarnings("error")
@given(cells(0, 2).filter(lambda counts: counts[0]))
def test_a_rule_that_occurs_has_every_measure(counts):
    assert not [name for name, measure in MEASURES.items() if np.isnan(measure(table_of(*counts)))]


def test_the_value_under_independence_is_as_registered():
    for measure in MEASURES.values():
        if measure.independent is not None:
            assert measure(table_of(30, 70, 270, 630)) == measure.independent, measure.name


def test_a_misspelt_measure_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'leverage'"):
        lookup("levrage")
