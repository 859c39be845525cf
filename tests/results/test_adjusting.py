"""Rules among baskets of like size, and what they are worth, against their definitions."""

import pickle
from collections import defaultdict
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import basketry as bk

seeds = st.integers(0, 10**6)


def shop(seed, orders=150, items=22, weighed=False):
    """Lines with no link between items, in baskets of very unequal size."""
    random, rows = np.random.default_rng(seed), []
    for order in range(orders):
        size = min(int(random.geometric(0.2)), items)
        day, times = f"2025-0{random.integers(1, 4)}-15", random.integers(1, 4) if weighed else 1
        for item in random.choice(items, size, replace=False):
            rows.append((order, f"i{item}", int(random.integers(1, 99)), day, times))
    return pd.DataFrame(rows, columns=["order", "item", "price", "day", "times"])


OPTIONS = {"transaction": "order", "item": "item", "price": "price", "time": "day"}


def read(lines):
    return bk.read(lines, **OPTIONS, weight="times")


def baskets_of(lines):
    return [
        (dict(zip(rows.item, rows.price, strict=True)), rows.day.iloc[0], rows.times.iloc[0])
        for _, rows in lines.groupby("order")
    ]


def expected_count(baskets, left, right, by_month=False):
    strata = defaultdict(lambda: np.zeros(3))
    for items, day, times in baskets:
        holds = [1, items.keys() >= set(left), items.keys() >= set(right)]
        strata[len(items.keys() - left), day * by_month] += times * np.array(holds)
    return sum(a * b / n for n, a, b in strata.values())


def some_rules(data, seed):
    rules = bk.mine_rules(data, min_count=3, min_length=1, max_length=5, max_consequent=2)
    return rules.take(np.random.default_rng(seed).permutation(len(rules))[:40])


@settings(max_examples=15)
@given(seeds, st.booleans(), st.booleans(), st.sampled_from([400, 1 << 25]))
def test_expected_counts_and_values_equal_their_definitions(seed, weighed, by_month, room):
    lines = shop(seed, weighed=weighed)
    baskets, attribute = baskets_of(lines), "month" if by_month else "size"
    with patch("basketry.judging.bitmaps._MOST_WORDS", room):
        rules = some_rules(read(lines), seed).adjust(given=attribute).with_value(given=attribute)
    for rule in rules:
        expected = expected_count(baskets, rule.antecedent, rule.consequent, by_month)
        revenue = sum(
            times * sum(items[item] for item in rule.consequent)
            for items, _, times in baskets
            if items.keys() >= {*rule.antecedent, *rule.consequent}
        )
        audience = rule.antecedent_count - rule.count
        assert rule.expected_count == pytest.approx(expected)
        assert rule.adjusted_lift == pytest.approx(rule.count / expected)
        assert (rule.revenue, rule.audience) == (revenue, audience)
        assert rule.extra_revenue == pytest.approx(revenue * (1 - expected / rule.count), abs=1e-6)
        assert rule.opportunity == pytest.approx(audience * rule.confidence * revenue / rule.count)


def test_a_scan_gives_the_same(tmp_path):
    (lines := shop(1, 3000)).to_csv(tmp_path / "lines.csv", index=False)
    on_disk = bk.scan(tmp_path / "lines.csv", **OPTIONS, max_memory="400kB")
    assert len(list(on_disk.chunks())) > 1
    found, whole = (
        bk.mine_rules(data, top=50).adjust(given="month").with_value().to_pandas()
        for data in (on_disk, read(lines))
    )
    pd.testing.assert_frame_equal(found, whole)


def mixed_sizes(seed):
    random = np.random.default_rng(seed)
    return [random.choice(200, size, replace=False) for size in [3] * 4900 + [100] * 100]


@pytest.mark.parametrize("seed", range(3))
def test_basket_size_alone_is_no_finding(seed):
    rules = bk.mine_rules(mixed_sizes(seed), min_count=4, max_length=2)
    assert len(rules.significant(given=None)) > 1000
    assert len(none := rules.significant()) == 0
    assert "Allowing for basket size kept 0 of" in none.summary()


def planted():
    rows = [row[: 1 + at % 5] if len(row) == 3 else row for at, row in enumerate(mixed_sizes(0))]
    return bk.read([row if at % 50 else [*row, 500, 501] for at, row in enumerate(rows)])


def pairs_in(rules):
    return {(*rule.antecedent, *rule.consequent) for rule in rules}


def test_a_true_link_survives_saving_sorting_and_saving_again(tmp_path):
    rules = bk.mine_rules(planted(), min_count=30, max_length=2)
    assert pairs_in(rules.significant()) == {(500, 501), (501, 500)}
    rules.save(tmp_path / "rules.parquet")
    loaded = bk.Rules.load(tmp_path / "rules.parquet")
    assert loaded.to_arrow().column_names == rules.to_arrow().column_names
    loaded.sort("lift").head(99).save(tmp_path / "best.parquet")
    best = bk.Rules.load(tmp_path / "best.parquet")
    assert pairs_in(best.significant()) == {(500, 501), (501, 500)}
    assert list(best.adjust()) == list(rules.sort("lift").head(99).adjust())


def test_without_data_size_is_said_to_be_unchecked():
    data = planted()
    rules = pickle.loads(pickle.dumps(bk.mine_rules(data, min_count=30, max_length=2)))
    assert "Basket size was not checked" in rules.significant().summary()
    assert len(rules.significant(data=data)) == 2
    for step in (rules.adjust, rules.with_value, lambda: rules.significant(given="month")):
        with pytest.raises(bk.InputError, match="data="):
            step()
    with pytest.raises(bk.InputError, match="counts in it differ"):
        rules.adjust(data.split(0.5)[0])


def test_a_shared_season_falls_to_the_month():
    lines, random = shop(2, 4000), np.random.default_rng(0)
    in_march = lines[lines.day == "2025-03-15"].drop_duplicates("order")
    extra = [in_march[random.random(len(in_march)) < 0.5].assign(item=it) for it in ("egg", "bun")]
    rules = bk.mine_rules(read(pd.concat([lines, *extra])), min_count=50, max_length=2)
    assert ("egg", "bun") in pairs_in(rules.significant())
    assert len(rules.significant(given="month")) == 0


def test_in_a_table_size_is_left_out():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 5, (500, 6)), columns=list("abcdef"))
    rules = bk.mine_rules(bk.read(table.assign(g=table.a), layout="table")).significant()
    assert ("a=1", "g=1") in pairs_in(rules)
    assert "Basket size was not allowed for" in rules.summary()
    assert rules.adjust()["adjusted_lift"] == pytest.approx(rules["lift"])


def test_bad_input_is_named():
    rules = bk.mine_rules(planted())
    for step, cause in (
        (lambda: rules.adjust(given="stor"), "no attribute 'stor'"),
        (lambda: rules.significant(given="month"), "read with time"),
        (lambda: rules.adjust(given=3), "names attributes"),
        (rules.with_value, "price"),
    ):
        with pytest.raises(bk.InputError, match=cause):
            step()


def test_fees_do_not_fill_the_screen_of_values():
    lines = shop(3, 300)
    postage = lines[lines.item == "i1"].assign(item="POSTAGE", price=1000)
    rules = bk.mine_rules(read(pd.concat([lines, postage]))).with_value().sort("extra_revenue")
    assert next(iter(rules)).consequent == ["POSTAGE"]
    assert "POSTAGE" not in repr(rules).removeprefix(rules.summary())
    assert "with a fee not shown" in repr(rules)
