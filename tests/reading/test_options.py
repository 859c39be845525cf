import pytest

import basketry as bk
from basketry.reading.suspicions import suspicions
from tests.reading.naive import baskets, sets


def test_transactions_pass_through():
    data = bk.read([["A", "b"], ["a"]])
    assert bk.read(data) is data
    assert baskets(bk.read(data, fold_case=True, missing="b")) == sets("a a")


def test_case_is_kept_with_a_note_or_folded():
    rows = [["Milk", "milk"], ["MILK"]]
    assert "fold_case" in bk.read(rows).notes[0]
    folded = bk.read(rows, fold_case=True)
    assert (folded.item_counts(), folded.notes) == ({"milk": 2}, ())


def test_large_baskets_can_be_dropped():
    data = bk.read(sets("abc ab c"), max_basket_size=2)
    assert (baskets(data), data.ids) == (sets("ab c"), [1, 2])
    assert data.notes == ("Dropped 1 transaction of over 2 items.",)


def test_weights_can_be_listed():
    data = bk.read(sets("ab a c"), weight=[2, 3, 0])
    assert (data.total, data.item_counts()) == (5, {"a": 5, "b": 2})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"layout": "one-hot"}, "Did you mean 'onehot'"),
        ({"weight": [1]}, "1 weights for 2"),
        ({"weight": [1, -1]}, "whole number"),
        ({"weight": [2**52, 2**52]}, "too much"),
        ({"max_basket_size": 0}, "max_basket_size"),
        ({"split": ""}, "split"),
        ({"bins": 3}, "layout='table'"),
        ({"item": ["a", "b"]}, "columns"),
        ({"transaction": 1.5}, "name or position"),
        ({"header": 0}, "True or False"),
        ({"encoding": "klingon"}, "encoding"),
        ({"sheet": "May"}, "does not apply"),
    ],
)
def test_faulty_options(options, words):
    with pytest.raises(bk.InputError, match=words):
        bk.read(sets("ab a"), **options)


def test_suspicions():
    rows = [["bag", "ice-cream"], ["bag", "Ice cream", "NULL", "C", "C++"]] * 10
    found = " ".join(suspicions(bk.read([*rows, ["bag", *map(str, range(60))]])))
    for words in ("'ice-cream', 'Ice cream'", "'NULL'", "largest has 61", "holds 'bag'"):
        assert words in found
    assert "C++" not in found
    assert not list(suspicions(bk.datasets.shop(500)))
