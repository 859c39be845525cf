from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry import InputError, read
from tests.results.naive import arrows, baskets, itemsets_of, rules_of, small_baskets

DATA = baskets("2xabc ac b")


@given(small_baskets, st.data())
def test_filters_equal_brute_force(data, draw):
    rules = rules_of(data, max_consequent=2)
    some = st.sets(st.sampled_from(sorted(set().union(*data))), max_size=2)
    anywhere, left, right = (draw.draw(some) for _ in range(3))
    kept = rules.filter(
        contains=anywhere, antecedent_has=left, consequent_has=right, min_lift=1, max_length=4
    )
    assert list(kept) == [
        rule
        for rule in rules
        for items in [{*rule.antecedent, *rule.consequent}]
        if anywhere <= items and left <= set(rule.antecedent) and right <= set(rule.consequent)
        if rule.lift >= 1 and len(items) <= 4
    ]


def test_bounds_are_inclusive_and_exact():
    rules = rules_of(baskets("5xab 2xa"))
    assert arrows(rules.filter(min_confidence=5 / 7, max_confidence=5 / 7)) == ["a>b"]
    assert len(itemsets_of(baskets("7xab 93xc")).filter(min_support=0.07)) == 4


def test_a_mask_or_a_single_item_selects_rows():
    rules = rules_of(DATA)
    assert arrows(rules.filter(rules["count"] == 3, consequent_has=" c ")) == ["a>c"]
    assert arrows(rules.filter(rules.to_pandas()["count"] == 3)) == ["c>a", "a>c"]


def test_an_item_that_is_only_too_rare_gives_no_rows():
    rules = rules_of(DATA)
    rules = replace(rules, origin=replace(rules.origin, source=read([*DATA, ["rare"]])))
    assert not len(rules.filter(contains=["a", "rare"]))


def test_an_empty_result_says_what_would_pass():
    assert "The highest count is 3." in repr(rules_of(DATA).filter(min_count=4))


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"contains": "aa"}, "Did you mean 'a'"),
        ({"min_lfit": 1}, "Did you mean 'lift'"),
        ({"lift": 1}, "min_lift"),
        ({"min_lift": "high"}, "must be a number"),
        ({"min_lift": float("nan")}, "must be a number"),
        ({"mask": [True]}, "each of the 9 rows"),
        ({"mask": range(9)}, "boolean"),
    ],
)
def test_bad_conditions_are_refused(conditions, message):
    with pytest.raises(InputError, match=message):
        rules_of(DATA).filter(**conditions)


def test_itemsets_have_no_sides_to_filter():
    with pytest.raises(InputError, match="filter of itemsets"):
        itemsets_of(DATA).filter(consequent_has="a")
