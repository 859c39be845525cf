import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import basketry as bk
from basketry.mining.itemsets.query import KINDS
from tests.mining.oracle import counts_in, oracles, rows_of, some_of
from tests.mining.streams import stream_itemsets

THREADS = st.integers(1, 4)


def draw_constraints(draw, oracle):
    include, exclude = draw(some_of(oracle, 2)), draw(some_of(oracle, 2))
    assume(not set(include or ()) & set(exclude or ()))
    shortest = draw(st.sampled_from([1, 1, 2, 3, 5]))
    longest = draw(st.none() | st.integers(shortest, shortest + 3))
    return {"include": include, "exclude": exclude, "min_length": shortest, "max_length": longest}


def best_first(rows):
    return sorted(rows, key=lambda row: (-row[1], len(row[0]), row[0]))


@pytest.mark.parametrize("algorithm", ["auto", "apriori"])
@pytest.mark.parametrize("kind", KINDS)
@given(st.data(), oracles(11, (None, None, 5, 2**33)), THREADS)
def test_each_kind_equals_brute_force(kind, algorithm, data, oracle, threads):
    count = data.draw(counts_in(oracle))
    found = bk.mine_itemsets(
        oracle.data, min_count=count, kind=kind, algorithm=algorithm, threads=threads
    )
    assert sorted(rows_of(found)) == oracle.itemsets(count, kind)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=150)
@given(st.data(), oracles(11), st.sampled_from(["auto", "auto", "apriori"]))
def test_constraints_equal_brute_force(kind, data, oracle, algorithm):
    count, limits = data.draw(counts_in(oracle)), draw_constraints(data.draw, oracle)
    options = {"min_count": count, "kind": kind, "algorithm": algorithm, **limits}
    found = rows_of(bk.mine_itemsets(oracle.data, **options))
    assert sorted(found) == oracle.itemsets(count, kind, **limits)
    assert [
        row for batch in stream_itemsets(oracle.data, **options) for row in rows_of(batch)
    ] == found


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=150)
@given(st.data(), oracles(11), st.sampled_from([1, 3, 10, 60, 5000]), THREADS)
def test_top_equals_the_head_of_brute_force(kind, data, oracle, top, threads):
    count = data.draw(st.none() | counts_in(oracle))
    limits = draw_constraints(data.draw, oracle) if data.draw(st.booleans()) else {}
    found = bk.mine_itemsets(
        oracle.data, min_count=count, top=top, kind=kind, threads=threads, **limits
    )
    assert rows_of(found) == best_first(oracle.itemsets(count or 1, kind, **limits))[:top]


@given(st.data(), oracles(12, (None, None, 5, 2**33)), st.none() | st.integers(1, 6), THREADS)
def test_survey_equals_brute_force(data, oracle, longest, threads):
    counts = data.draw(st.lists(counts_in(oracle), min_size=1, max_size=3, unique=True))
    surveyed = bk.survey(oracle.data, min_counts=counts, max_length=longest, threads=threads)
    frequent, expected = oracle.frequent(min(counts), max_length=longest), []
    for count in sorted(counts, reverse=True):
        lengths = [len(items) for items, n in frequent.items() if n >= count]
        by_length = np.bincount(lengths, minlength=2).tolist()[1:]
        expected += [(count, count / oracle.total, *row) for row in enumerate(by_length, 1)]
    assert [tuple(row) for row in surveyed] == expected


@given(st.data(), oracles(), st.sampled_from([0, 0.5, 0.6, 0.7, 0.75, 5 / 6, 1]), st.integers(1, 3))
def test_hyperedges_equal_brute_force(data, oracle, confidence, shortest):
    count, longest = data.draw(counts_in(oracle)), data.draw(st.none() | st.integers(shortest, 5))
    found = bk.mine_hyperedges(
        oracle.data,
        min_count=count,
        min_confidence=confidence,
        min_length=shortest,
        max_length=longest,
    )
    rows = sorted(
        (*row, mean) for row, mean in zip(rows_of(found), found["confidence"], strict=True)
    )
    expected = oracle.hyperedges(count, confidence, shortest, longest)
    assert rows == [(items, n, pytest.approx(mean)) for items, n, mean in expected]
