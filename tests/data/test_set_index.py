import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from basketry.data.index.set_index import SetIndex, distinct
from basketry.data.rows import rows_of_matrix
from tests.results.naive import as_lists, as_rows

sets = st.lists(st.sets(st.integers(0, 6)).map(sorted), max_size=60)


def position(stored, wanted):
    return stored.index(wanted) if wanted in stored else -1


@given(sets, sets)
def test_finds_the_first_equal_row(stored, queries):
    found = SetIndex(as_rows(stored)).find(as_rows(queries))
    assert found.tolist() == [position(stored, query) for query in queries]


@given(sets, sets)
def test_finds_each_subset_that_lacks_one_item(stored, queries):
    found = SetIndex(as_rows(stored)).find_subsets(as_rows(queries))
    subsets = [[one for one in query if one != item] for query in queries for item in query]
    assert found.tolist() == [position(stored, subset) for subset in subsets]


@given(sets)
def test_distinct_rows_come_in_order_of_appearance(stored):
    rows, inverse = distinct(as_rows(stored))
    different = as_lists(rows)
    assert different == list(map(list, dict.fromkeys(map(tuple, stored))))
    assert [different[at] for at in inverse] == stored


def test_many_rows_on_several_threads():
    pairs = np.stack(np.triu_indices(400, 1), axis=1)
    rows = rows_of_matrix(pairs)
    assert np.array_equal(SetIndex(rows).find(rows, threads=3), np.arange(len(pairs)))
    singles = SetIndex(rows_of_matrix(np.arange(400)[:, None]))
    assert np.array_equal(singles.find_subsets(rows, threads=3), pairs[:, ::-1].ravel())
