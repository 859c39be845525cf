import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from basketry.data.index import support_counter as counting
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Rows
from tests.mining.oracle import make


@given(
    st.integers(0, 1000),
    st.sampled_from([40, 512, 513, 3000]),
    st.sampled_from([0.01, 0.03, 0.4]),
    st.sampled_from([None, 5, 2**40]),
)
def test_counts_equal_brute_force(seed, rows, density, weight):
    oracle, random = make(seed, rows, 30, density, weight), np.random.default_rng(seed)
    data = oracle.data
    names = data.names.to_pylist()
    sets = [random.permutation(len(names))[: random.integers(4)] for _ in range(60)]
    queries = Rows(
        offsets_of(np.array([len(one) for one in sets])), np.concatenate(sets).astype(np.int32)
    )
    expected = [oracle.count(tuple(names[code] for code in one)) for one in sets]
    assert counting.SupportCounter(data).count(queries).tolist() == expected


def test_an_anchor_with_more_rows_than_one_slab(monkeypatch):
    monkeypatch.setattr(counting, "_SLAB_WORDS", 8)
    monkeypatch.setattr(counting, "_COMMON", 1)
    oracle = make(1, 3000, 4, 0.6)
    names = oracle.data.names.to_pylist()
    counts = counting.SupportCounter(oracle.data).count(
        Rows(np.array([0, 4]), np.arange(4, dtype=np.int32))
    )
    assert counts.tolist() == [oracle.count(tuple(names))]
