"""Objects in memory that break their own rules, or that are merely odd."""

import enum
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import basketry as bk
from tests.fuzz.fuzzing import each_seed, read_or_refuse

WILD = [-1, 0, 1, 2, 3, 7, 1000, 2**31 - 1, -(2**31)]


def damage(random, *arrays):
    array = random.choice(arrays)
    array[random.randrange(len(array))] = random.choice(WILD)


@pytest.mark.parametrize("wrap", ["array", "table", "struct", "frame"])
def test_malformed_arrow_is_refused(wrap):
    def check(random):
        offsets, codes = np.array([0, 2, 2, 5], np.int32), np.array([0, 1, 2, 0, 1], np.int32)
        bounds = np.arange(6, dtype=np.int32)
        letters = pa.StringArray.from_buffers(5, pa.py_buffer(bounds), pa.py_buffer(b"abcde"))
        items = random.choice([letters, pa.DictionaryArray.from_arrays(codes, letters)])
        lists = pa.ListArray.from_arrays(offsets, items)
        source = {
            "array": lambda: lists,
            "table": lambda: pa.table({"items": lists}),
            "struct": lambda: pa.StructArray.from_arrays([lists], ["items"]),
            "frame": lambda: pd.DataFrame({"items": pd.arrays.ArrowExtensionArray(lists)}),
        }[wrap]()
        damage(random, offsets, codes, bounds)  # Arrow shares their memory.
        rows = read_or_refuse(source)
        try:
            lists.validate(full=True)
        except pa.ArrowException:
            return
        assert rows == [set(row) - {""} for row in lists.to_pylist()]

    each_seed(check, 100)


@pytest.mark.parametrize("form", ["csr", "csc", "bsr", "coo"])
def test_malformed_sparse_matrices_are_refused(form):
    def check(random):
        matrix = sparse.coo_array(np.array([[1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 1, 1]]))
        matrix = matrix.asformat(form)
        damage(random, *(matrix.coords if form == "coo" else (matrix.indptr, matrix.indices)))
        if (rows := read_or_refuse(matrix)) is not None:
            assert rows == [set(np.flatnonzero(row)) for row in matrix.toarray()]

    each_seed(check, 100)


class Text(str):
    pass


class Basket(list):
    pass


class Size(enum.IntEnum):
    LARGE = 3


class Unhashable(str):
    __hash__ = None


ITEMS = [
    *("a", "b", " a", "", "é", "\ud800", "\0", Text("a"), np.str_("b"), Unhashable("c"), b"a"),
    *(0, 1, -1, 2**31, 2**63, -(2**63), 10**5000, True, np.True_, np.uint64(2**64 - 1), Size.LARGE),
    *(1.0, 0.5, 1e300, float("inf"), float("nan"), np.float32(2), np.float16("inf"), 1j),
    *(Decimal(1), Decimal("Infinity"), Decimal("NaN"), Decimal("1e40"), Fraction(1, 2)),
    *(None, pd.NA, pd.NaT, [], ("a",), {}, object(), np.arange(2)),
]


def test_odd_lists_are_read_or_refused():
    def check(random):
        usual = random.choice([["a", "b", "c"], [0, 1, 2]])
        pool = [*usual * 3, *random.sample(ITEMS, 2)]
        shapes = random.choice([[list], [list, tuple, Basket, iter]])
        rows = [random.choices(pool, k=random.randrange(4)) for _ in range(4)]
        options = random.choice([{}, {}, {"layout": "table"}, {"layout": "lines"}, {"split": ","}])
        found = read_or_refuse([random.choice(shapes)(row) for row in rows], **options)
        if not options and all(type(item) is str and item in usual for row in rows for item in row):
            assert found == list(map(set, rows))

    each_seed(check, 600)


def test_an_item_that_empties_the_baskets_harms_nothing():
    class Saboteur(str):
        def __hash__(self):
            for basket in baskets:
                basket.clear()
            baskets.clear()
            return str.__hash__(self)

    baskets = [[f"item {n}" for n in range(50)] for _ in range(50)]
    baskets[25][25] = Saboteur("item 25")
    assert read_or_refuse(baskets) == [{f"item {n}" for n in range(50)}] * 50


def test_an_interrupt_inside_an_item_is_not_swallowed():
    class Interrupted(str):
        def __hash__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bk.read([["a", Interrupted("b")]])


@pytest.mark.parametrize("dtype", [">i2", ">i4", ">i8", ">f8", "u8", "f4", "i1"])
def test_every_kind_of_number_keeps_its_value(dtype):
    matrix = np.array([[1, 2], [2, 3]], dtype)
    assert read_or_refuse(matrix, layout="basket") == [{1, 2}, {2, 3}]


def test_transactions_built_by_hand_are_checked():
    sound = bk.read([list("ab"), [], list("cab")], weight=[1, 2, 3])
    uses = [bk.mine_rules, bk.Transactions.item_counts, bk.Transactions.to_arrow]
    uses += [lambda data: data.split(0.5), lambda data: data.map_items(str.upper)]

    def check(random):
        arrays = offsets, codes, weights = [one.copy() for one in (*sound.rows, sound.weights)]
        damage(random, *arrays)
        data = replace(sound, rows=sound.rows._make(arrays[:2]), weights=weights)
        rows = [codes[start:stop].tolist() for start, stop in pairwise(offsets)]
        if (
            offsets.tolist() == sorted(offsets)
            and (offsets[0], offsets[-1]) == (0, 5)
            and all(len(set(row) & {0, 1, 2}) == len(row) for row in rows)
            and weights.min() > 0
        ):
            assert data.to_arrow().to_pylist() == [["abc"[code] for code in row] for row in rows]
        else:
            with pytest.raises(bk.InputError, match="malformed"):
                random.choice(uses)(data)

    each_seed(check, 200)


@pytest.mark.parametrize(
    "changes",
    [
        {"names": pa.array(["a", "a"])},
        {"names": pa.array(["a", None])},
        {"names": ["a", "b"]},
        {"rows": (np.array([0, 2]), np.array([0, 1], np.int64))},
        {"rows": ([0, 2], [0, 1])},
        {"weights": np.array([1, 1])},
        {"weights": np.array([0.5])},
        {"weights": np.array([2**62])},
        {"keys": pa.array([1, 2])},
        {"amounts": {"revenue": np.array([1.0])}},
        {"amounts": {"quantity": np.array([1.0, np.nan])}},
    ],
)
def test_parts_of_transactions_must_fit_together(changes):
    with pytest.raises(bk.InputError, match="malformed"):
        bk.mine_itemsets(replace(bk.read([["a", "b"]]), **changes))
