import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from basketry import InputError, Rules, Transactions, read
from tests.results.naive import arrows, baskets, count_all, listed, rules_of, small_baskets

repeated_baskets = st.builds(list.__mul__, small_baskets, st.integers(1, 8))


def fisher_p(rule, total):
    _, _, both, left, right = rule
    ways = sum(
        math.comb(left, k) * math.comb(total - left, right - k) for k in range(both, right + 1)
    )
    return Fraction(ways, math.comb(total, right))


@given(repeated_baskets, st.sampled_from(["0.01", "0.05", "0.5"]))
def test_corrections_equal_their_definitions(data, level):
    rules, alpha = rules_of(data, max_consequent=2), Fraction(level)
    p = {rule: fisher_p(rule, len(data)) for rule in listed(rules)}
    n, m, ascending = len(p), rules.origin.distinct_items, sorted(p.values())
    holm = next((one for at, one in enumerate(ascending) if one > alpha / (n - at)), 2)
    fdr = max((one for at, one in enumerate(ascending, 1) if one <= alpha * at / n), default=-1)

    def searched(k, j):
        return 2 ** (k + j - 1) * math.comb(m, j) * math.comb(m - j, k)

    for correction, passes in {
        "none": lambda rule: p[rule] <= alpha,
        "bonferroni": lambda rule: p[rule] <= alpha / n,
        "holm": lambda rule: p[rule] < holm,
        "fdr": lambda rule: p[rule] <= fdr,
        None: lambda rule: p[rule] <= alpha / searched(len(rule[0]), len(rule[1])),
    }.items():
        assert listed(rules.significant(float(alpha), correction)) == list(filter(passes, p))


def test_noise_has_no_significant_rule_but_a_planted_one_is_found():
    flags = np.random.default_rng(0).random((2000, 8)) < 0.3
    noise = [np.flatnonzero(row).tolist() for row in flags]
    assert len(rules_of(noise).significant(correction="none")) > 10
    assert not len(rules_of(noise).significant())
    planted = rules_of([[*row, 8] if 0 in row else row for row in noise]).significant()
    assert ([0], [8]) in [rule[:2] for rule in planted]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 5}, "write alpha=0.05"),
        ({"alpha": 0}, "above 0"),
        ({"correction": "holms"}, "'holm'"),
    ],
)
def test_bad_test_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        rules_of(baskets("ab")).significant(**options)


@given(small_baskets, st.sampled_from([1, 2]), st.sampled_from([0.3, 1]))
def test_redundancy_equals_brute_force_among_any_rules(data, min_length, share):
    rules = rules_of(data, max_consequent=2, min_length=min_length)
    rules = rules.filter(np.random.default_rng(0).random(len(rules)) < share)
    rows = list(rules)
    assert list(rules.non_redundant()) == [
        rule
        for rule in rows
        if not any(
            set(other.antecedent) < set(rule.antecedent) and other.confidence >= rule.confidence
            for other in rows
            if other.consequent == rule.consequent
        )
    ]


def test_a_rule_no_better_than_a_simpler_one_goes():
    rules = rules_of(baskets("2xabc ac b"), min_confidence=0.6).filter(consequent_has="c")
    assert sorted(arrows(rules)) == ["a>c", "ab>c", "b>c"]
    assert sorted(arrows(rules.non_redundant())) == ["a>c", "b>c"]


@given(small_baskets, st.lists(st.sets(st.sampled_from("abcdxy")), max_size=10))
def test_evaluation_recounts_and_keeps_the_old_figures(data, other):
    other = [*other, data[0]]
    rules = rules_of(data, max_consequent=2, min_length=1).with_measures("leverage")
    evaluated, counts = rules.evaluate(other), count_all(other)
    assert listed(evaluated) == [
        (a, c, counts[tuple(sorted(a + c))], counts[a], counts[c]) for a, c, *_ in listed(rules)
    ]
    assert np.array_equal(evaluated["leverage"], evaluated.measure("leverage"))
    for name in ("count", "consequent_count", "support", "lift", "leverage"):
        assert np.array_equal(evaluated.evaluate(other)[f"mined_{name}"], rules[name])


def test_a_column_that_is_not_recounted_loses_its_own_name(tmp_path):
    rules = rules_of(baskets("3xab c")).with_measures("leverage")
    rules = replace(rules, extra={**rules.extra, "margin": np.array([1.5, 2.5])})
    once = rules.evaluate(baskets("ab c"))
    once.save(tmp_path / "once.parquet")
    loaded = Rules.load(tmp_path / "once.parquet")
    twice = loaded.evaluate(baskets("ab 3xc 4xd"))
    for result, leverage in (once, 1 / 4), (loaded, 1 / 4), (twice, 7 / 64):
        assert [name for name in result.extra if "margin" in name] == ["mined_margin"]
        assert result["mined_margin"].tolist() == [1.5, 2.5]
        assert result["mined_leverage"].tolist() == [3 / 16] * 2
        assert result["leverage"].tolist() == [leverage] * 2


def test_a_column_added_between_evaluations_overwrites_nothing():
    rules = replace(rules_of(baskets("ab")), extra={"margin": np.array([1, 2])})
    once = rules.evaluate(baskets("ab c"))
    twice = replace(once, extra={**once.extra, "margin": np.array([3, 4])}).evaluate(baskets("ab"))
    assert {name: values.tolist() for name, values in twice.extra.items() if "margin" in name} == {
        "mined_margin": [1, 2],
        "mined_margin_again": [3, 4],
    }


def test_evaluation_counts_weights():
    plain = read(baskets("ab a"))
    weighted = Transactions(plain.rows, plain.names, np.array([3, 2]))
    rules = rules_of(baskets("ab"))
    assert list(rules.evaluate(weighted)) == list(rules.evaluate(baskets("3xab 2xa")))


def test_after_evaluation_the_default_is_holm_and_unseen_rules_come_last():
    evaluated = rules_of(baskets("ab cd")).evaluate(baskets("5xcd 5xe"))
    assert arrows(evaluated.significant()) == ["d>c", "c>d"]
    assert "Holm" in evaluated.significant().summary()
    assert arrows(evaluated.sort("confidence", descending=False))[:2] == ["d>c", "c>d"]
    assert len(evaluated.non_redundant()) == 4
    assert len(evaluated.filter(contains="a")) == 2
    assert stats.fisher_exact([[5, 0], [0, 5]], "greater")[1] == pytest.approx(
        evaluated["fisher_p"][-1]
    )


@pytest.mark.parametrize("verb", ["evaluate", "matches", "recommend"])
def test_items_of_another_type_are_refused(verb):
    with pytest.raises(InputError, match="text"):
        getattr(rules_of([["58", "59"]]), verb)([[58, 59]])


@pytest.mark.parametrize("verb", ["evaluate", "matches"])
def test_unrelated_data_is_refused(verb):
    with pytest.raises(InputError, match="shares no item"):
        getattr(rules_of(baskets("ab")), verb)(baskets("yz"))


def test_keeping_no_rule_comes_with_a_way_out():
    rules = rules_of([["a", "b"]] * 4 + [["c"], ["d"], ["e"], ["f"]])
    assert len(rules.significant(correction="none")) == 2
    assert "correction='none' keeps 2," in rules.significant().origin.notes[-1]
    assert "too little data: none could pass" in rules.significant(0.001).origin.notes[-1]
    assert rules.significant(0.05, "none", None).origin.notes[-1].endswith("2 of 2 rules.")


NOT_ABOVE = "No rule's sides meet more often than independent items would."
AVOIDING = (
    " In 2 rules the sides clearly avoid each other, by the same test in the other direction."
)
SLIGHT = (
    "In 2 rules the sides meet more often than independent items would, but by no more than chance "
    "could explain. More transactions may help, or fewer and broader items."
)


@pytest.mark.parametrize("correction", ["search", "holm", "none"])
@pytest.mark.parametrize(
    ("counts", "why"),
    [
        ({"a": 500, "b": 500, "ab": 5}, NOT_ABOVE + AVOIDING),
        ({"a": 26, "b": 26, "ab": 24, "c": 24}, NOT_ABOVE),
        ({"a": 24, "b": 24, "ab": 26, "c": 26}, SLIGHT),
        ({"a": 200, "b": 200, "ab": 5, "c": 20, "d": 20, "cd": 2}, SLIGHT + AVOIDING),
    ],
)
def test_keeping_no_rule_is_explained_by_what_the_counts_show(counts, why, correction):
    rules = rules_of([list(items) for items, times in counts.items() for _ in range(times)])
    assert rules.significant(correction=correction).origin.notes[-1].endswith(f" rules. {why}")
