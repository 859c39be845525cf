import gzip
import io
import json
import sys
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry.reading.text import files

NESTED = [[["a", "b"], ["c"], ["a"]], [["c"]], [["b"], ["b"]]]
FLAT = [["home", "cart", "home"], ["cart"], ["home", "home", "pay", "cart"]]
ONE_BY_ONE = [[[item] for item in row] for row in FLAT]
ROLES = {"customer": "customer", "time": "time", "item": "item"}


def lists(data):
    return data.to_arrow().to_pylist()


def spmf(sequences):
    return "".join(
        " ".join([*(word for event in one for word in (*event, "-1")), "-2\n"]) for one in sequences
    )


def random_sequences(random, size):
    def event():
        return list(map(str, random.sample(range(12), random.choice([0, 1, 1, 1, 2, 4]))))

    return [[event() for _ in range(random.randrange(6))] for _ in range(size)]


@pytest.fixture
def written(tmp_path):
    def write(text, name="data.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pa.array,
        pd.Series,
        pl.Series,
        lambda rows: pa.chunked_array([rows[:1], rows[1:]]),
        lambda rows: pa.array([rows[2], *rows])[1:],
        lambda rows: pa.table({"id": [7, 8, 9], "history": rows}),
        lambda rows: pa.table({"history": rows}).to_pandas(),
        lambda rows: pl.DataFrame({"history": rows}),
        lambda rows: [np.array(row, object) if isinstance(row[0], str) else row for row in rows],
        lambda rows: dict(zip("xyz", rows, strict=True)),
    ],
)
@pytest.mark.parametrize(("rows", "expected"), [(NESTED, NESTED), (FLAT, ONE_BY_ONE)])
def test_lists_of_any_library(make, rows, expected):
    assert lists(bk.read_sequences(make(rows))) == expected


def test_an_event_is_a_set_and_an_empty_one_takes_a_step():
    rows = [[["a", "a"], [], None, ("b", None)], None, ["c", {"a"}]]
    expected = [[["a"], [], [], ["b"]], [], [["c"], ["a"]]]
    assert lists(bk.read_sequences(rows)) == expected
    assert (
        lists(bk.read_sequences(pa.array([[["a", "a"], [], None, ["b", None]], None])))
        == (expected[:2])
    )


def test_zeros_and_ones_are_items():
    for rows in [[0, 1, 1], [1, 0, 1]], np.array([[0, 1, 1], [1, 0, 1]]):
        assert lists(bk.read_sequences(rows)) == [[[0], [1], [1]], [[1], [0], [1]]]


def test_options_clean_the_items():
    data = bk.read_sequences(["A>x>a", "b"], split=">", missing=["x"], fold_case=True)
    assert lists(data) == [[["a"], ["a"]], [["b"]]]


@pytest.mark.parametrize("seed", range(5))
def test_spmf_equals_its_lists_across_blocks(seed, written, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_SIZE", 100)
    sequences = random_sequences(Random(seed), 80)
    data = bk.read_sequences(written(spmf(sequences)))
    assert lists(data) == sequences
    held = Counter(item for one in sequences for item in {x for event in one for x in event})
    assert data.item_counts() == held


@pytest.mark.parametrize(
    "text",
    [
        "1 2 -1 3 -1 -2\n3 -1 -2\n",
        "1 2 -1 3 -2\n3 -2",
        "1 2 -1 3 -1\n3 -1\n",
        "\ufeff# remark\r\n\r\n 1  2\t-1 3 -1 -2 \r\n% another\r\n3 -1 -2 # last\r\n",
        "<0> 1 2 -1 <4> 3 -1 -2\n<0> 3 -1 -2\n",
        "@CONVERTED_FROM_TEXT\n@ITEM=7=1\n@ITEM=-1=|\n7 2 -1 3 -1 -2\n3 -1 -2\n",
    ],
)
def test_spmf_as_it_is_found(text, written):
    assert lists(bk.read_sequences(written(text))) == [[["1", "2"], ["3"]], [["3"]]]


def test_spmf_from_several_files_and_standard_input(written, tmp_path, monkeypatch):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(spmf(NESTED).encode()))
    written(spmf(NESTED[:1]), "b.txt")
    assert lists(bk.read_sequences(tmp_path)) == NESTED + NESTED[:1]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(spmf(NESTED).encode())))
    assert lists(bk.read_sequences("-")) == NESTED


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("1 x -1 -2", "has 'x', which is neither"),
        ("1 -3 -2", "has '-3'"),
        ("1[4] -1 -2 SUtility:4", r"has '1\[4\]'"),
        ("1 -1 2", "does not end with -2"),
        ("1 -1 -2 2 -1 -2", "goes on after -2"),
        ("<2> 1 -1 <2> 3 -1 -2", "has the time '<2>' out of order"),
        ("1 <2> 3 -1 -2", "has the time '<2>' out of order"),
    ],
)
def test_a_malformed_line_is_named(line, fault, written, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_SIZE", 50)
    path = written("# remark\n\n" + "1 2 -1 3 -1 -2\n" * 40 + line + "\n1 -1 -2\n")
    with pytest.raises(bk.InputError, match=f"Line 43 of .*data.txt {fault}"):
        bk.read_sequences(path)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_rows_of_text_keep_order_and_repeats(separator, written):
    text = "".join(separator.join(row + [""] * (4 - len(row))) + "\n\n" for row in FLAT)
    assert lists(bk.read_sequences(written(text, "clicks.csv"))) == ONE_BY_ONE


@pytest.mark.parametrize(("rows", "expected"), [(NESTED, NESTED), (FLAT, ONE_BY_ONE)])
def test_list_columns_in_files(rows, expected, written, tmp_path):
    table = pa.table({"user": ["x", "y", "z"], "history": rows})
    pq.write_table(table, tmp_path / "data.parquet")
    pd.DataFrame(table.to_pydict()).to_csv(tmp_path / "data.csv", index=False)
    written("\n".join(map(json.dumps, table.to_pylist())), "data.jsonl")
    for kind in ("parquet", "csv", "jsonl"):
        data = bk.read_sequences(tmp_path / f"data.{kind}", customer="user")
        assert (lists(data), data.ids) == (expected, ["x", "y", "z"])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("reader", [bk.read, bk.scan, None])
def test_orders_equal_a_plain_grouping(seed, reader, tmp_path):
    random, lines, expected = Random(seed), [], defaultdict(lambda: defaultdict(set))
    for order in range(60):
        customer = random.choice([*"vwxyz", None])
        time = random.choice([None, *(datetime(2025, 1, 20) + timedelta(n) for n in range(6))])
        for item in random.sample("abcde", 2):
            lines.append((order, customer, time, item))
            if customer and time:
                expected[customer][time].add(item)
    random.shuffle(lines)
    path, options = tmp_path / "lines.csv", {"transaction": "order", **ROLES}
    pd.DataFrame(lines, columns=["order", *ROLES]).to_csv(path, index=False)
    data = (
        bk.read_sequences(reader(path, **options)) if reader else bk.read_sequences(path, **options)
    )
    times = np.split(data.times.astype("datetime64[us]"), data.offsets[1:-1])
    assert {
        customer: list(zip(own.tolist(), map(set, events), strict=True))
        for customer, own, events in zip(data.ids, times, lists(data), strict=True)
    } == {customer: sorted(events.items()) for customer, events in expected.items()}
    for words in ("with no customer", "with no time", "at the same time"):
        assert words in repr(data)


def test_plain_numbers_give_only_the_order():
    lines = {"customer": [1, 1, 1, 1], "time": ["10", "9", "9", "100"], "item": list("cabd")}
    data = bk.read_sequences(lines, **ROLES)
    assert (lists(data), data.times) == ([[["a", "b"], ["c"], ["d"]]], None)
    with pytest.raises(bk.InputError, match="no dates"):
        bk.mine_sequences(data, max_gap="3d")


def test_labels_and_returns_carry_over():
    lines = {
        "customer": [1, 1, 1],
        "time": ["2025-01-01", "2025-01-02", "2025-01-03"],
        "item": [10, 11, 10],
        "name": ["tea", "jam", "tea"],
        "units": [1, 1, -1],
    }
    data = bk.read_sequences(lines, **ROLES, label="name", quantity="units")
    assert lists(data) == [[["jam"]]]
    assert "cancelled" in repr(data)


@pytest.mark.parametrize("given", [{}, {"customer": "member"}, {"item": "name"}])
def test_order_lines_get_a_call_that_works(given, tmp_path):
    bk.datasets.order_lines(300).to_pandas().to_csv(path := tmp_path / "sales.csv", index=False)
    with pytest.raises(bk.InputError, match="looks like order lines") as refusal:
        bk.read_sequences(path, **given)
    options = given | refusal.value.suggestion
    assert (options["customer"], options["time"]) == ("member", "placed")
    assert bk.read_sequences(path, **options).times is not None


def test_a_log_of_clicks_gets_a_call_that_works(written):
    rows = [f"s{n},{step},{page}" for n in range(30) for step, page in enumerate(FLAT[n % 3])]
    path = written("\n".join(["session,step,page", *rows]), "log.csv")
    with pytest.raises(bk.InputError) as refusal:
        bk.read_sequences(path)
    assert lists(bk.read_sequences(path, **refusal.value.suggestion)) == ONE_BY_ONE * 10


def test_a_file_of_baskets_is_doubted(written):
    baskets = bk.datasets.shop(200).to_arrow().to_pylist()
    path = written("\n".join(map(",".join, baskets)), "baskets.csv")
    with pytest.raises(bk.InputError, match=r"look like baskets.*use read\(\)") as refusal:
        bk.read_sequences(path)
    assert len(bk.read_sequences(path, **refusal.value.suggestion)) == 200


def test_read_points_to_read_sequences(written):
    for source in (written("1 -1 2 -1 -2\n"), NESTED, pa.array(NESTED), pd.Series(NESTED)):
        with pytest.raises(bk.InputError, match="read_sequences"):
            bk.read(source)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (lambda: bk.read(FLAT), {}, "no customer or time"),
        (lambda: [{"a", "b"}], {}, "A set has no order"),
        (lambda: FLAT, {"weight": [1, 2, 3]}, "weight does not apply"),
        (lambda: FLAT, {"max_basket_size": 2}, "max_basket_size does not apply"),
        (lambda: FLAT, {"time": 0}, "time needs customer"),
        (lambda: bk.read_sequences(FLAT), {"fold_case": True}, "already read"),
        (lambda: pd.DataFrame({"a": [True, False], "b": [True, True]}), {}, "have no order"),
        (lambda: pa.table({"id": [1, 1, 2], "pages": FLAT}), {"customer": "id"}, "the same 'id'"),
        (
            lambda: bk.read({"customer": [1], "time": [1], "item": [1]}, **ROLES, weight=[2]),
            {},
            "weight does not apply",
        ),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(bk.InputError, match=message):
        bk.read_sequences(source(), **options)


def test_parts_keep_their_ids_and_drop_unused_items():
    data = bk.read_sequences(dict(zip("xyz", NESTED, strict=True)))
    part = data.take([2, 1])
    assert (lists(part), part.ids) == (NESTED[:0:-1], ["z", "y"])
    assert part.item_counts() == {"b": 1, "c": 1}
    first, second = data.split(2 / 3, seed=1)
    assert (len(first), len(second)) == (2, 1)
    joined = zip(first.ids + second.ids, lists(first) + lists(second), strict=True)
    assert sorted(joined) == list(zip("xyz", NESTED, strict=True))
