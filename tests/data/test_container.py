import pytest

import basketry as bk
from basketry.data.vocabulary import codes_of, recode
from tests.reading.naive import baskets, sets


def test_item_counts_come_most_frequent_first():
    data = bk.read(sets("cb b a -"))
    assert list(data.item_counts().items()) == [("b", 2), ("a", 1), ("c", 1)]
    assert repr(data) == "<Transactions: 4 baskets of 3 items>"


def test_split_is_a_seeded_partition_that_keeps_ids():
    data = bk.datasets.shop(100)
    first, second = data.split(0.8, seed=1)
    assert (len(first), len(second)) == (80, 20)
    found = dict(zip(first.ids + second.ids, baskets(first) + baskets(second), strict=True))
    assert found == dict(enumerate(baskets(data)))
    assert first.ids == data.split(0.8, seed=1)[0].ids != data.split(0.8, seed=2)[0].ids
    with pytest.raises(bk.InputError, match="between 0 and 1"):
        data.split(80)


def test_split_divides_weights():
    first, second = bk.read(sets("ab c"), weight=[1000, 1]).split(0.8)
    assert first.total + second.total == 1001
    assert 750 < first.item_counts()["a"] < 850


def test_map_items_merges_drops_and_keeps():
    lines = {"order": [1, 1, 1, 1], "item": list("abcd"), "units": [1, 2, 4, 8]}
    data = bk.read(lines, transaction="order", item="item", quantity="units")
    mapped = data.map_items({"a": "x", "c": " x", "b": None})
    assert mapped.to_arrow().to_pylist() == [["x", "d"]]
    assert (mapped.amounts["quantity"].tolist(), mapped.ids) == ([5, 8], [1])


def test_map_items_from_codes_to_names():
    assert baskets(bk.read([[1, 2]]).map_items({1: "a"})) == [{"a", "2"}]
    assert baskets(bk.read([["1"]]).map_items({1: "a"})) == [{"a"}]


def test_typed_items_are_cleaned_and_looked_up():
    names = bk.read([["café", "58", "whole milk"]]).names
    assert codes_of(names, ["58", " cafe\u0301"]).tolist() == [1, 0]
    assert recode(bk.read([["tea", "58"]]).names, names).tolist() == [-1, 1]
    with pytest.raises(bk.InputError, match="Did you mean 'whole milk'"):
        codes_of(names, ["whole mlik"])
    with pytest.raises(bk.InputError, match="write '58'"):
        codes_of(names, [58])
    with pytest.raises(bk.InputError, match="integers"):
        recode(names, bk.read([[58]]).names)
