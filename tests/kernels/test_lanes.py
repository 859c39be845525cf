import numba
import numpy as np
import pytest

from basketry.kernels.jit.vectors import (
    at_least,
    load,
    maximum,
    minimum,
    popcounts,
    shift_in,
    splat,
    store,
    total,
    view,
    where_bits,
    widen,
)


def on_words(words, out):
    first, second = load(words, 0), load(words, 9)
    store(out, 0, (first & second) ^ (first >> 7 | second << 3))
    store(out, 8, where_bits(words[3], popcounts(first) + splat(np.uint64(5))))
    return at_least(first, words[2]), total(popcounts(second))


def on_integers(words, out):
    cells, into = view(words, 1, 33, np.int32), view(out, 0, 32, np.int32)
    first, second = load(cells, 0), load(cells, 17)
    store(into, 0, maximum(shift_in(first, second), first))
    store(into, 16, where_bits(words[0], minimum(first, second)))
    return at_least(first, -5), len(cells)


def on_halves(words, out):
    cells = load(view(words, 1, 16, np.uint32), 0)
    for half in range(2):
        store(out, 8 * half, widen(cells, half))


@pytest.mark.parametrize("function", [on_words, on_integers, on_halves])
def test_compiled_operations_equal_their_definitions(function):
    compiled, random = numba.njit(function), np.random.default_rng(0)
    for _ in range(50):
        words = random.integers(2**64, size=20, dtype=np.uint64)
        ours, theirs = np.zeros((2, 16), np.uint64)
        assert compiled(words, ours) == function(words, theirs)
        assert ours.tolist() == theirs.tolist()


def test_popcount_stays_a_vector_operation():
    compiled = numba.njit(lambda words: total(popcounts(load(words, 0))))
    assert compiled(np.full(8, 7, np.uint64)) == 24
    assert "llvm.ctpop.v8i64" in compiled.inspect_llvm(compiled.signatures[0])


@pytest.mark.parametrize("start", [-1, 3])
def test_bounds_checks_reach_vector_loads(start):
    checked = numba.njit(lambda words, start: total(load(words, start)), boundscheck=True)
    assert checked(np.ones(10, np.uint64), 2) == 8
    with pytest.raises(IndexError):
        checked(np.ones(10, np.uint64), start)
