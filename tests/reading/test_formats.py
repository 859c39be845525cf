import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import basketry as bk
from tests.reading.naive import baskets, sets, write_csv, write_xlsx

NAMES = ["tea", "whole milk", "007", "a,b", '12" pizza', "Kellogg's", "=1+1", "全脂牛奶", "x;y"]


def layouts(rows):
    """The same baskets as the columns of each layout, with the options that read them."""
    items = sorted({item for row in rows for item in row})
    lines = sorted((item, f"k{key}") for key, row in enumerate(rows) for item in row)
    keys = [f"k{key}" for key in range(len(rows))]
    padded = {
        f"slot{place}": [row[place] if place < len(row) else None for row in rows]
        for place in range(max(map(len, rows)))
    }
    yield dict(zip(["what", "key"], zip(*lines, strict=True), strict=True)), {"item": "what"}
    yield {"key": keys, **padded}, {"layout": "basket"}
    yield {"key": keys, "what": ["|".join(row) for row in rows]}, {"item": "what", "split": "|"}
    yield {"key": keys, "what": list(map(repr, rows))}, {"item": "what"}
    yield {"key": keys, **{item: [item in row for row in rows] for item in items}}, {}
    yield {"key": keys, **padded}, {"layout": "table"}


def sources(columns, folder):
    table = pa.table(columns)
    records = table.to_pylist()
    grid = [list(columns), *(list(record.values()) for record in records)]
    yield from (table, records, table.to_pandas(), pl.from_arrow(table))
    for separator in ",;\t":
        yield write_csv(folder / "data.csv", grid, delimiter=separator)
    yield write_xlsx(folder / "data.xlsx", Sheet=grid)
    pyarrow.parquet.write_table(table, folder / "data.parquet", row_group_size=2)
    pyarrow.feather.write_feather(table, folder / "data.feather", chunksize=2)
    (folder / "data.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "data.json").write_text(json.dumps(records, indent=1))
    yield from (folder / f"data.{end}" for end in ("parquet", "feather", "jsonl", "json"))


@settings(max_examples=25)
@given(rows=st.lists(st.lists(st.sampled_from(NAMES), min_size=1, unique=True), min_size=1))
def test_every_layout_and_format_gives_the_same_baskets(tmp_path, rows):
    rows = [*rows, ["tea", "007"]]
    expected = {f"k{key}": set(row) for key, row in enumerate(rows)}
    for columns, options in layouts(rows):
        for source in sources(columns, tmp_path):
            data = bk.read(source, transaction="key", **options)
            if options.get("layout") == "table":
                data = data.map_items(lambda item: item.partition("=")[2])
            assert dict(zip(data.ids, baskets(data), strict=True)) == expected, (source, options)

    numbers = [[str(NAMES.index(item)) for item in row] for row in rows]
    spmf = "".join(f"@ITEM={number}={name}\n" for number, name in enumerate(NAMES))
    (tmp_path / "data.txt").write_text(spmf + "\n".join(map(" ".join, numbers)), "utf-8")
    arff = "".join(f"@attribute {name!r} {{0, 1}}\n" for name in NAMES) + "@data\n"
    arff += "\n".join("{" + ", ".join(f"{number} 1" for number in row) + "}" for row in numbers)
    (tmp_path / "data.arff").write_text(arff, "utf-8")
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name in ("data.txt", "data.arff", "data.jsonl"):
        assert baskets(bk.read(tmp_path / name)) == list(expected.values())
    for source, options in (
        (write_csv(tmp_path / "data.csv", rows), {"separator": ","}),
        (write_xlsx(tmp_path / "data.xlsx", Sheet=rows), {}),
    ):
        assert baskets(bk.read(source, layout="basket", **options)) == list(expected.values())


def test_arff_is_a_table_unless_all_is_0_and_1(write):
    header = (
        "% Made up\n@RELATION r\n@attribute 'sky' {clear, 'a, b'}\n@attribute n numeric\n@data\n"
    )
    data = bk.read(write(header + "clear,?\n'a, b', 3\n{1 2}\n{0 ?}\n", "data.arff"))
    assert baskets(data) == [{"sky=clear"}, {"sky=a, b", "n=3"}, {"sky=clear", "n=2"}, {"n=0"}]
    flags = "@relation r\n@attribute a {1,0}\n@attribute b numeric\n@data\n0,1\n{}\n{0 0}\n"
    assert baskets(bk.read(write(flags, "data.txt"))) == sets("b a -")
    for row in ("clear", "clear,1,2", "{2 1}", "{1 2}, 3"):
        with pytest.raises(bk.InputError, match="2 attributes"):
            bk.read(write(header + row, "data.arff"))


def test_spmf_utilities(write):
    data = bk.read(write("# Made up\n3 5:4:1 3\n5:6:6\n", "data.txt"))
    assert (baskets(data), data.amounts["revenue"].tolist()) == (sets("35 5"), [1, 3, 6])
    with pytest.raises(bk.InputError, match="negative"):
        bk.read(write("3 5:2:-1 3\n", "data.txt"))


def test_spreadsheet_numbers(tmp_path):
    rows = [["order", "code", "mixed"], [1, 22632, 22632], [1, 7, "85123A"]]
    path = write_xlsx(tmp_path / "data.xlsx", Notes=[["Read me"]], Lines=rows)
    data = bk.read(path, transaction="order", item="code")
    assert (baskets(data), data.ids) == ([{22632, 7}], [1])
    assert baskets(bk.read(path, transaction="order", item="mixed")) == [{"22632", "85123A"}]


def test_a_merged_cell_covers_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["order", "item"])
        sheet.merge_range(3, 1, 4, 1, "x")
        sheet.write_column(3, 2, ["a", "b"])
    assert baskets(bk.read(tmp_path / "data.xlsx", layout="lines")) == sets("ab")


def test_a_text_cell_with_a_thousands_point_is_not_guessed(tmp_path):
    path = write_xlsx(tmp_path / "data.xlsx", Lines=[["o", "i", "q"], [1, "a", "1.200"]])
    with pytest.raises(bk.InputError, match="decimal"):
        bk.read(path, transaction="o", item="i", quantity="q")


def test_one_of_several_sheets_must_be_chosen(tmp_path):
    path = write_xlsx(tmp_path / "data.xlsx", May=[["a", "b"], ["a"]], June=[["c", "d"], ["c"]])
    for sheet in ("june", 1):
        assert baskets(bk.read(path, sheet=sheet)) == sets("cd c")
    for sheet in (None, "July"):
        with pytest.raises(bk.InputError, match="June"):
            bk.read(path, sheet=sheet)


def test_parquet_keeps_a_frames_index_as_ids(tmp_path):
    frame = pd.DataFrame(np.eye(2, dtype=bool), columns=["a", "b"], index=["x", "y"])
    frame.to_parquet(tmp_path / "data.parquet")
    data = bk.read(tmp_path / "data.parquet")
    assert (baskets(data), data.ids) == (sets("a b"), ["x", "y"])


def test_json_lines_may_bring_new_columns_late(write, tiny_blocks):
    path = write('{"a": true}\n' * 20 + '{"b": true}\n', "data.jsonl")
    assert bk.read(path).item_counts() == {"a": 20, "b": 1}
    with pytest.raises(bk.InputError, match="Line 21"):
        bk.read(write('["a"]\n' * 20 + "[a]\n", "data.jsonl"))


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "feather", "json", "arff"])
def test_damaged_files(write, ending):
    with pytest.raises(bk.InputError, match=f"data.{ending}"):
        bk.read(write("not what it says", f"data.{ending}"))
