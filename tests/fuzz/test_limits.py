"""Past a limit comes a quick refusal, and below it no more memory than the job needs."""

import gzip
import json
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

import basketry as bk
from basketry.data import arrow
from basketry.data.rows import take_rows
from basketry.kernels.arrays import Rows
from basketry.reading.text import files


@pytest.mark.parametrize(
    "make",
    [
        lambda rows: np.broadcast_to(True, (rows, 2)),
        lambda rows: sparse.coo_array((rows, 2)),
        lambda rows: pa.table({"items": pa.Array.from_buffers(pa.null(), rows, [None])}),
        range,
    ],
)
def test_too_many_rows_are_refused_before_any_is_read(make):
    with pytest.raises(bk.InputError, match="2,147,483,648 rows"):
        bk.read(make(2**31))


def test_rows_are_found_beyond_offset_2_to_the_31():
    end = np.arange(5, dtype=np.int32)  # The only part of the 8 GiB that exists.
    claim = {"data": (end.ctypes.data - 4 * 2**31, False), "shape": (2**31 + 5,)}
    items = np.asarray(SimpleNamespace(__array_interface__=end.__array_interface__ | claim))
    rows = Rows(np.array([0, 2**31 + 1, 2**31 + 5]), items)
    taken = take_rows(rows, np.array([1])).items.tolist()
    assert taken == [1, 2, 3, 4]


def test_a_sparse_matrix_may_be_of_any_width():
    matrix = sparse.csr_array(([1, 1], [5, 2**40], [0, 2]), (1, 2**41))
    assert bk.read(matrix).item_counts() == {5: 1, 2**40: 1}


@pytest.mark.parametrize("name", ["a.csv", "a.arff", "a.jsonl"])
def test_an_endless_line_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_ROW", 1000)
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(b"a" * (3 << 20)))
    with pytest.raises(bk.InputError, match="a line of over 1,000 characters"):
        bk.read(path)


def test_a_json_document_may_be_one_line_of_any_length(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_ROW", 1000)
    (path := tmp_path / "a.json").write_text(json.dumps([["tea", "jam"]] * 100_000))
    assert len(bk.read(path)) == 100_000


def test_names_that_would_overflow_their_offsets_are_refused(monkeypatch):
    monkeypatch.setattr(arrow, "MOST_NAME_BYTES", 1000)
    with pytest.raises(bk.InputError, match="2 GiB"):
        bk.read([["a" * 600, "b" * 600]])


def test_a_name_of_a_million_characters(tmp_path):
    name = "é" * 1_000_000
    (tmp_path / "a.csv").write_text(f"{name},b\nb\n{name},b,c\n", encoding="utf-8")
    bk.mine_itemsets(tmp_path / "a.csv", min_count=2).save(tmp_path / "a.parquet")
    assert ["b", name] in [row.items for row in bk.Itemsets.load(tmp_path / "a.parquet")]


def test_baskets_of_5_000_items():
    data = bk.read([list(range(5_000))] * 2 + [[0]])
    closed = bk.mine_itemsets(data, min_count=2, kind="closed")
    assert sorted(closed["length"]) == [1, 5_000]
    with pytest.raises(bk.TooManyResults):
        bk.mine_itemsets(data, min_count=2, max_memory="100MB")


def test_more_bins_than_values_give_each_its_own():
    data = bk.read([{"n": 1}, {"n": 2}, {"n": 5}], layout="table", bins={"n": 10**30})
    assert set(data.item_counts()) == {"n=1", "n=[2, 5)", "n=5"}


@pytest.mark.parametrize("option", ["min_support", "min_confidence", "min_lift"])
def test_a_number_too_large_for_a_float_is_refused(option):
    with pytest.raises(bk.InputError, match=option):
        bk.mine_rules([[1, 2]], **{option: 10**400})
