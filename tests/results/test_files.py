import csv
import io
import json
import sys
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from basketry import InputError, Itemsets, Rules, read
from basketry.results.files import excel, writer
from tests.results.naive import baskets, itemsets_of, rules_of

AWKWARD = [["a,b", '12" pizza', "=1+1"], ["=1+1", "<b>x</b>", "back\\slash\n\x01", "牛奶"], ["007"]]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "rules.parquet"
    rules_of(baskets("2xabc ac b")).save(path)
    return path


@pytest.mark.parametrize("data", [AWKWARD, [[-1, 20, 3], [3]], [[b"\xff", b"a"]]])
@pytest.mark.parametrize("rows", [0, 100])
def test_a_saved_result_comes_back_whole(data, rows, tmp_path):
    rules = rules_of(data, min_length=1).with_measures("conviction").evaluate(data[:1])
    for result in (rules.head(rows), itemsets_of(data).head(rows)):
        result.save(tmp_path / "saved.parquet")
        loaded = type(result).load(tmp_path / "saved.parquet")
        assert loaded.to_arrow().schema == result.to_arrow().schema
        assert repr(list(loaded)) == repr(list(result))
        assert loaded.summary() == result.summary()


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary(1)])
def test_ids_that_are_bytes_become_text(kind):
    lines = pa.table({"k": pa.array([b"\xff"] * 2, kind), "i": ["a", "b"]})
    matches = rules_of(baskets("ab")).matches(read(lines, transaction="k", item="i"))
    writer("jsonl")([matches], file := io.BytesIO())
    assert json.loads(file.getvalue().splitlines()[0])["transaction"] == "\\xff"


def test_other_tools_see_plain_lists(saved):
    assert pq.read_schema(saved).field("antecedent").type.value_type == pa.string()


def test_format_version_1_always_opens():
    rules = Rules.load(Path(__file__).with_name("format_1.parquet"))
    assert list(rules) == [
        (["jam"], ["bread"], 2, 2, 3, 0.5, 1, 4 / 3, np.inf),
        (["bread"], ["jam"], 2, 3, 2, 0.5, 2 / 3, 4 / 3, 1.5),
    ]
    assert rules.summary().splitlines() == [
        "2 rules from 4 transactions of 3 items",
        "min_count=1",
        "Saved in format version 1.",
    ]


def test_damage_to_any_byte_is_refused_or_harmless(saved):
    rows, whole = list(Rules.load(saved)), saved.read_bytes()
    for at in range(0, len(whole), 7):
        saved.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            assert list(Rules.load(saved)) == rows
        except InputError as error:
            assert saved.name in str(error)
    saved.write_bytes(whole[:-9])
    with pytest.raises(InputError, match="damaged"):
        Rules.load(saved)


@pytest.mark.parametrize(
    ("described", "columns", "message"),
    [
        ({"format_version": 2}, {}, "newer Basketry"),
        ({"kind": "itemsets"}, {}, "holds itemsets, not rules"),
        ({"rows": 10}, {}, "have changed"),
        ({"transactions": 5}, {}, "disagree"),
        ({"transactions": "4"}, {}, "damaged"),
        ({}, {"count": [-1] * 9}, "impossible"),
        ({}, {"antecedent_count": [1] * 9}, "impossible"),
        ({}, {"antecedent": [["b", "a"]] * 9}, "ascend"),
        ({}, {"antecedent": [[None, "a"]] * 9}, "null"),
        ({}, {"count": [None, *[1] * 8]}, "gaps"),
    ],
)
def test_an_altered_file_is_refused(saved, described, columns, message):
    description = json.loads(pq.read_metadata(saved).metadata[b"basketry"]) | described
    table = pa.table(pq.read_table(saved).to_pydict() | columns)
    pq.write_table(table.replace_schema_metadata({"basketry": json.dumps(description)}), saved)
    with pytest.raises(InputError, match=message):
        Rules.load(saved)


def test_foreign_and_missing_files_are_refused(saved):
    pq.write_table(pa.table({"count": [1]}), saved)
    for path in (saved, __file__):
        with pytest.raises(InputError, match="not a result that Basketry saved"):
            Itemsets.load(path)
    with pytest.raises(InputError, match="No such file"):
        Itemsets.load(saved.with_name("absent.parquet"))
    with pytest.raises(InputError, match=r"\.parquet"):
        itemsets_of(AWKWARD).save(saved.with_suffix(".pickle"))


@pytest.mark.parametrize("data", [AWKWARD, [[-1, 20, 3], [3]]])
def test_text_formats_keep_every_item_and_number(data, tmp_path, monkeypatch):
    monkeypatch.setattr("basketry.results.files.lines._ROWS_PER_TASK", 2)
    rules = rules_of(data, min_length=1).with_measures("conviction")
    expected = rules.to_arrow().to_pylist()
    for kind in ("csv", "jsonl", "parquet"):
        with (tmp_path / kind).open("wb") as file:
            batches = [rules.head(0), rules.head(3), rules.take(np.arange(3, len(rules)))]
            writer(kind)(batches, file)
    lines = (tmp_path / "jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line, parse_constant=pytest.fail) for line in lines] == [
        row | {"conviction": min(row["conviction"], sys.float_info.max)} for row in expected
    ]
    with (tmp_path / "csv").open(encoding="utf-8") as file:
        assert [
            {name: (json.loads if cell[0] == "[" else float)(cell) for name, cell in row.items()}
            for row in csv.DictReader(file)
        ] == expected
    assert list(Rules.load(tmp_path / "parquet")) == list(rules)


@pytest.mark.parametrize(("name", "reader"), [("r.csv", pl.read_csv), ("r.jsonl", pl.read_ndjson)])
def test_a_reader_that_judges_by_the_first_row_gets_floats(name, reader, tmp_path):
    rules_of(baskets("ab a z")).with_measures("conviction").sort("confidence").save(tmp_path / name)
    frame = reader(tmp_path / name, infer_schema_length=1)
    assert frame["confidence"].to_list() == [1, 0.5] and frame["conviction"][0] > 1e308


def test_no_csv_cell_is_a_formula(tmp_path):
    keys = pa.array([{"=who": "@me", "n": "-5"}])
    found = rules_of(AWKWARD).recommend(replace(read([["a,b"]]), keys=keys), 2)
    found.save(tmp_path / "items.csv")
    with (tmp_path / "items.csv").open() as file:
        header, _, second = csv.reader(file)
    assert header[:2] == ["basket.=who", "basket.n"]
    assert second[:4] == ["'@me", "-5", "2", "'=1+1"]


def test_excel_holds_text_as_text(tmp_path, monkeypatch):
    path = tmp_path / "rules.xlsx"
    rules = rules_of([["=1+1", "{=A1}"], ["z"]]).with_measures("conviction")
    rules.save(path)
    book = CalamineWorkbook.from_path(path)
    rows, about = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in ("rules", "about")
    )
    assert rows[1] == ["{=A1}", "=1+1", 1, 1, 1, 0.5, 1, 2, "inf"]
    assert about[1] == ["min_count=1"]
    assert b"<f" not in ZipFile(path).read("xl/worksheets/sheet1.xml")
    monkeypatch.setattr(excel, "_MOST_ROWS", 1)
    before = path.read_bytes()
    with pytest.raises(InputError, match="Excel holds at most"):
        rules.save(path)
    assert path.read_bytes() == before
