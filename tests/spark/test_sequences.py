from datetime import date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

import basketry as bk
from tests.spark.frames import miners, rows_in

pytestmark = pytest.mark.xdist_group("spark")
MASTER = "local[2]"
NAMES = ["tea", " tea", "jam\t", "café", "cafe\u0301", "gin", "oil", "rye", " ", None]
LINES = {"customer": "who", "time": "when", "item": "what"}


def nested(seed):
    """With a null sequence, null and empty events, and untrimmed names."""
    random = np.random.default_rng(seed)

    def event():
        items = [NAMES[one] for one in random.integers(len(NAMES), size=random.integers(4))]
        return items if random.random() < 0.95 else None

    sequences = [[event() for _ in range(random.integers(7))] for _ in range(120)]
    return pa.array([None, *sequences])


def order_lines(seed, moment):
    random = np.random.default_rng(seed)
    customers = [None, "", *(f"{pad}c{one}" for one in range(30) for pad in ("", " "))]
    moments = [None, *map(moment, range(12))]
    choices = {"who": customers, "when": moments, "what": NAMES, "store": ["east", "west"]}
    return pa.table(
        {
            name: pa.array(one).take(random.integers(len(one), size=400))
            for name, one in choices.items()
        }
    )


def day(number):
    return date(2025, 3, 1) + timedelta(number)


def assert_same(found, expected):
    assert len(expected) and rows_in(found) == rows_in(expected)


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 4},
        {"min_support": 0.03, "min_length": 2, "max_length": 3, "include": "gin", "exclude": "tea"},
        {"min_count": 3, "max_gap": 2, "window": 3},
        {"min_count": 3, "min_gap": 2, "exclude": "oil"},
        {"min_count": 2, "kind": "closed", "max_length": 4},
        {"min_count": 2, "kind": "closed", "include": ["gin", "jam"], "exclude": "tea"},
        {"min_count": 4, "kind": "maximal"},
        {"min_count": 2, "kind": "closed", "window": 2},
        {"min_count": 3, "kind": "maximal", "min_gap": 2, "include": "tea"},
    ],
    ids=str,
)
def test_patterns_equal_those_in_memory(spark, options):
    column = nested(seed := len(str(options)))
    frame = spark.createDataFrame(pa.table({"sequence": column}))
    found = miners().mine_sequences(frame, shards=[3, 2, 9][seed % 3], **options)
    assert_same(found, bk.mine_sequences(column, **options))


@pytest.mark.parametrize("kind", [pa.int16(), pa.string(), pa.binary()], ids=str)
def test_a_flat_array_has_one_item_an_event(spark, kind):
    lists = pa.array([[1, 2, None, 1], None, [], [2, 1, 3], [1, 2, 2, 1], [None, 2, 1]])
    column = lists.cast(pa.list_(pa.string())).cast(pa.list_(kind))
    if kind == pa.string():
        column = pa.array([*column.to_pylist(), ["1", " ", " 2"]])
    frame = spark.createDataFrame(pa.table({"pages": column}))
    found = miners().mine_sequences(frame, item="pages", min_count=2, max_gap=1)
    assert found.toArrow().schema[0].type.value_type.value_type == kind
    assert_same(found, bk.mine_sequences(column, min_count=2, max_gap=1))


@pytest.mark.parametrize(
    ("moment", "options"),
    [
        (day, {"max_gap": "3d", "min_gap": "2d"}),
        (day, {"kind": "closed", "window": "4d"}),
        (lambda hour: datetime(2025, 3, 1, hour), {"window": "5h", "max_gap": 2}),
        (lambda number: number * 1.5, {"max_gap": 1}),
    ],
)
def test_order_lines_equal_those_in_memory(spark, moment, options):
    lines = order_lines(0, moment)
    found = miners().mine_sequences(
        spark.createDataFrame(lines), **LINES, min_count=3, shards=2, **options
    )
    assert_same(found, bk.mine_sequences(bk.read(lines, **LINES), min_count=3, **options))


def test_each_group_is_mined_apart(spark):
    lines, options = order_lines(1, day), {"top": 20, "max_gap": "4d", "exclude": "rye"}
    found = miners().mine_sequences(spark.createDataFrame(lines), **LINES, per="store", **options)
    expected = []
    for store in ("east", "west"):
        own = bk.read(lines.filter(pa.compute.equal(lines["store"], store)), **LINES)
        expected += [(store, *row) for row in rows_in(bk.mine_sequences(own, **options))[1]]
    assert len(expected) == 40
    assert rows_in(found) == (["store", "sequence", "count", "support"], expected)


def test_a_shard_too_large_for_its_task_is_searched_in_parts(spark):
    column = pa.array(np.random.default_rng(0).integers(40, size=(6000, 6)).tolist())
    frame = spark.createDataFrame(pa.table({"sequence": column}))
    options = {"min_count": 4, "kind": "closed"}
    found = miners().mine_sequences(frame, shards=1, max_memory="1MB", **options)
    assert_same(found, bk.mine_sequences(column, **options))


def test_an_item_too_large_for_a_task_is_named(spark):
    frame = spark.range(50).selectExpr("array_repeat('tea', 1000) as sequence")
    with pytest.raises(Exception, match="'tea' do not fit in one task"):
        miners().mine_sequences(frame, min_count=2, max_length=1, max_memory="1MB").count()


@pytest.mark.parametrize("rows", [[], [(None,), ([],), ([[], None],)], [([[1]],), ([],), (None,)]])
def test_nothing_frequent_gives_no_rows(spark, rows):
    frame = spark.createDataFrame(rows, "sequence array<array<int>>")
    found = miners().mine_sequences(frame, min_count=2)
    assert rows_in(found) == (["sequence", "count", "support"], [])


def test_tasks_with_no_events_do_no_harm(spark):
    frame = spark.createDataFrame([([[1]],), ([],), ([None],)], "sequence array<array<int>>")
    assert rows_in(miners().mine_sequences(frame, min_count=1))[1] == [([[1]], 1, 1 / 3)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_count": None}, "give min_support or min_count"),
        ({"top": 5}, "top=5 does not work across a cluster"),
        ({"algorithm": "gsp"}, "gsp. does not work across a cluster"),
        ({"kind": "closed", "max_gap": 2}, "does not go with max_gap"),
        ({"max_gap": "3d"}, "have no dates"),
        ({"item": "what", "customer": "who", "time": "who", "window": "3d"}, "have no dates"),
        ({"item": "what"}, "both customer and time"),
        ({"item": "what", "customer": "who"}, "both customer and time"),
        ({"item": "what", "customer": "who", "time": "what"}, "to_timestamp"),
        ({"customer": "who", "time": "who"}, "text or an integer"),
        ({"include": "gin"}, "gin"),
    ],
)
def test_what_cannot_work_is_refused_by_name(spark, options, words):
    schema = "sequence array<array<string>>, who int, what string"
    frame = spark.createDataFrame([([["tea"]], 1, "tea")], schema)
    with pytest.raises(bk.InputError, match=words):
        miners().mine_sequences(frame, **{"min_count": 1} | options)
