"""Arrow's streams, and lists that are really a matrix."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

import basketry as bk
from tests.reading.naive import baskets, sets


class Once:
    """A stream that is used up by asking for it."""

    def __init__(self, source):
        self.sources = [source]

    def __arrow_c_stream__(self, requested_schema=None):
        return self.sources.pop().__arrow_c_stream__(requested_schema)


def test_a_query_runs_once():
    calls = []

    def watched(number: int) -> bool:
        calls.append(number)
        return True

    with duckdb.connect() as connection:
        connection.create_function("watched", watched, side_effects=True)
        query = "select n // 2 as dtype, n as tocsr from range(3) as t(n) where watched(n)"
        data = bk.read(connection.sql(query), transaction="dtype", item="tocsr")
    assert (baskets(data), calls) == ([{0, 1}, {2}], [0, 1, 2])


@pytest.mark.parametrize("kind", [pa.list_, pa.large_list])
def test_a_stream_of_lists_holds_baskets(kind):
    lists = pa.chunked_array([[["a", "b"], None], [], [["b"]]], kind(pa.string()))
    assert baskets(bk.read(Once(lists))) == sets("ab - b")


def test_other_streams():
    lines = pa.table({"o": [1, 1, 2], "i": ["a", "b", "a"]})
    assert baskets(bk.read(Once(lines), transaction="o", item="i")) == sets("ab a")
    assert baskets(bk.read(Once(pa.chunked_array([["a|b", "a"]])), split="|")) == sets("ab a")


@pytest.mark.parametrize("dtype", [int, bool, float])
def test_lists_of_flags_are_read_as_their_matrix_is(dtype):
    matrix = np.random.default_rng(0).integers(0, 2, (20, 4)).astype(dtype)
    for rows in (matrix.tolist(), list(matrix), map(tuple, matrix)):
        data = bk.read(rows)
        assert baskets(data) == [set(np.flatnonzero(row)) for row in matrix]
        assert "one-hot" in data.notes[0]


def test_lists_that_stay_baskets():
    assert baskets(bk.read([[1, 0, 1], [0, 0, 0]], layout="basket")) == [{0, 1}, {0}]
    for rows in ([[1, 0]], [[1], [0]], [[1, 0], [1]], [[1, 0], [1, 2]], [{0, 1}, {1, 0}], [[], []]):
        assert baskets(bk.read(rows)) == list(map(set, rows))


def test_json_lines_of_flags(write, tiny_blocks):
    top = "[1, 0, 1]\n" * 20
    assert bk.read(write(top, "data.jsonl")).item_counts() == {0: 20, 2: 20}
    with pytest.raises(bk.InputError, match=r"Only the first rows.*layout='basket'"):
        bk.read(write(top + "[7]\n", "data.jsonl"))
