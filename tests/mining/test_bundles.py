"""Sets that are worth more than their subsets, and the limits on them."""

import ast
import random
import re
from itertools import combinations

import pytest

import basketry as bk
from basketry.mining.utility import amounts, query, redundancy, search
from tests.mining.utility_oracle import brute_force, read_orders, rows_of


def naive_bundles(
    orders, min_utility, redundant, min_count, min_length, max_length, include, exclude
):
    everything = brute_force(orders, 1, max_length)

    def beats_subsets(items):
        subsets = (one for size in range(1, len(items)) for one in combinations(items, size))
        return all(everything[one][1] < everything[items][1] for one in subsets)

    return {
        items: (count, utility)
        for items, (count, utility) in everything.items()
        if count >= min_count and utility >= (min_utility or 0) and len(items) >= min_length
        if set(include) <= set(items) and not set(exclude) & set(items)
        if redundant or beats_subsets(items)
    }


def some_case(seed):
    """Orders that vary a few themes, so that long sets have a chance, and options for them."""
    draw = random.Random(seed)
    prices = draw.choice([[100], [0, 100, 100, 200], range(1, 500), [10, 20, 30, 2000]])
    themes = [draw.sample(range(9), draw.randint(1, 8)) for _ in range(draw.randint(1, 5))]
    chance, orders = draw.choice([0.6, 0.9, 0.97]), []
    for theme in draw.choices(themes, k=draw.randint(1, 30)):
        items = [item for item in theme if draw.random() < chance] or theme
        orders.append(({item: draw.choice(prices) for item in items}, draw.choice([1, 1, 3])))
    items = sorted({item for order, _ in orders for item in order})
    draw.shuffle(items)
    included = draw.choice([0, 0, 0, 1, 2, 3])
    return orders, {
        "min_utility": draw.choice([None, None, 0, 12, 40]),
        "redundant": draw.random() < 0.2,
        "min_count": draw.choice([1, 2, 5]),
        "min_length": draw.choice([1, 2, 2, 3]),
        "max_length": draw.choice([3, 4, 8]),
        "include": items[:included],
        "exclude": items[included:][: draw.choice([0, 0, 1])],
    }


def hint_of(result):
    words = result.origin.notes[-1].rpartition(": ")[2]
    return {name: ast.literal_eval(value) for name, value in re.findall(r"(\w+)=([\w.]+)", words)}


@pytest.mark.parametrize("seed", range(400))
def test_bundles_equal_brute_force(seed, monkeypatch):
    orders, options = some_case(seed)
    data, expected = read_orders(orders), naive_bundles(orders, **options)
    whole = bk.mine_utility_itemsets(data, threads=1, **options)
    assert (rows_of(whole), len(whole)) == (expected, len(expected))
    assert whole["utility"].tolist() == sorted(whole["utility"], reverse=True)
    if not expected:
        hint = hint_of(whole)
        left = [set(order) - set(options["exclude"]) for order, _ in orders]
        assert bool(hint) == any(items and set(options["include"]) <= items for items in left)
        assert not hint or len(bk.mine_utility_itemsets(data, **options | hint))
    for module in (query, redundancy):
        monkeypatch.setattr(module, "_WORK", 1)
    for module in (amounts, search):
        monkeypatch.setattr(module, "ROWS_AT_A_TIME", 3)
    for top in (1, 3, 12):
        best = bk.mine_utility_itemsets(data, top=top, threads=3, **options)
        assert list(best) == list(whole)[:top]


def test_planted_bundles_lead_and_a_fee_joins_none():
    draw = random.Random(0)
    orders = [dict.fromkeys(draw.sample(range(10, 60), 4), 100) for _ in range(2000)]
    for order in orders[:100]:
        order.update({1: 900, 2: 800, 3: 700})
    for order in orders[100:160]:
        order.update({4: 1000, 5: 1000})
    for order in orders[::2]:
        order[0] = 3000
    orders += [{6: 100_000, 7: 100_000}] * 4
    data = read_orders([(order, 1) for order in orders])
    found = [row.items for row in bk.mine_utility_itemsets(data)]
    assert found == [[1, 2, 3], [1, 2], [1, 3], [2, 3], [4, 5]]
    assert next(iter(bk.mine_utility_itemsets(data, min_count=4))).items == [6, 7]
    plain = bk.mine_utility_itemsets(data, redundant=True, top=50)
    assert sum(0 in row.items for row in plain) > 40


def test_a_subset_off_the_path_counts_even_without_the_included_item():
    orders = [({0: 1, 1: 10, 2: 10}, 5), ({1: 10, 2: 10}, 1)]
    found = bk.mine_utility_itemsets(read_orders(orders), include=0, min_length=3)
    assert (len(found), hint_of(found)) == (0, {"redundant": True})


def test_a_long_bundle_is_checked_without_listing_its_subsets():
    values = dict.fromkeys(range(60), 1)
    found = bk.mine_utility_itemsets(
        [range(60)] * 5, item_weights=values, min_utility=300, redundant=False
    )
    assert rows_of(found) == {tuple(range(60)): (5, 300)}


def test_the_summary_says_what_the_defaults_decided():
    data = read_orders([({0: 1, 1: 1}, 5)])
    assert bk.mine_utility_itemsets(data).origin.notes[-1] == (
        "Looked for the most valuable sets of 2 to 4 items in 5 transactions or more, each worth "
        "more than any of its subsets. Change that with min_length, max_length, min_count or "
        "redundant=True."
    )
    assert "Looked for" not in bk.mine_utility_itemsets(data, min_utility=0).summary()


def test_a_default_length_gives_way():
    data = read_orders([(dict.fromkeys(range(6), 1), 5)])
    for options, length in [
        ({"max_length": 1}, 1),
        ({"min_length": 5}, 5),
        ({"include": range(6)}, 6),
    ]:
        assert set(bk.mine_utility_itemsets(data, **options)["length"]) == {length}


@pytest.mark.parametrize(
    ("orders", "fact", "hint"),
    [
        ([({0: 1, 1: 1}, 3), ({2: 9, 3: 9}, 1)], "occurs in 5 transactions", {"min_count": 3}),
        ([({0: 1}, 9), ({1: 1}, 9)], "has 2 items or more", {"min_length": 1}),
        ([({0: 9}, 9), ({0: 9, 1: 1}, 5)], "is worth more than each", {"redundant": True}),
        ([({0: 1}, 2)], "2 items or more and occurs in 5", {"min_length": 1, "min_count": 2}),
    ],
)
def test_an_empty_result_says_why_and_what_would_give_one(orders, fact, hint):
    found = bk.mine_utility_itemsets(read_orders(orders))
    assert fact in found.origin.notes[-1]
    assert (len(found), hint_of(found)) == (0, hint)


def test_an_excluded_item_needs_no_value():
    found = bk.mine_utility_itemsets([[0, 1, 2]] * 5, item_weights={0: 1, 1: 2}, exclude=2)
    assert rows_of(found) == {(0, 1): (5, 15)}


def test_variations_on_an_item_get_a_note_unless_it_was_asked_for():
    data = read_orders([({0: 900} | dict.fromkeys(range(1, 12), 100), 50)])
    assert bk.mine_utility_itemsets(data, max_length=2, exclude=11).origin.notes[-1] == (
        "10 of the best 10 sets hold 0. They count many of the same sales, so their utilities "
        "do not add up. exclude=[11, 0] shows other sets."
    )
    assert "hold 0" not in bk.mine_utility_itemsets(data, include=0).summary()
