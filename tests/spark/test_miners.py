from datetime import datetime

import pyarrow as pa
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import basketry as bk
from tests.mining.oracle import counts_in, make, oracles
from tests.mining.test_itemsets import draw_constraints
from tests.mining.test_rules import draw_options
from tests.spark.frames import frame_of, miners, rows_in

pytestmark = pytest.mark.xdist_group("spark")
MASTER = "local[2]"
FEW = settings(max_examples=12, phases=[Phase.generate])
SHARDS = st.sampled_from([3, 1, 9])


@FEW
@given(st.data(), oracles(9, [None]), st.sampled_from(["closed", "frequent", "maximal"]), SHARDS)
def test_itemsets_equal_those_in_memory(spark, data, oracle, kind, shards):
    limits = draw_constraints(data.draw, oracle) if data.draw(st.booleans()) else {}
    options = {"min_count": data.draw(counts_in(oracle)), "kind": kind, **limits}
    found = miners().mine_itemsets(frame_of(spark, oracle), item="items", shards=shards, **options)
    assert rows_in(found) == rows_in(bk.mine_itemsets(oracle.data, **options))


@FEW
@given(st.data(), oracles(7, [None]), SHARDS)
def test_rules_equal_those_in_memory(spark, data, oracle, shards):
    options = {"min_count": data.draw(counts_in(oracle)), **draw_options(data.draw, oracle)}
    options |= {"redundant": True, "max_consequent": 1}
    found = miners().mine_rules(frame_of(spark, oracle), item="items", shards=shards, **options)
    assert rows_in(found) == rows_in(bk.mine_rules(oracle.data, **options))


@pytest.mark.parametrize(
    ("miner", "options"),
    [
        ("mine_itemsets", {"kind": "closed", "include": 2, "exclude": 3}),
        ("mine_rules", {"min_length": 1, "min_confidence": 0.5, "support_of": "antecedent"}),
        ("mine_rules", {"include": [1, 2], "max_length": 4}),
        ("mine_rules", {"max_consequent": None, "min_length": 1, "min_lift": 1, "include": 1}),
        ("mine_rules", {"max_consequent": 2, "antecedent": [0, 1, 2], "consequent": [2, 3, 4]}),
    ],
)
def test_roots_and_joins_equal_those_in_memory(spark, miner, options):
    oracle = make(1, 200, 7, 0.6)
    frame = frame_of(spark, oracle)
    found = getattr(miners(), miner)(frame, item="items", min_support=0.07, shards=2, **options)
    expected = getattr(bk, miner)(oracle.data, min_support=0.07, **options)
    assert len(expected) and rows_in(found) == rows_in(expected)


def test_a_shard_too_large_for_its_task_is_cut_again(spark):
    data = bk.datasets.quest(20_000, 100)
    frame = spark.createDataFrame(pa.table({"items": data.to_arrow()}))
    options = {"min_count": 200, "kind": "closed"}
    found = miners().mine_itemsets(frame, item="items", shards=1, max_memory="1MB", **options)
    assert rows_in(found) == rows_in(bk.mine_itemsets(data, **options))


def test_order_lines_are_cleaned_as_read_does(spark):
    lines = [("1", "tea"), ("2", " tea"), ("\t1\xa0", "jam"), ("1", "jam"), ("3", "cafe\u0301")]
    lines += [("2", "café"), (None, "tea"), ("\t", "jam"), ("NULL", "jam"), ("4", None), ("5", " ")]
    frame = spark.createDataFrame(lines).selectExpr("*", "0").toDF("order.id", "product", "PRODUCT")
    found = miners().mine_rules(
        frame, transaction="order.id", item="product", min_count=1, shards=2
    )
    data = bk.read(frame.toArrow(), transaction="order.id", item="product")
    assert data.total == 3 and rows_in(found) == rows_in(bk.mine_rules(data, min_count=1))


@pytest.mark.parametrize(
    ("products", "counts"),
    [(["tea", "jam"], {"tea": 2, "jam": 1, "NA": 1}), (["A1", "B2"], {"A1": 2, "B2": 1})],
)
def test_null_words_and_keys_that_were_floats(spark, products, counts):
    one, other = products
    lines = [("1001", one), ("1001.0", other), ("1002", one), ("1002", "NULL"), ("1002", "NA")]
    lines += [("NA", one), ("-", other), ("1003", "#N/A")]
    frame, options = spark.createDataFrame(lines), {"transaction": 0, "item": 1}
    data = bk.read(frame.toArrow(), **options)
    assert (data.total, data.item_counts()) == (2, counts)
    found = miners().mine_itemsets(frame, **options, min_count=1)
    assert rows_in(found) == rows_in(bk.mine_itemsets(data, min_count=1))


def test_null_baskets_count_and_items_keep_their_type(spark):
    frame = spark.createDataFrame([([1, 1, None],), (None,), ([],), ([1],)], "items array<int>")
    found = miners().mine_itemsets(frame, item="items", min_count=1)
    assert rows_in(found)[1] == [([1], 2, 0.5)]
    for empty in (frame, frame.limit(0)):
        nothing = miners().mine_itemsets(empty, item="items", min_count=3)
        assert (nothing.dtypes, nothing.count()) == (found.dtypes, 0)
    assert found.dtypes[0] == ("items", "array<int>")


@pytest.mark.parametrize(
    "options", [{"min_support": 0.2, "exclude": 7}, {"top": 5}, {"min_count": 2, "include": 7}]
)
def test_each_group_is_mined_separately(spark, options):
    stores = {"north": make(1, 60, 8, 0.5), "south": make(2, 30, 4, 0.6), None: make(4, 9, 8, 0.7)}
    lines = [
        (store, order, item)
        for store, oracle in stores.items()
        for order, basket in enumerate(oracle.baskets)
        for item in basket
    ]
    frame = spark.createDataFrame(lines, "store string, id int, item int")
    found = miners().mine_rules(frame, transaction="id", item="item", per="store", **options)
    assert found.columns[:2] == ["store", "antecedent"]
    rows = [tuple(row) for row in found.collect()]
    for store, oracle in stores.items():
        own = {name: value for name, value in options.items() if 7 in oracle.items or value != 7}
        expected = rows_in(bk.mine_rules([one for one in oracle.baskets if one], **own))[1]
        is_possible = "include" in own or "include" not in options
        assert sorted(row[1:] for row in rows if row[0] == store) == expected * is_possible


@pytest.mark.parametrize("transaction", [None, "order"])
def test_labels_of_groups_are_cleaned_as_keys_are(spark, transaction):
    stores = ["north", "north ", "\xa0north", "caf\xe9", "cafe\u0301\t", "NULL", " ", None]
    rows = [(store, order, ["tea"]) for order, store in enumerate(stores)]
    frame = spark.createDataFrame(rows, ["store", "order", "items"])
    found = miners().mine_itemsets(
        frame, item="items", transaction=transaction, per="store", min_count=1
    )
    counts = [(row["store"], row["count"]) for row in found.orderBy("store").collect()]
    assert counts == [(None, 1), ("", 1), ("NULL", 1), ("caf\xe9", 2), ("north", 3)]


def test_groups_may_be_times_and_windows_under_any_name(spark):
    rows = [(datetime(2024, 5, day, 12), items) for day, items in [(1, [1, 2]), (1, [1]), (9, [2])]]
    frame = spark.createDataFrame(rows, "t timestamp, items array<int>")
    frame = frame.selectExpr("t AS `a.b``c`", "named_struct('from when', t) AS span", "items")
    found = miners().mine_itemsets(frame, item="items", per=["a.b`c", "span"], min_support=1)
    assert found.columns[:2] == ["a.b`c", "span"]
    expected = [(rows[0][0], (rows[0][0],), [1]), (rows[2][0], (rows[2][0],), [2])]
    assert sorted(row[:3] for row in found.collect()) == expected


@pytest.mark.parametrize("per", [None, "store"])
def test_arrow_batches_may_have_wide_offsets(spark, per):
    if per and spark.version.startswith("4.1."):
        pytest.skip("This version gives a group wide offsets, but refuses them in its result.")
    baskets, options = [list("abc"), list("ab"), ["c"]], {"min_count": 1, "max_consequent": None}
    frame = spark.createDataFrame([("north", one) for one in baskets], ["store", "items"])
    spark.conf.set(setting := "spark.sql.execution.arrow.useLargeVarTypes", "true")
    try:
        found = miners().mine_rules(frame, item="items", per=per, shards=1, **options)
        assert rows_in(found.drop("store")) == rows_in(bk.mine_rules(baskets, **options))
    finally:
        spark.conf.unset(setting)


def test_a_frame_that_changes_after_it_is_counted_is_refused(spark, tmp_path):
    (path := tmp_path / "baskets.txt").write_text("a b\na c\n")
    frame = spark.read.text(str(path)).selectExpr("split(value, ' ') AS items")
    found = miners().mine_itemsets(frame, item="items", min_count=1, shards=1)
    path.write_text("a b\na b\n")
    with pytest.raises(Exception, match="no longer gives the rows"):
        found.collect()


def test_refusals_name_their_cause(spark):
    frame = spark.createDataFrame(
        [(["tea"], 1, 0.5)], "items array<string>, count int, price float"
    )
    for miner, options, cause in [
        ("itemsets", {"min_count": None}, "give min_support or min_count"),
        ("itemsets", {"top": 3}, "top=3 does not work"),
        ("itemsets", {"kind": "generators"}, "kind='generators' does not work"),
        ("rules", {"redundant": False}, "redundant=False does not work"),
        ("rules", {"item": "itmes"}, "Did you mean 'items'"),
        ("rules", {"item": "count"}, "as transaction"),
        ("rules", {"item": "price"}, "holds float"),
        ("rules", {"consequent": "tae"}, "Did you mean 'tea'"),
        ("rules", {"per": "count"}, "Rename"),
    ]:
        with pytest.raises(bk.InputError, match=cause):
            getattr(miners(), f"mine_{miner}")(frame, **{"item": "items", "min_count": 1} | options)
    with pytest.raises(bk.InputError, match="takes a Spark DataFrame"):
        miners().mine_itemsets([["tea"]], item="items")


def test_keys_that_differ_only_in_composition_are_one(spark):
    keys = ["caf\xe9", "cafe\u0301 ", "K", "\u212a", "\u8ba2\u5355", None]
    lines = pa.table({"order": keys, "item": list("ababac")})
    found = miners().mine_itemsets(
        spark.createDataFrame(lines), transaction="order", item="item", min_count=1
    )
    assert sorted(row[:2] for row in rows_in(found)[1]) == [(["a"], 3), (["a", "b"], 2), (["b"], 2)]
