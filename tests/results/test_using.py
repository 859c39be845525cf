import pickle
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry import InputError, TooManyResults, mine_rules, read
from basketry.measures import lookup
from tests.results.naive import baskets, itemsets_of, rules_of, small_baskets

# Baskets are searched 64 at a time.
other_baskets = st.builds(
    list.__mul__,
    st.lists(st.sets(st.sampled_from("abcdefyz")), min_size=1, max_size=6),
    st.sampled_from([1, 1, 32]),
)


def naive_recommendations(rules, data, k, by):
    sign = -1 if lookup(by).higher_is_better else 1
    offers = sorted(
        (sign * getattr(rule, by), -rule.count, len(rule.antecedent), item, at, rule.antecedent)
        for at, rule in enumerate(rules.with_measures(by))
        for item in rule.consequent
    )
    for position, basket in enumerate(data):
        best = {}
        for score, _, _, item, _, because in offers:
            if set(because) <= set(basket) and item not in basket:
                best.setdefault(item, (sign * score, because))
        for rank, (item, reason) in enumerate(list(best.items())[:k], 1):
            yield position, rank, item, *reason


@given(
    small_baskets,
    other_baskets,
    st.sampled_from([1, 2, 3, 10**12]),
    st.sampled_from(["confidence", "lift", "fisher_p"]),
    st.sampled_from([1, 2]),
)
def test_recommendations_equal_brute_force(data, others, k, by, min_length):
    rules = rules_of(data, max_consequent=2, min_length=min_length, min_confidence=0.3)
    assert list(rules.recommend(others, k, by, fill=False)) == list(
        naive_recommendations(rules, others, k, by)
    )


def test_many_items_and_baskets_on_several_threads():
    random = np.random.default_rng(0)
    data = [random.choice(40, 3).tolist() for _ in range(300)]
    rules, others = rules_of(data), [random.choice(45, 2).tolist() for _ in range(50)]
    expected = [row[1:] for row in naive_recommendations(rules, others, 3, "confidence")]
    assert [
        row[1:] for row in rules.recommend(others * 100, 3, fill=False, threads=3)
    ] == expected * 100


def test_results_name_baskets_by_their_keys():
    data = replace(read(baskets("a z ab")), keys=pa.array(["x1", "x2", "x3"]))
    rules = rules_of(baskets("ab")).filter(antecedent_has="a")
    found = rules.recommend(data, fill=False)
    assert found.to_pandas().to_dict("records") == [
        {"basket": "x1", "rank": 1, "item": "b", "score": 1, "because": ["a"]}
    ]
    assert "2 of 3 baskets" in found.summary() and "items: 'z'." in found.summary()
    assert list(rules.matches(data)) == [(0, "x1", False), (0, "x3", True)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((["a", "b"],), "basket"), (([["a"]], 0), "whole number"), (([["a"]], 1, "lfit"), "'lift'")],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        rules_of(baskets("ab")).recommend(*arguments)


@given(small_baskets, other_baskets)
def test_matches_equal_brute_force(data, others):
    others = [*others, data[0]]
    rules, itemsets = rules_of(data, max_consequent=2, min_length=1), itemsets_of(data)
    assert list(rules.matches(others)) == [
        (row, at, set(rule.consequent) <= basket)
        for row, rule in enumerate(rules)
        for at, basket in enumerate(others)
        if set(rule.antecedent) <= basket
    ]
    assert list(itemsets.matches(others)) == [
        (row, at)
        for row, itemset in enumerate(itemsets)
        for at, basket in enumerate(others)
        if set(itemset.items) <= basket
    ]


def test_too_many_matches_are_refused():
    with pytest.raises(TooManyResults, match="3,000 matches"):
        itemsets_of(baskets("ab")).matches(baskets("1000xab"), max_memory="1kB")


def test_the_hit_rate_compares_rules_with_popular_items():
    rules = rules_of(baskets("3xab 2xcd 9xp"))
    assert list(rules.hit_rate(baskets("4xab 4xcd 2xyz a"), k=1, fill=False)) == [
        ("rules", 10, 8, 8, 0.8),
        ("popular", 10, 10, 0, 0),
    ]
    assert [row.hits for row in rules.hit_rate(baskets("4xab 4xcd"), k=2, fill=False)] == [8, 4]
    assert [row.hits for row in rules.head(0).hit_rate(baskets("4xab"), k=2, fill=False)] == [0, 4]
    with pytest.raises(InputError, match="two or more items"):
        rules.hit_rate(baskets("a b"))
    with pytest.raises(InputError, match="seed"):
        rules.hit_rate(baskets("4xab"), seed=-1)


def test_a_pickled_recommender_holds_no_transaction():
    data = replace(read(baskets("ab ab c")), keys=pa.array(["x", "y", "secret"]), notes=("Hm.",))
    rules = mine_rules(data)
    offers = list(rules.recommend([["a"]]))
    assert b"secret" not in (pickled := pickle.dumps(rules))
    assert pickle.loads(pickled).summary() == rules.summary()
    assert list(pickle.loads(pickled).recommend([["a"]])) == offers
    assert rules.origin.source is not None


@pytest.mark.parametrize("typed", ["Whole Milk", "whole mlik", "hwole milk", "milk"])
def test_one_note_names_an_unknown_item_and_its_near_spelling(typed):
    rules = mine_rules([["whole milk", f"{a}{b}"] for a in "awz" for b in "abcdefgkz"], min_count=1)
    assert rules.recommend([[typed, "ab"]]).notes_on_all() == [
        f"The rules do not know 1 of the items: {typed!r}. "
        f"For {typed!r}, did you mean 'whole milk'?",
    ]
