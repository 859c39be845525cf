import subprocess
import sys
from collections import namedtuple

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from basketry.data.vocabulary import as_item
from tests.reading.naive import baskets, sets

NAN = float("nan")
INTEGERS = st.one_of(st.integers(0, 9), st.integers(-(2**63), 2**63 - 1))
TEXTS = st.text(" ae\u0301\xe9\xa0\t\u200b", max_size=3)


@given(
    st.one_of(
        st.lists(st.lists(kind, max_size=6), max_size=8)
        for kind in (st.integers(0, 9), INTEGERS | st.none(), TEXTS | st.none())
    )
)
def test_lists_and_arrow_equal_item_by_item_cleaning(rows):
    expected = [set(map(as_item, row)) - {None} for row in rows]
    assert baskets(bk.read(rows, layout="basket")) == expected
    assert baskets(bk.read((tuple(row) for row in rows), layout="basket")) == expected
    if rows:
        assert baskets(bk.read(pa.array(rows))) == expected
        assert baskets(bk.read(pa.array(rows)[1:])) == expected[1:]


@pytest.mark.parametrize(
    "kind",
    [
        pa.list_(pa.int8()),
        pa.list_(pa.uint32()),
        pa.list_(pa.float64()),
        pa.large_list(pa.int32()),
        pa.list_view(pa.int64()),
        pa.list_(pa.int64(), 2),
    ],
)
def test_every_kind_of_arrow_list(kind):
    column = pa.chunked_array([[[1, 2], None], [], [[7, 7], [2, None]]], kind)
    assert baskets(bk.read(column)) == [{1, 2}, set(), {7}, {2}]


def test_a_dictionary_loses_its_unused_and_doubled_names():
    values = pa.DictionaryArray.from_arrays([0, 2, None, 3], ["a", "unused", "a ", "b"])
    assert baskets(bk.read(pa.ListArray.from_arrays([0, 3, 4], values))) == sets("a b")


def test_threads_join_up_after_dropping_repeats():
    values = np.random.default_rng(0).integers(0, 50, (60_000, 10))
    data = bk.read(pa.FixedSizeListArray.from_arrays(values.ravel(), 10))
    assert baskets(data) == list(map(set, values.tolist()))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["a", NAN], ["a", None], ["a", "b"]], sets("a a ab")),
        ([["a", "a", "b"], [], ["c", pd.NA, ""]], sets("ab - c")),
        ([[1, NAN], [2.0, np.int8(1)], np.array([3])], [{1}, {1, 2}, {3}]),
        ([{"a"}, frozenset("b"), iter("ab"), None], sets("a b ab -")),
        ([[np.str_("a")], ["a"]], sets("a a")),
        ([[b"a", b"\xff"]], [{b"a", b"\xff"}]),
        ([["NA", "007"], ["007", "b"]], [{"NA", "007"}, {"007", "b"}]),
        ([], []),
    ],
)
def test_unusual_content(rows, expected):
    assert baskets(bk.read(rows)) == expected


def test_integers_stay_integers():
    assert bk.read([[1, 2.0], [10**12]]).names.type == pa.int64()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (["milk", "milk"], "string is not a basket"),
        ([["a"], "milk"], "string is not a basket"),
        (pd.Series([["a"], "milk"]), "string is not a basket"),
        ([[1, "1"]], "more than one type"),
        ([[1, True]], "bool"),
        ([[2.5]], "float"),
        ([[["a"]]], "list"),
        ([[2**64]], "64 bits"),
        ([["\ud800"]], "Unicode"),
        ([1, 2], "list of items"),
        (7, "Cannot read"),
        (pa.array([[[1]]]), "text or an integer"),
        ([["a", "nan"], ["a", "b"]], "missing"),
        (np.array([[1, 5], [2, 5], [2, 7]]), "layout"),
        (pd.DataFrame({"order": [1, 1], "product": ["a", "b"]}), "transaction='order', item='pro"),
        (pd.Series(["a,b", "a"]), "split"),
        (pd.Series(["milk", "milk"]), "layout"),
        ({"order": ["x", "x"], "product": ["a", "b"]}, "layout"),
    ],
)
def test_refusals(source, words):
    with pytest.raises(bk.InputError, match=words):
        bk.read(source)


LINES = {"order": [7, 8, 7], "product": ["a", "a", "b"]}
FLAGS = {"a": [True, True, False], "b": [True, False, False]}
Line = namedtuple("Line", LINES)


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pa.table,
        pa.record_batch,
        pl.DataFrame,
        pl.LazyFrame,
        pd.DataFrame,
        lambda lines: pl.DataFrame(lines).cast({"product": pl.Categorical}),
        lambda lines: pd.DataFrame(lines).astype("category"),
        lambda lines: pd.DataFrame(lines).astype(object),
        lambda lines: pd.DataFrame(lines).convert_dtypes(),
        lambda lines: pd.DataFrame(lines).set_index("order"),
        lambda lines: pd.DataFrame(lines).to_dict("records"),
        lambda lines: pd.DataFrame(lines).to_records(index=False),
        lambda lines: list(map(Line, *lines.values())),
        lambda lines: [list(lines), *zip(*lines.values(), strict=True)],
        lambda lines: duckdb.from_arrow(pa.table(lines)),
    ],
)
def test_order_lines_in_any_frame(make):
    data = bk.read(make(LINES), transaction=" ORDER", item="product")
    assert (baskets(data), data.ids) == (sets("ab a"), [7, 8])


def test_pairs_as_order_lines():
    assert baskets(bk.read([(7, "a"), (8, "a"), (7, "b")], layout="lines")) == sets("ab a")


@pytest.mark.parametrize(
    "frame",
    [
        pa.table(FLAGS),
        pl.DataFrame(FLAGS),
        pd.DataFrame(FLAGS),
        pd.DataFrame(FLAGS).astype("uint8"),
        pd.DataFrame(FLAGS).astype(float).replace(0, NAN),
        pd.DataFrame(FLAGS).astype("Sparse[bool]"),
        pd.DataFrame(FLAGS).astype(pd.SparseDtype(bool, True)),
        pd.DataFrame(FLAGS).astype(float).astype("Sparse[float]"),
        pd.DataFrame(FLAGS, index=[5, 5, 6]),
        pd.DataFrame({"id": ["x1", "x2", "x3"], **FLAGS}),
        [{"a": True, "b": True}, {"a": True}, {}],
    ],
)
def test_one_hot_frames(frame):
    assert baskets(bk.read(frame)) == sets("ab a -")


def test_a_pivot_keeps_its_index_and_integer_columns():
    data = bk.read(pd.crosstab(pd.Series(["x", "y", "x"]), pd.Series([10, 10, 20])))
    assert (baskets(data), data.ids) == ([{10, 20}, {10}], ["x", "y"])


@pytest.mark.parametrize(
    "make", [np.array, scipy.sparse.csr_array, scipy.sparse.csc_matrix, scipy.sparse.lil_array]
)
def test_matrices_name_items_by_position(make):
    assert baskets(bk.read(make([[1, 0, 1], [0, 0, 0], [1, 0, 0]]))) == [{0, 2}, set(), {0}]


def test_a_sparse_matrix_stays_sparse_and_unchanged():
    matrix = scipy.sparse.coo_array(([3, 0], ([0, 1], [5, 6])), shape=(10**5, 10**9)).tocsr()
    data = bk.read(matrix)
    assert (len(data), data.item_counts(), matrix.nnz) == (10**5, {5: 1}, 2)


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame([["a", "b"], ["a", None]]),
        np.array([["a", "b"], ["a", ""]]),
        pd.Series([["a", "b"], ("a",)]),
        pd.DataFrame({"id": [1, 2], "items": [np.array(["a", "b"]), {"a"}]}),
        pl.Series([["a", "b"], ["a"]]),
        pl.DataFrame({"items": [["a", "b"], ["a"]]}),
        {"x": ["a", "b"], "y": ["a"]},
    ],
)
def test_baskets_in_frames(source):
    assert baskets(bk.read(source)) == sets("ab a")


def test_strings_can_be_split():
    for source in (["a, b", "a"], pd.Series(["a, b", "a"]), pl.Series(["a, b", "a"])):
        assert baskets(bk.read(source, split=",")) == sets("ab a")


def test_a_column_of_numbers_and_text_is_text_unless_that_merges_items():
    frame = pd.DataFrame({"order": [1, "C2", 1], "code": [22632, "85123A", 7.0]})
    assert baskets(bk.read(frame, transaction="order", item="code")) == [{"22632", "7"}, {"85123A"}]
    with pytest.raises(bk.InputError, match="both 1 and '1'"):
        bk.read(frame.assign(code=[1, "1", 2]), transaction="order", item="code")


def test_reading_leaves_the_source_alone():
    column = pa.array([[1, 0, 1], [0]], pa.list_(pa.int32()))
    bk.read(pa.chunked_array([column, column]))
    assert column.to_pylist() == [[1, 0, 1], [0]]


def test_common_jobs_do_not_import_pandas(write):
    code = (
        "import sys, basketry as bk; bk.read([['a'], ['b']]); bk.read(sys.argv[1]);"
        "bk.read(sys.argv[2], transaction='o', item='p', quantity='q');"
        "assert 'pandas' not in sys.modules"
    )
    paths = write("a,b\na\n"), write("o,p,q\n1,a,1\n2,a,0\n1,b,2\n", "lines.csv")
    assert subprocess.run([sys.executable, "-c", code, *paths], check=False).returncode == 0
