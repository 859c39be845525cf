from collections import defaultdict

import pytest

import basketry as bk
from basketry.datasets import planted
from tests.reading.naive import baskets


@pytest.mark.parametrize("make", [bk.datasets.shop, bk.datasets.quest])
def test_the_seed_decides(make):
    assert baskets(make(200)) == baskets(make(200)) != baskets(make(200, seed=1))
    assert len(make(1)) == 1
    with pytest.raises(bk.InputError, match="whole number"):
        make(0)


def test_the_shop_has_planted_associations():
    rows = baskets(bk.datasets.shop())
    with_gin = [row for row in rows if "gin" in row]
    assert sum("tonic water" in row for row in with_gin) > 0.5 * len(with_gin)
    assert sum("tonic water" in row for row in rows) < 0.1 * len(rows)


@pytest.mark.parametrize("mean_length", [5, 20])
def test_quest_has_about_the_length_asked_for(mean_length):
    data = bk.datasets.quest(5000, 1000, mean_length)
    assert len(data.rows.items) / len(data) == pytest.approx(mean_length, rel=0.15)


@pytest.fixture(scope="module")
def orders():
    return bk.datasets.orders()


def lifts(data, first, second):
    """The plain lift, and that among baskets with as many items beside the first."""
    rows, strata = baskets(data), defaultdict(list)
    for row in rows:
        strata[len(row - {first})].append(row)

    def expected(rows):
        return sum(first in row for row in rows) * sum(second in row for row in rows) / len(rows)

    count = sum(row >= {first, second} for row in rows)
    return count / expected(rows), count / sum(map(expected, strata.values()))


def test_orders_are_seeded_and_carry_everything(orders):
    lines = bk.datasets.order_lines
    assert lines(200) == lines(200) != lines(200, seed=1)
    assert min(lines(2000)["units"].to_pylist()) < 0
    assert len(bk.datasets.orders(1)) == 1
    assert orders.attributes.column_names == ["customer", "time", "store"]
    assert set(orders.amounts) == {"quantity", "revenue"}
    category = orders.catalogue.levels["category"]
    assert orders.item_counts().keys() - category.keys() == {planted.FEE}
    assert all(category[one] != category[other] for one, other in planted.COMPLEMENTS)
    assert all(category[one] == category[other] for one, other in planted.SUBSTITUTES)


def test_only_planted_pairs_survive_allowing_for_size(orders):
    plain, adjusted = lifts(orders, "cheese", "coffee")
    assert plain > 1.4 and adjusted == pytest.approx(1, abs=0.1)
    for pair in (*planted.COMPLEMENTS, planted.SEASONAL, planted.BUNDLE[:2]):
        assert lifts(orders, *pair)[1] > 3
    for pair in (*planted.SUBSTITUTES, planted.DIFFERENT_ERRANDS):
        assert lifts(orders, *pair)[1] < 0.25
    assert lifts(orders.where(month=planted.SEASON), *planted.SEASONAL)[1] < 1.15


def test_orders_change_at_midyear_and_in_one_store(orders):
    early, late = orders.where(until=planted.MIDYEAR), orders.where(since=planted.MIDYEAR)
    assert lifts(early, *planted.NEW_RULE)[1] < 1.3 < 3 < lifts(late, *planted.NEW_RULE)[1]
    before, after = early.item_counts(), late.item_counts()
    assert after[planted.MORE_POPULAR] > 2 * before[planted.MORE_POPULAR]
    assert after.keys() - before.keys() == {planted.LAUNCHED}
    for store, part in orders.groups("store").items():
        assert (lifts(part, *planted.STORE_RULE)[1] > 1.5) == (store == planted.STORE)


def test_one_product_follows_another(orders):
    times = defaultdict(list)
    for row, facts in zip(baskets(orders), orders.attributes.to_pylist(), strict=True):
        for item in row.intersection(planted.NEXT) if facts["customer"] else ():
            times[item].append((facts["customer"], facts["time"]))
    gaps = [
        (later - time).days
        for who, time in times[planted.NEXT[0]]
        for other, later in times[planted.NEXT[1]]
        if who == other
    ]
    after, before = (sum(0 <= sign * gap < planted.NEXT_DAYS for gap in gaps) for sign in (1, -1))
    assert after > 3 * before
