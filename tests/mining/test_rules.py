from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import basketry as bk
from basketry.measures import MEASURES, Contingency
from tests.mining.oracle import counts_in, oracles, rows_of, some_of
from tests.mining.streams import stream_rules

THREADS = st.integers(1, 4)
TOPS = st.sampled_from([1, 3, 10, 60, 5000])


def draw_options(draw, oracle):
    """Each option is left out more often than not, so that results are seldom empty."""
    choices = {
        "min_confidence": st.sampled_from([0.2, 0.5, 2 / 3, 0.9, 1]),
        "min_lift": st.sampled_from([0.5, 1, 1.25, 2]),
        "support_of": st.just("antecedent"),
        "min_length": st.sampled_from([1, 1, 3]),
        "max_length": st.integers(3, 5),
        "max_consequent": st.sampled_from([2, None]),
        "antecedent": some_of(oracle, 5),
        "consequent": some_of(oracle, 2),
        "include": some_of(oracle, 2),
        "exclude": some_of(oracle, 2),
        "redundant": st.booleans(),
    }
    names = draw(st.lists(st.sampled_from(list(choices)), max_size=5, unique=True))
    options = {name: draw(choices[name]) for name in names}
    assume(not set(options.get("include") or ()) & set(options.get("exclude") or ()))
    return options


def best_first(rows, score):
    def key(row):
        left, right, count, _, _ = row
        return score(*row[2:]), -count, len(left + right), left, right

    return sorted(rows, key=key)


@pytest.mark.parametrize("algorithm", ["auto", "apriori"])
@settings(max_examples=400)
@given(st.data(), oracles(7), THREADS)
def test_rules_equal_brute_force(algorithm, data, oracle, threads):
    count, options = data.draw(counts_in(oracle)), draw_options(data.draw, oracle)
    call = {"min_count": count, "algorithm": algorithm, "threads": threads, **options}
    found = rows_of(bk.mine_rules(oracle.data, **call))
    assert sorted(found) == oracle.rules(count, **options)
    assert [row for batch in stream_rules(oracle.data, **call) for row in rows_of(batch)] == found


@settings(max_examples=400)
@given(st.data(), oracles(8), TOPS, st.sampled_from(["leverage", "support"]), THREADS)
def test_best_rules_without_a_threshold_equal_brute_force(data, oracle, top, by, threads):
    options = draw_options(data.draw, oracle)
    found = bk.mine_rules(oracle.data, top=top, by=by, threads=threads, **options)

    def leverage(count, body, head):
        return Fraction(count * oracle.total - body * head, oracle.total**2)

    admitted = oracle.rules(1, **{"max_length": 4, "redundant": False, **options})
    positive = [row for row in admitted if leverage(*row[2:]) > 0]
    score = (lambda *n: -leverage(*n)) if by == "leverage" else (lambda count, *_: -count)
    assert rows_of(found) == best_first(positive, score)[:top]


@settings(max_examples=300)
@given(
    st.data(),
    oracles(6),
    TOPS,
    st.sampled_from(["leverage", "support"]) | st.sampled_from(list(MEASURES)),
)
def test_best_rules_by_any_measure_equal_brute_force(data, oracle, top, by):
    count, options = data.draw(counts_in(oracle)), draw_options(data.draw, oracle)
    algorithm = data.draw(st.sampled_from(["auto", "auto", "apriori"]))
    found = bk.mine_rules(
        oracle.data, min_count=count, top=top, by=by, algorithm=algorithm, **options
    )
    admitted = oracle.rules(count, **options)
    tallies = np.array([row[2:] for row in admitted], np.int64).reshape(-1, 3)
    values = MEASURES[by](Contingency(*np.ascontiguousarray(tallies.T), oracle.total))
    values = -values if MEASURES[by].higher_is_better else values
    scores = {
        tuple(n): (np.isnan(v), 0 if np.isnan(v) else v)
        for n, v in zip(tallies.tolist(), values, strict=True)
    }
    assert rows_of(found) == best_first(admitted, lambda *n: scores[n])[:top]
