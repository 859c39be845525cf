from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry import InputError, Itemsets, Rules, TooManyResults, read
from basketry.common.limits import NEVER
from basketry.judging import deriving
from basketry.results import Origin
from tests.results.naive import (
    all_rules,
    arrows,
    as_rows,
    baskets,
    itemsets_of,
    listed,
    small_baskets,
)


@given(small_baskets, st.data())
def test_rules_over_any_choice_of_itemsets_equal_brute_force(data, draw):
    itemsets = itemsets_of(data, draw.draw(st.integers(1, 2)))
    if draw.draw(st.booleans()):
        itemsets = itemsets.filter(np.random.default_rng(len(data)).random(len(itemsets)) < 0.5)
    items = st.none() | st.sets(st.sampled_from(sorted(set().union(*data))))
    left, right = draw.draw(items), draw.draw(items)
    lift, length = draw.draw(st.sampled_from([None, 1, 1.5])), draw.draw(st.integers(1, 3))
    limits = {
        "min_confidence": draw.draw(st.sampled_from([0, 1 / 3, 2 / 3, 1])),
        "max_consequent": draw.draw(st.sampled_from([1, 2, None])),
        "min_length": length,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(deriving, "_ITEMS_PER_BATCH", draw.draw(st.sampled_from([20, 1000])))
        rules = itemsets.rules(min_lift=lift, antecedent=left, consequent=right, **limits)
    sets = [row.items for row in itemsets]
    assert sorted(listed(rules)) == sorted(
        (a, c, both, a_count, c_count)
        for a, c, both, a_count, c_count in all_rules(data, **limits)
        if sorted(a + c) in sets and len(a + c) >= length
        if (left is None or set(a) <= left) and (right is None or set(c) <= right)
        if both * len(data) >= (lift or 0) * a_count * c_count
    )


@given(small_baskets)
def test_a_threshold_on_the_antecedent_does_not_stop_growth(data):
    itemsets = itemsets_of(data)
    every = np.ones(len(itemsets.origin.names), bool)
    limits = deriving.RuleLimits(every, every, {"antecedent_count": 3}, max_consequent=NEVER)
    batches = map(Rules.of, deriving.derive_rules(itemsets, limits))
    expected = [rule for rule in all_rules(data, max_consequent=None) if rule[3] >= 3]
    assert sorted(listed(Rules.concat(list(batches)))) == sorted(expected)


def test_thresholds_are_inclusive():
    assert sorted(arrows(itemsets_of(baskets("5xab 2xa")).rules(5 / 7))) == ["a>b", "b>a"]
    assert sorted(arrows(itemsets_of(baskets("4xab a z")).rules(0.8))) == ["a>b", "b>a"]


def test_consequents_have_one_item_unless_asked():
    itemsets = itemsets_of(baskets("2xabc"))
    assert (len(itemsets.rules(1)), len(itemsets.rules(1, max_consequent=None))) == (9, 12)


def test_subsets_that_are_not_in_the_result_are_counted_or_refused():
    data = baskets("2xabc ab")
    maximal = itemsets_of(data, 2).filter(min_length=3)
    assert listed(maximal.rules(consequent="c")) == [(("a", "b"), ("c",), 2, 3, 2)]
    loaded = replace(maximal, origin=replace(maximal.origin, source=None))
    assert list(loaded.rules(data=data)) == list(maximal.rules())
    with pytest.raises(InputError, match="not at hand"):
        loaded.rules()
    with pytest.raises(InputError, match="not mined from this data"):
        loaded.rules(data=baskets("3xabc"))


def test_a_billion_rules_are_refused_early():
    source = read([list(range(30))] * 2)
    origin = Origin(source.names.sort(), 2, 30, source=source)
    closed = Itemsets(origin, as_rows([range(30)]), np.array([2]))
    assert len(closed.rules()) == 30
    assert len(closed.rules(max_consequent=None, antecedent=[0, 1, 2])) == 7
    with pytest.raises(TooManyResults, match="max_consequent=1"):
        closed.rules(max_consequent=None, max_memory="1GB")


def test_an_empty_result_says_why():
    assert "best confidence is 0.5" in repr(itemsets_of(baskets("ab a b")).rules(0.9))
    assert "long enough" in repr(itemsets_of(baskets("a b")).rules())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_confidence": 80}, "write min_confidence=0.8"),
        ({"max_consequent": 0}, "whole number"),
        ({"consequent": ["aa"]}, "Did you mean 'a'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        itemsets_of(baskets("ab")).rules(**options)
