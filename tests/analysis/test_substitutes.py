"""Pairs that avoid each other: against their definition, on noise and on planted data."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import poisson

import basketry as bk
from basketry.analysis.substitutes import substitutes
from basketry.data.catalogue import Catalogue
from tests.results.test_adjusting import (
    baskets_of,
    expected_count,
    mixed_sizes,
    pairs_in,
    read,
    shop,
)


def with_rivals(lines, seed):
    """Half of the orders get one of two items, and never both."""
    orders = lines.drop_duplicates("order").sample(frac=0.5, random_state=seed)
    return pd.concat([lines, orders.assign(item=np.resize(["cola", "fizz"], len(orders)))])


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_pairs_equal_their_definition(seed, weighed, by_month):
    lines = with_rivals(shop(seed, 350, 19, weighed), seed)
    baskets, items = baskets_of(lines), sorted(set(lines.item))
    found = substitutes(read(lines), given="month" if by_month else "size")
    listed = {frozenset([row.item, row.other]): row for row in found}
    assert frozenset(["cola", "fizz"]) in listed or not weighed
    critical = 0.05 / math.comb(len(items), 2)
    for pair in [("cola", "fizz"), *list(combinations(items, 2))[::9], *map(tuple, listed)]:
        count = sum(times for held, _, times in baskets if held.keys() >= set(pair))
        expected = min(expected_count(baskets, [a], [b], by_month) for a, b in (pair, pair[::-1]))
        chance = poisson.cdf(count, expected)
        if row := listed.get(frozenset(pair)):
            assert (row.count, row.expected_count) == (count, pytest.approx(expected))
            assert row.adjusted_p == pytest.approx(chance, rel=0.1) and row.adjusted_p <= critical
        else:
            assert chance > 0.9 * critical


@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_nothing_and_says_so(seed):
    assert "none meets so seldom" in substitutes(mixed_sizes(seed)).summary()


def errands():
    random, baskets = np.random.default_rng(0), []
    for _ in range(3000):
        is_party = random.random() < 0.5
        goods = [f"{'snack' if is_party else 'tool'}{at}" for at in range(12)]
        basket = list(random.choice(goods, random.integers(1, 10), replace=False))
        baskets.append([*basket, random.choice(["cola", "fizz"]) if is_party else "POSTAGE"])
    return bk.read(baskets)


def test_alike_goods_rank_above_other_errands_and_fees_are_left_out():
    first, *rest = found = substitutes(errands())
    assert {first.item, first.other} == {"cola", "fizz"} and first.count == 0
    assert len(rest) > 100 and max(row.likeness for row in rest) < 0 < first.likeness
    assert "POSTAGE" not in {item for row in rest for item in row[:2]}
    assert "'POSTAGE'" in found.summary()


def test_limits():
    data = errands()
    levels = {"aisle": {"cola": "drinks", "fizz": "drinks", "tool1": "tools"}}
    shelved = replace(data, catalogue=Catalogue(levels=levels))
    assert len(substitutes(shelved, within="aisle")) == 1
    assert len(substitutes(data, top=3)) == 3
    assert "No two items meet" in substitutes(data, min_count=2000).summary()
    for source, cause in (data, "categories"), (shelved, "no level 'isle'"):
        with pytest.raises(bk.InputError, match=cause):
            substitutes(source, within="isle")


def test_what_is_planted_in_the_synthetic_orders_is_found():
    orders, planted = bk.datasets.orders(), bk.datasets.planted
    pairs = [{row.item, row.other} for row in substitutes(orders)]
    assert all(set(pair) in pairs[:2] for pair in planted.SUBSTITUTES)
    assert set(planted.DIFFERENT_ERRANDS) in pairs[2:]
    rules = bk.mine_rules(orders, min_count=20, max_length=2)
    by_size, by_month = (pairs_in(rules.significant(given=given)) for given in ("size", "month"))
    assert set(planted.COMPLEMENTS) <= by_month
    assert planted.SEASONAL in by_size - by_month
    assert set(planted.BUNDLE) in [
        set(row.items) for row in bk.mine_utility_itemsets(orders, top=3)
    ]


def test_pairs_are_filtered_sorted_saved_and_loaded(tmp_path):
    found = substitutes(errands())
    found.save(tmp_path / "pairs.parquet")
    loaded = bk.Substitutes.load(tmp_path / "pairs.parquet")
    assert list(loaded) == list(found) and loaded.summary() == found.summary()
    assert list(loaded.filter(min_likeness=0)) == list(found.head(1))
    assert list(loaded.filter(contains="cola")) == [row for row in found if "cola" in row[:2]]
    assert list(loaded.sort("adjusted_p")["adjusted_p"]) == sorted(found["adjusted_p"])
    assert "The highest count is 0" in loaded.filter(min_count=1).summary()
    loaded.head(0).save(tmp_path / "none.parquet")
    assert len(bk.Substitutes.load(tmp_path / "none.parquet").filter(min_count=0)) == 0
    with pytest.raises(bk.InputError, match="holds pairs"):
        bk.Rules.load(tmp_path / "pairs.parquet")
