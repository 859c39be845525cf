import pytest

import basketry as bk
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
