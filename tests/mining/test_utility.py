import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from basketry.mining.utility import amounts, query, search
from tests.mining.utility_oracle import brute_force, read_orders, rows_of

EVERY_SET = {"redundant": True, "min_length": 1, "min_count": 1}
CENTS = st.sampled_from([0, 10, 10, 20, 255, 9999])
ORDERS = st.lists(
    st.tuples(st.dictionaries(st.integers(0, 7), CENTS, min_size=1), st.integers(1, 3)),
    min_size=1,
    max_size=14,
)


@given(ORDERS, st.integers(1, 4), st.none() | st.integers(1, 5), st.data())
def test_a_threshold_equals_brute_force(orders, min_count, max_length, draws):
    everything = brute_force(orders, min_count, max_length or 8)
    floor = draws.draw(st.sampled_from([1e6, *(value for _, value in everything.values())]))
    found = bk.mine_utility_itemsets(
        read_orders(orders), min_utility=floor, min_count=min_count, max_length=max_length
    )
    expected = {items: row for items, row in everything.items() if row[1] >= floor}
    assert (rows_of(found), len(found)) == (expected, len(expected))


@given(ORDERS, st.integers(1, 3), st.sampled_from([None, 2, 3, 8]), st.integers(1, 40))
def test_the_top_equals_brute_force_on_any_threads(monkeypatch, orders, min_count, longest, top):
    everything = brute_force(orders, min_count, longest or 4)
    asked = EVERY_SET | {"top": top, "min_count": min_count, "max_length": longest}
    found = rows_of(bk.mine_utility_itemsets(read_orders(orders), threads=1, **asked))
    assert found.items() <= everything.items()
    best = sorted((value for _, value in everything.values()), reverse=True)[:top]
    assert [value for _, value in found.values()] == best
    with monkeypatch.context() as patch:
        patch.setattr(query, "_WORK", 1)
        for module in (amounts, search):
            patch.setattr(module, "ROWS_AT_A_TIME", 3)
        again = rows_of(bk.mine_utility_itemsets(read_orders(orders), threads=3, **asked))
    assert list(again.items()) == list(found.items())


def test_many_orders_equal_brute_force():
    random = np.random.default_rng(0)
    orders = [
        (dict(random.integers([0, 1], [12, 500], (size, 2)).tolist()), 1 + size % 3)
        for size in random.integers(1, 9, 400).tolist()
    ]
    found = bk.mine_utility_itemsets(read_orders(orders), min_utility=150, max_length=3)
    everything = brute_force(orders, 1, 3)
    assert rows_of(found) == {items: row for items, row in everything.items() if row[1] >= 150}


def test_item_weights_replace_the_price_and_keep_the_quantity():
    lines = {"o": [1, 1, 2, 1], "i": list("abaa"), "q": [2, 1, 1, 1], "p": [9, 9, 9, 9]}
    data = bk.read(lines, transaction="o", item="i", quantity="q", price="p")
    found = bk.mine_utility_itemsets(
        data, item_weights={"a": 0.1, " b": 5, "unsold": 1}, **EVERY_SET
    )
    assert rows_of(found) == {("a", "b"): (1, 5.3), ("b",): (1, 5), ("a",): (2, 0.4)}


def test_billions_of_ties_are_not_listed():
    found = bk.mine_utility_itemsets(
        [range(600)], item_weights=dict.fromkeys(range(600), 1), top=50, **EVERY_SET
    )
    assert found["utility"].tolist() == [4] * 50
    assert "min_count=2" in found.summary()


def test_too_many_sets_are_refused_with_a_threshold_that_fits():
    values = dict(enumerate(np.random.default_rng(0).integers(1, 1000, 60).tolist()))
    for limit in (None, "1MB"):
        with pytest.raises(bk.TooManyResults, match="min_utility=") as refusal:
            bk.mine_utility_itemsets(
                [values.keys()], item_weights=values, min_utility=1, max_memory=limit
            )
    floor = float(str(refusal.value).partition("min_utility=")[2].split()[0])
    asked = {"item_weights": values, "min_utility": floor, "max_memory": "1MB"}
    assert len(bk.mine_utility_itemsets([values.keys()], **asked)) > 0


def test_an_empty_result_says_what_would_give_something():
    found = bk.mine_utility_itemsets([["a", "b"]], item_weights={"a": 1, "b": 2}, min_utility=9)
    assert found.to_arrow().column_names == ["items", "count", "support", "utility"]
    assert "min_utility=3.0" in found.summary()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "quantity"),
        ({"item_weights": {"a": 1}}, "no value for 1 of the items, such as 'b'"),
        ({"item_weights": {"a": 1, "b": -1}}, "negative"),
        ({"item_weights": {1: 1}}, "integers"),
        ({"item_weights": [1, 2]}, "maps each item"),
        ({"item_weights": {"a": 1, "b": 1}, "min_utility": float("nan")}, "min_utility"),
        ({"item_weights": {"a": 1, "b": 1}, "top": 0}, "top"),
        ({"min_length": 3, "max_length": 2}, "leaves nothing"),
        ({"include": ["a", "b"], "max_length": 1}, "include names 2 items"),
        ({"include": "a", "exclude": "a"}, "in both"),
        ({"include": "c"}, "'c'"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(bk.InputError, match=words):
        bk.mine_utility_itemsets([["a", "b"]], **options)


def test_an_outsize_order_behind_the_best_sets_gets_a_note():
    rows = [range(40), range(40), *[[0]] * 10]
    found = bk.mine_utility_itemsets(
        rows, item_weights=dict.fromkeys(range(40), 1), top=30, **EVERY_SET
    )
    assert found.origin.notes[-1] == (
        "One transaction of 40 items supplies 48.0% of the value of the best 30 sets. "
        "Reading with max_basket_size=39 leaves it out."
    )


def test_a_long_order_that_holds_every_set_but_supplies_little_is_not_blamed():
    rows = [range(200), *[range(6)] * 99]
    found = bk.mine_utility_itemsets(
        rows, item_weights=dict.fromkeys(range(200), 1), top=30, **EVERY_SET
    )
    assert "One transaction" not in found.summary()


def test_the_share_of_a_dear_order_counts_only_the_sets_that_it_holds():
    dear = dict.fromkeys(range(5), 9000)
    found = bk.mine_utility_itemsets(
        read_orders([(dict.fromkeys(range(6), 100), 99), (dear, 1)]), top=60, **EVERY_SET
    )
    supplied = sum(90 * len(row.items) for row in found if 5 not in row.items)
    assert found.origin.notes[-1] == (
        f"One transaction of 5 items supplies {supplied / found['utility'].sum():.1%} "
        "of the value of the best 56 sets."
    )
