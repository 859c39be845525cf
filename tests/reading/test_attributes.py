"""Kept columns, names for codes, and choosing transactions by their attributes."""

import random
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basketry as bk

LINES = {"transaction": "order", "item": "sku"}
FULL = {**LINES, "customer": "who", "time": "when", "keep": ["store", "position"]}


def random_lines(seed):
    """Shuffled lines, and what is true of each order."""
    chance, lines, orders = random.Random(seed), [], {}
    for order in map(str, range(1000, 1200)):
        facts = {
            "who": chance.choice(["c1", "c2", "c3", None]),
            "when": datetime(2024, 11, 1) + timedelta(hours=chance.randrange(24 * 500)),
            "store": chance.choice(["north", "South", "NA", None]),
            "position": chance.choice("123"),
        }
        skus = chance.sample([f"s{n}" for n in range(12)], chance.randint(1, 5))
        orders[order] = {**facts, "items": set(skus)}
        for at, sku in enumerate(skus):
            blank = {"store": None} if at and chance.random() < 0.2 else {}
            name = chance.choice([f"n{int(sku[1:]) % 9}"] * 3 + ["other", "typo", None])
            lines.append({"order": order, "sku": sku, "name": name, **facts, **blank})
    chance.shuffle(lines)
    return pd.DataFrame(lines), orders


def by_id(data):
    data = bk.read(data)
    return dict(zip(data.ids, map(set, data.to_arrow().to_pylist()), strict=True))


@pytest.fixture(params=["frame", "folder", "scan"])
def reader(request, tmp_path):
    def read(lines, **options):
        if request.param == "frame":
            return bk.read(lines, **options)
        lines[::2].to_csv(tmp_path / "a.csv", index=False)
        others = lines[1::2].iloc[:, ::-1].rename(columns=str.upper)
        others[:100].to_csv(tmp_path / "b.csv", index=False)
        others[100:].to_csv(tmp_path / "c.csv", index=False)
        return (bk.scan if request.param == "scan" else bk.read)(tmp_path, **options)

    return read


@pytest.fixture(scope="module")
def data():
    return bk.read(random_lines(0)[0], **FULL)


@pytest.mark.parametrize("seed", range(3))
def test_where_equals_a_plain_filter(reader, seed):
    lines, orders = random_lines(seed)
    data = reader(lines, **FULL)
    assert data.attributes.column_names == ["customer", "time", "store", "position"]
    assert [tuple(row.values()) for row in data.attributes.to_pylist()] == [
        tuple(orders[order].values())[:4] for order in bk.read(data).ids
    ]
    spring, summer = datetime(2025, 3, 1), datetime(2025, 7, 1)
    for conditions, holds in [
        ({"STORE": "south"}, lambda o: o["store"] == "South"),
        (
            {"store": ["NA", None], "position": 2},
            lambda o: o["store"] in ("NA", None) and o["position"] == "2",
        ),
        ({"customer": None}, lambda o: o["who"] is None),
        ({"since": "1 March 2025", "until": "2025-Q3"}, lambda o: spring <= o["when"] < summer),
        ({"month": [12, "January"]}, lambda o: o["when"].month in (12, 1)),
        ({"month": "dec 2024"}, lambda o: f"{o['when']:%Y%m}" == "202412"),
        ({"quarter": "q1", "year": "2026"}, lambda o: o["when"].year == 2026),
        ({"weekday": ("SAT", "sunday")}, lambda o: o["when"].weekday() >= 5),
        ({"week": range(10, 20)}, lambda o: 10 <= o["when"].isocalendar().week < 20),
        (
            {"hour": range(12), "size": range(3, 99)},
            lambda o: o["when"].hour < 12 and len(o["items"]) > 2,
        ),
        (
            {"time": orders["1000"]["when"].date()},
            lambda o: o["when"].date() == orders["1000"]["when"].date(),
        ),
    ]:
        part, expected = (
            data.where(**conditions),
            {k: o["items"] for k, o in orders.items() if holds(o)},
        )
        assert by_id(part) == expected != {}
        assert part.item_counts() == Counter(item for items in expected.values() for item in items)


@pytest.mark.parametrize("seed", range(3))
def test_groups_equal_a_plain_grouping(seed):
    lines, orders = random_lines(seed)
    data, expected = bk.read(lines, **FULL), defaultdict(dict)
    for order, facts in orders.items():
        expected[facts["store"]][order] = facts["items"]
    found = [(store, by_id(part)) for store, part in data.groups("store").items()]
    assert found == [(store, expected[store]) for store in ("NA", "South", "north")]
    assert [day[:2] for day in data.groups("weekday")] == ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]


@pytest.mark.parametrize("seed", range(3))
def test_each_code_takes_its_commonest_name(reader, seed):
    lines, orders = random_lines(seed)
    names = {}
    for sku in sorted(set(lines.sku), key=lambda sku: (-(lines.sku == sku).sum(), sku)):
        counts = Counter(lines.name[lines.sku == sku].dropna())
        name = min(counts, key=lambda name: (-counts[name], name))
        names[sku] = f"{name} ({sku})" if name in names.values() else name
    data = reader(lines, **LINES, label="name")
    assert by_id(data) == {order: set(map(names.get, o["items"])) for order, o in orders.items()}
    levels = data.with_categories({"s1": "by code", names["s2"]: "by name"}).catalogue.levels
    assert levels == {"category": {names["s1"]: "by code", names["s2"]: "by name"}}


def test_returns_match_by_code_and_leave_attributes_in_step(reader):
    rows = [
        (1, "A", "Tea", 1, "x", "north"),
        (2, "B", "Tea", 1, "x", "south"),
        (2, "C", "NULL", 1, "x", "south"),
        (2, "D", "Postage", 1, "x", "south"),
        (1, "A", "damaged", -1, "x", "depot"),
    ]
    lines = pd.DataFrame(rows, columns=["order", "sku", "name", "units", "who", "store"])
    options = {"label": "name", "quantity": "units", "customer": "who", "keep": "store"}
    data = reader(lines, **LINES, **options, missing="postage", fold_case=True)
    assert list(by_id(data).values()) == [{"tea", "c"}]
    assert data.attributes.to_pylist() == [{"customer": "x", "store": "south"}]
    assert data.with_categories({"B": "drinks"}).catalogue.levels["category"] == {"tea": "drinks"}


@pytest.mark.parametrize(
    ("columns", "options", "first"),
    [
        ({"a": [1, 0], "b": [1, 1]}, {}, {"a", "b"}),
        ({"a": ["x", "y"]}, {"layout": "table"}, {"a=x"}),
        ({"a": ["x", "y"]}, {"layout": "table", "columns": ["a", "shop"]}, {"a=x", "shop=n"}),
        ({"a": [["x", "y"], ["y"]]}, {}, {"x", "y"}),
        ({"a": ["x;y", "y"]}, {"item": "a", "split": ";"}, {"x", "y"}),
        ({"a": ["x", "y"], "b": ["y", None]}, {"layout": "basket"}, {"x", "y"}),
    ],
)
def test_every_layout_keeps_columns(columns, options, first):
    data = bk.read(pa.table({"shop": ["n", "s"], **columns}), keep="shop", **options)
    assert by_id(data.where(shop="n")) == {0: first}


@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [1.0, 2.5],
        [Decimal("1.5"), Decimal(2)],
        [date(2025, 1, 2), date(2025, 1, 3)],
        [datetime(2025, 1, 2, 3, tzinfo=UTC), datetime(2025, 1, 2, 4, tzinfo=UTC)],
        [b"a", b"b"],
    ],
)
def test_kept_columns_keep_their_type(values):
    lines = {"order": [1, 2, 3, 1], "sku": list("abcd"), "x": [*values, None, values[0]]}
    data = bk.read(
        pa.table({**lines, "none": [None] * 4}), **LINES, keep=["x", "none"], missing=["?", 0]
    )
    assert data.attribute("x").to_pylist() == [*values, None]
    assert data.where(x=values[0], none=None).ids == data.groups("x")[values[0]].ids == [1]
    assert data.groups("none") == {}


@pytest.mark.parametrize("read", [bk.read, bk.scan])
def test_partitions_and_files_are_kept(tmp_path, read):
    lines, orders = random_lines(0)
    lines.drop(columns="store").to_parquet(tmp_path / "sales", partition_cols=["position"])
    data = read(tmp_path / "sales", **LINES, keep=["position", "file"], label="name")
    assert set(by_id(data.where(position=3))) == {
        k for k, o in orders.items() if o["position"] == "3"
    }
    assert len(data.attribute("file").unique()) == 3


@pytest.mark.parametrize(
    "kind",
    [list, np.array, pa.array, pd.Series, pl.Series, lambda flags: pa.chunked_array([flags])],
)
def test_a_mask_may_be_any_column_of_flags(kind):
    assert bk.read([["a"], ["b"], ["c"]]).where(kind([True, False, True])).ids == [0, 2]


@pytest.mark.parametrize(
    "since",
    [
        "2025-04",
        "April 2025",
        "2025q2",
        "1.4.2025",
        "Apr 1, 2025",
        20250401,
        "2025-04-01 00:00",
        date(2025, 4, 1),
        np.datetime64("2025-04-01"),
        pd.Timestamp("2025-04-01", tz="Asia/Tokyo"),
    ],
)
def test_dates_come_as_people_write_them(data, since):
    assert data.where(since=since).ids == data.where(since=datetime(2025, 4, 1)).ids


def test_times_that_are_numbers_take_numbers():
    data = bk.read({"order": [1, 2, 3], "sku": list("abc"), "t": [5, 6, 7]}, **LINES, time="t")
    assert data.where(since="6", until=7).ids == [2]
    with pytest.raises(bk.InputError, match="plain numbers"):
        data.where(since="2025-01-01")


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"store": ["north", "suoth"]}, "no store 'suoth'. Did you mean 'South'"),
        ({"stor": "north"}, "Did you mean 'store'"),
        ({"month": "2019-03"}, "run from 2024-11 to 2026-03"),
        ({"month": "Q1"}, "no month"),
        ({"weekday": 1}, "Choose from 'Monday'"),
        ({"time": "2025-03"}, "is a period"),
        ({"since": "3/4/2025"}, "day or its month first"),
        ({"since": "soon"}, "takes a date"),
        ({"since": "10:30"}, "takes a date"),
        ({"since": "2025-13"}, "takes a date"),
        ({"since": "2025-02", "until": "2025-02"}, "exclusive"),
    ],
)
def test_a_bad_condition_is_refused(data, conditions, message):
    with pytest.raises(bk.InputError, match=message):
        data.where(**conditions)


@pytest.mark.parametrize("mask", [[True], [0, 1], "store", lambda row: True, {"a": 1}])
def test_a_bad_mask_is_refused(mask):
    with pytest.raises(bk.InputError, match="A mask is"):
        bk.read([["a"], ["b"]]).where(mask)


def test_an_empty_choice_says_why(reader):
    part = reader(random_lines(0)[0], **FULL).where(since=2030)
    assert (len(bk.read(part)), part.notes[-1]) == (0, "No transaction meets all the conditions.")


def test_a_scan_refuses_groups(tmp_path):
    random_lines(0)[0].to_csv(path := tmp_path / "lines.csv", index=False)
    with pytest.raises(bk.InputError, match="groups needs transactions in memory"):
        bk.scan(path, **FULL).groups("store")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "name"}, "differ in their (name|NAME)"),
        ({"keep": "time"}, "cannot take the column"),
        ({"keep": "store", "skip_columns": "store"}, "in use"),
        ({"keep": "shop"}, "no column 'shop'"),
        ({"label": "sku"}, "two columns"),
        ({"label": "name", "split": ";"}, "label does not apply"),
    ],
)
def test_a_bad_column_is_refused(reader, options, message):
    with pytest.raises(bk.InputError, match=message):
        reader(random_lines(0)[0].rename(columns={"when": "time"}), **LINES, **options)
