import errno
import gzip
import pickle
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import basketry as bk
from basketry.reading import scanner
from basketry.reading.assembly import whole
from basketry.reading.assembly.gathering import hashes_of
from basketry.reading.text import files
from tests.mining.test_spilling import leaving_no_files

LINES = {"transaction": "order", "item": "product"}
PRODUCTS = ["tea", "Tea", "jam", "whole milk", "NA", "007", "café"]


@pytest.fixture(autouse=True)
def tiny_room(monkeypatch, tiny_blocks):
    monkeypatch.setattr(scanner, "room_in", lambda memory: 128)


def contents(data):
    """All that a miner or a user can see, apart from the order of keyed transactions."""
    data = bk.read(data)
    amounts = data.amounts.values()
    entries = list(zip(data.to_arrow().flatten().to_pylist(), *amounts, strict=True))
    spans = zip(data.rows.offsets, data.rows.offsets[1:], strict=False)
    weights = [1] * len(data) if data.weights is None else data.weights.tolist()
    rows = zip(data.ids, weights, (sorted(entries[a:b]) for a, b in spans), strict=True)
    return sorted(rows), data.item_counts()


def order_lines(seed, lines):
    random = np.random.default_rng(seed)
    orders = random.integers(max(lines // 3, 1), size=lines)
    rows = [
        f"{order % 3},o{order},{random.choice(PRODUCTS)},{random.integers(4)},2,{order % 4 + 1}\n"
        for order in orders
    ]
    return "shop,order,product,units,price,times\n0,o0,tea,1,2,1\n0,o0,jam,1,2,1\n" + "".join(rows)


@settings(max_examples=60)
@given(
    st.integers(0, 1000),
    st.sampled_from([1, 20, 300]),
    st.fixed_dictionaries(
        {},
        optional={
            "transaction": st.just(["shop", "order"]),
            "quantity": st.just("units"),
            "price": st.just("price"),
            "weight": st.just("times"),
            "fold_case": st.just(True),
            "missing": st.just("NA"),
            "max_basket_size": st.integers(3, 6),
        },
    ),
)
def test_order_lines_in_any_order_equal_read(seed, lines, options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.csv")
        path.write_text(order_lines(seed, lines), encoding="utf-8")
        on_disk, expected = (one(path, **LINES | options) for one in (bk.scan, bk.read))
    assert contents(on_disk) == contents(expected)
    assert (len(on_disk), on_disk.total) == (len(expected), expected.total)
    assert on_disk.item_counts() == expected.item_counts()
    assert [note[:30] for note in on_disk.notes] == [note[:30] for note in expected.notes]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("tea,jam\ntea\nTEA,scone,jam\n" * 40, {"fold_case": True}),
        ("tea,jam\n" + "1,0\n0,0\n1,1\n" * 40, {}),
        (
            "age,town\n" + "".join(f"{age * age % 97},t{age % 3}\n" for age in range(90)),
            {"layout": "table", "bins": 3},
        ),
    ],
    ids=["basket", "onehot", "table"],
)
def test_other_layouts_equal_read(write, text, options):
    path = write(text)
    assert contents(bk.scan(path, **options)) == contents(bk.read(path, **options))


def test_an_order_may_span_the_files_of_a_folder_or_a_pattern(write, tmp_path):
    write("order,product\n1,tea\n2,tea\n", "a.csv")
    write(gzip.compress(b"product,order\njam,1\njam,3\n"), "b.csv.gz")
    write("", "_SUCCESS")
    write(b"\0", ".a.csv.crc")
    for source in (tmp_path, tmp_path / "*.csv*"):
        data = bk.read(bk.scan(source, **LINES))
        assert dict(zip(data.ids, data.to_arrow().to_pylist(), strict=True)) == {
            "1": ["tea", "jam"],
            "2": ["tea"],
            "3": ["jam"],
        }


def test_a_name_that_looks_like_a_pattern_is_taken_as_it_is(write):
    data = bk.scan(write("tea,jam\ntea\n", "week[1].csv"))
    assert repr(data).startswith("<Scanned: 2 baskets of 2 items>")


@pytest.mark.parametrize(
    "keys",
    [pa.array([1, 2, 1]), pa.array([b"\xff", b"", b"\xff"]), pa.array([3, 4, 3], pa.date32())],
)
def test_equal_keys_of_any_type_hash_alike(keys):
    first, second, third = hashes_of(keys)
    assert first == third == hashes_of(keys[2:])[0] != second


def test_refusals_name_their_cause(write, tmp_path):
    path = write("order,product\n1,tea\n1,jam\n")
    other = write("order,thing\n1,tea\n", "other.csv")
    for source, options, cause in [
        ([["tea"]], {}, "use read"),
        (tmp_path / "*.dat", {}, "no files at"),
        (tmp_path / "absent.csv", {}, "Cannot read"),
        (tmp_path, LINES, f"{other}.*no column 'product'"),
        (path, {"weight": [1, 2]}, "weight names a column"),
        (path, {"temp_dir": tmp_path / "absent", **LINES}, "temp_dir"),
        (write("", "empty.txt"), {}, "no transactions"),
        (write('order,product\n1,"a,b"\n2,"b,c"\n', "unsplit.txt"), LINES, "split"),
    ]:
        with leaving_no_files(), pytest.raises(bk.InputError, match=cause):
            bk.scan(source, **options)


def test_a_file_that_changes_while_it_is_read_is_refused(write):
    path, blocks = write("tea,jam\ntea\n" * 50), files.text_blocks

    def growing(*arguments):
        yield from blocks(*arguments)
        path.write_text("tea\n")

    with (
        patch("basketry.reading.formats.text_blocks", growing),
        pytest.raises(bk.InputError, match="changed while it was being read"),
    ):
        bk.scan(path)


def test_later_changes_to_the_file_do_not_matter(write):
    path = write("tea,jam\ntea\n" * 50)
    data = bk.scan(path)
    path.unlink()
    assert bk.mine_itemsets(data, min_count=1).counts.tolist() == [100, 50, 50]


def test_a_full_disk_is_named_and_nothing_is_left(write, tmp_path):
    path, folder = write(order_lines(0, 100)), tmp_path / "spill"
    folder.mkdir()
    with (
        leaving_no_files(),
        patch.object(pickle, "dump", side_effect=OSError(errno.ENOSPC, "No space left")),
        pytest.raises(bk.InputError, match=f"{folder}: No space left.*temp_dir"),
    ):
        bk.scan(path, temp_dir=folder, **LINES)
    with leaving_no_files():
        data = bk.scan(path, temp_dir=folder, **LINES)
        assert list(folder.iterdir()) == []
        del data


@pytest.mark.parametrize("name", ["big.csv", "big.csv.gz", "big.parquet"])
def test_read_refuses_early_what_would_not_fit(name, write, monkeypatch):
    numbers = np.random.default_rng(0).integers(10**6, size=(200_000, 2))
    text = "".join(f"{a},{b}\n{a}\n" for a, b in numbers).encode()
    path = write(gzip.compress(text, 1) if name.endswith("gz") else text, name)
    if name.endswith("parquet"):
        pq.write_table(pa.table({"items": numbers.tolist() * 2}), path)
        monkeypatch.setattr("basketry.reading.formats.parquet.ROWS_PER_BATCH", 1000)
    monkeypatch.setattr(files, "BLOCK_SIZE", 1 << 14)
    monkeypatch.setattr(whole, "_SAMPLE_BYTES", 500_000)
    monkeypatch.setattr(whole, "available_memory", lambda: 4_000_000)
    with (
        patch.object(whole, "cells_of", wraps=whole.cells_of) as measured,
        pytest.raises(bk.InputError, match=r"about .* MB of memory.*Use scan"),
    ):
        bk.read(path)
    assert sum(len(call.args[0]) for call in measured.call_args_list) < 50_000
    monkeypatch.setattr(whole, "available_memory", lambda: 40_000_000)
    assert len(bk.read(path)) == 400_000


def test_what_needs_everything_in_memory_says_so(write, monkeypatch):
    data = bk.scan(write(order_lines(0, 100)), quantity="units", **LINES)
    monkeypatch.setattr("basketry.data.disk.scanned.available_memory", lambda: 100)
    with pytest.raises(bk.InputError, match=r"needs all .* in memory"):
        bk.read(data)
