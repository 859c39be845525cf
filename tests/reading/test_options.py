import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

import basketry as bk
from basketry.reading.job import COLUMN_OPTIONS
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


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Tea,None\ntea\n", {"layout": "basket"}, [{"tea"}, {"tea"}]),
        ("Tea,None\n1,1\nnone,1\n", {"layout": "onehot"}, [{"tea"}, set()]),
        ("o,p\n1,Tea\n1,none\n2,None\n", {"transaction": "o", "item": "p"}, [{"tea"}]),
        ("A,B\nx,None\nX,y\n", {"layout": "table"}, [{"a=x"}, {"a=x", "b=y"}]),
    ],
)
@pytest.mark.parametrize("reader", [bk.read, bk.scan])
def test_missing_is_matched_after_folding(write, reader, text, options, expected):
    data = reader(write(text), missing="NONE", fold_case=True, **options)
    assert baskets(bk.read(data)) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x,p,q\nz,a,b\ny,a,\n", {"layout": "basket"}, {"a": 2, "b": 1}),
        ("o,x,p\n1,z,a\n1,y,b\n2,z,a\n", {"layout": "lines"}, {"a": 2, "b": 1}),
        ("a,x,b\n1,1,1\n1,1,0\n", {}, {"a": 2, "b": 1}),
        ("a,x\n1,z\n1,y\n", {"layout": "table"}, {"a=1": 2}),
    ],
)
def test_skip_columns(write, text, options, expected):
    assert bk.read(write(text), skip_columns="x", **options).item_counts() == expected
    with pytest.raises(bk.InputError, match="no column 'nosuch'"):
        bk.read(write(text), skip_columns=["x", "nosuch"], **options)


IDLE = [
    *({name: "nosuch"} for name in COLUMN_OPTIONS),
    {"sheet": "nosuch"},
    {"bins": 2},
    {"time_format": "%d"},
    {"returns": "drop"},
    {"decimal": ","},
]
LINES = {"transaction": "order", "item": "product"}
ORDERS = pd.DataFrame({"order": [1, 1, 2], "product": ["tea", "jam", "tea"]})
SOURCES = {
    "text": lambda write: (write("tea,jam\ntea\n"), {}),
    "fimi": lambda write: (write("1 2\n1\n", "a.dat"), {}),
    "spmf": lambda write: (write("1 2:3:1 2\n1:2:2\n", "a.txt"), {}),
    "json": lambda write: (write('[["tea", "jam"], ["tea"]]', "a.json"), {}),
    "arff": lambda write: (write("@relation r\n@attribute a {x,y}\n@data\nx\n", "a.arff"), {}),
    "lines": lambda write: (write(ORDERS.to_csv(index=False)), LINES),
    "parquet": lambda write: (write(ORDERS.to_parquet(), "a.parquet"), LINES),
    "frame": lambda _: (ORDERS, LINES),
    "lists": lambda _: ([["tea", "jam"], ["tea"]], {}),
    "mapping": lambda _: ({1: ["tea", "jam"], 2: ["tea"]}, {}),
    "matrix": lambda _: (np.eye(3), {}),
    "sparse": lambda _: (csr_array(np.eye(3)), {}),
    "arrow": lambda _: (pa.array([["tea", "jam"], ["tea"]]), {}),
    "transactions": lambda _: (bk.read([["tea"]]), {}),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_no_option_is_ignored(write, kind):
    source, options = SOURCES[kind](write)
    assert len(bk.read(source, **options))
    for idle in IDLE:
        with pytest.raises(bk.InputError, match=f"nosuch|{next(iter(idle))}|name no columns"):
            bk.read(source, **options | idle)
