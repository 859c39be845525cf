import pickle
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry.reading.formats import parquet

LINES = pd.DataFrame(
    {"order": list("aabbbcdd"), "item": ["tea", "jam", "tea", "tea", "bun", "jam", "bun", "tea"]}
)
COUNTS = {"tea": 3, "bun": 2, "jam": 2}


def crossed(**options):
    return pd.crosstab(LINES["order"], LINES["item"], **options)


TABLES = {
    "margins": crossed(margins=True),
    "total": crossed(margins=True, margins_name="Grand Total"),
    "any name": crossed(margins=True, margins_name="everything"),
    "shares": crossed(margins=True, normalize=True),
    "maxima": crossed(margins=True, values=np.ones(8), aggfunc="max"),
    "sorted": crossed(margins=True).sort_index().sort_index(axis=1),
    "column alone": crossed().assign(Total=crossed().sum(axis=1)),
    "row alone": crossed(margins=True).drop(columns="All"),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("form", ["frame", "flat", "csv", "parquet"])
def test_margins_are_no_item_and_no_transaction(tmp_path, name, form):
    source = TABLES[name].reset_index() if form == "flat" else TABLES[name]
    if form in ("csv", "parquet"):
        getattr(source, f"to_{form}")(source := tmp_path / f"table.{form}")
    data = bk.read(source, layout="onehot")
    assert (list(data.ids), data.item_counts()) == (list("abcd"), COUNTS)
    assert any("totals" in note or "footer" in note for note in data.notes)


def test_the_row_goes_whichever_columns_are_chosen():
    data = bk.read(crossed(margins=True), layout="onehot", columns=["tea", "jam"])
    assert (len(data), data.item_counts()) == (4, {"tea": 3, "jam": 2})


def test_margins_under_several_levels():
    table = pd.crosstab([LINES["order"], LINES["order"].rename("day")], LINES["item"], margins=True)
    data = bk.read(table, layout="onehot")
    assert (len(data), data.item_counts()) == (4, COUNTS)


def test_the_row_is_found_in_a_later_block(write, tiny_blocks):
    table = pd.concat([crossed()] * 50).set_axis([f"o{n}" for n in range(200)])
    table = table.assign(All=table.sum(axis=1))
    table.loc["All"] = table.sum()
    data = bk.read(write(table.to_csv(index_label="order")), layout="onehot")
    assert (len(data), data.item_counts()) == (200, {item: 50 * n for item, n in COUNTS.items()})


def test_a_name_alone_makes_no_total():
    table = crossed().assign(Total=[1, 0, 0, 1]).rename(index={"d": "All"})
    data = bk.read(table, layout="onehot")
    assert (len(data), data.item_counts()) == (4, COUNTS | {"Total": 2})


def test_the_label_of_the_totals_does_not_turn_integers_into_text():
    table = pd.crosstab(pd.Series([1, 1, 2, 3]), pd.Series([7, 8, 7, 9]), margins=True)
    data = bk.read(table, layout="onehot")
    assert (list(data.ids), data.item_counts()) == ([1, 2, 3], {7: 2, 8: 1, 9: 1})


@pytest.mark.parametrize("rows", [30, 32], ids=["after others", "alone in its batch"])
@pytest.mark.parametrize("reader", [bk.read, bk.scan])
def test_totals_in_a_large_parquet_file(monkeypatch, tmp_path, reader, rows):
    monkeypatch.setattr(parquet, "_ROWS_AT_A_GLANCE", 12)
    monkeypatch.setattr(parquet, "ROWS_PER_BATCH", 16)
    half, path = rows // 2, tmp_path / "data.parquet"

    def counts(cells, total, **options):
        frame = pd.DataFrame(cells)
        frame.loc[rows] = total
        frame.to_parquet(path, index=False)
        return reader(path, **options).item_counts()

    flags = {"id": [f"r{n}" for n in range(rows)], "a": [1] * rows, "b": [0, 1] * half}
    assert counts(flags, ["Total", rows, half]) == {"a": rows, "b": half}
    assert counts(flags, ["Total", rows, half], layout="table", columns=["b"]) == {
        "b=0": half,
        "b=1": half,
    }
    lines = {
        "remark": "x",
        "order": [f"o{n // 2}" for n in range(rows - 1)] + ["o0"],
        "item": ["a", "b"] * half,
        "quantity": [1] * (rows - 1) + [-1],
    }
    found = counts(lines, ["", "Total", "Total", rows - 2], transaction="order", item="item")
    assert found == {"a": half, "b": half - 2}


def test_what_is_saved_does_not_quote_the_furniture(write, tmp_path):
    lines = "".join(f"{order},{item},1\n" for order in range(9) for item in ("tea", "jam"))
    path = write(f"Secret title\n\norder,item,quantity\n,,secretunit\n{lines}Total,,424242\n")
    found = bk.mine_itemsets(bk.read(path, transaction="order", item="item"))
    assert all(text in str(found) for text in ("Secret title", "secretunit", "424242"))
    found.save(tmp_path / "found.parquet")
    found.save(tmp_path / "found.xlsx")
    with zipfile.ZipFile(tmp_path / "found.xlsx") as workbook:
        sheets = b"".join(map(workbook.read, workbook.namelist()))
    metadata = b"".join(pq.read_schema(tmp_path / "found.parquet").metadata.values())
    for saved in (sheets, metadata, pickle.dumps(found)):
        assert b"Set aside the title" in saved and b"ecret" not in saved and b"424242" not in saved
