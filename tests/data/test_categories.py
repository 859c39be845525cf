"""Tables that give items their categories or new names."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basketry as bk

BASKETS = [["milk", "rye"], ["cream", "milk"], ["soap"]]
TABLE = {
    "item": ["milk", "cream", "rye", "unsold"],
    "aisle": ["dairy", "dairy", "bread", "bread"],
    "floor": ["food"] * 4,
}
LEVELS = {
    "aisle": {"milk": "dairy", "cream": "dairy", "rye": "bread"},
    "floor": dict.fromkeys(["milk", "cream", "rye"], "food"),
}


def written(tmp_path, text, name="table.csv"):
    (path := tmp_path / name).write_text(text)
    return path


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        lambda table: pd.DataFrame(table).set_index("item"),
        lambda table: pd.DataFrame(table).set_index("item").rename_axis(None),
        lambda table: pd.DataFrame(table)[::-1],
        lambda table: pa.table(pd.DataFrame(table).iloc[[2, 0, 1]]),
        lambda table: pa.table(table).to_pylist(),
    ],
)
def test_a_frame_gives_the_levels_in_order(make):
    data = bk.read(BASKETS).with_categories(make(TABLE))
    assert list(data.catalogue.levels.items()) == list(LEVELS.items())
    assert data.notes == ("No category is given for 1 item ('soap').",)
    assert data.split(0.5)[0].catalogue.levels == LEVELS
    assert bk.read(data, missing="soap", fold_case=True).catalogue.levels == LEVELS


@pytest.mark.parametrize("index", [False, True])
def test_a_file_serves_a_scan_and_leaves_it_as_it_was(tmp_path, index):
    table = written(tmp_path, pd.DataFrame(TABLE).to_csv(index=index))
    scanned = bk.scan(written(tmp_path, "milk,rye\ncream,milk\nsoap\n", "b.csv"), layout="basket")
    assert scanned.with_categories(str(table)).load().catalogue.levels == LEVELS
    assert not scanned.catalogue.levels


@pytest.mark.parametrize("top", ["", "sku,category\n", "unsold,dairy\n"])
def test_the_items_tell_whether_a_file_has_a_header(tmp_path, top):
    data = bk.read(BASKETS).with_categories(written(tmp_path, f"{top}milk,dairy\nrye,bread\n"))
    assert data.catalogue.levels == {"category": {"milk": "dairy", "rye": "bread"}}


def test_numbers_match_their_text_and_folded_names_any_case():
    assert bk.read([["58"]]).with_categories({58: 7}).catalogue.levels == {"category": {"58": "7"}}
    assert bk.read([[58]]).with_categories({"58": "a"}).catalogue.levels == {"category": {58: "a"}}
    folded = bk.read([["Milk"]], fold_case=True).with_categories({"MILK": "Dairy"})
    assert folded.catalogue.levels == {"category": {"milk": "Dairy"}}


def test_a_second_table_replaces_the_first_and_its_note():
    data = bk.read([["a", "b"]]).with_categories({"a": "x"}).with_categories({"a": "y", "b": "y"})
    assert (data.catalogue.levels, data.notes) == ({"category": {"a": "y", "b": "y"}}, ())


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pa.table({"i": ["milk", "milk"], "c": ["a", "b"]}), "item 'milk' has more than one c"),
        (pa.table({**TABLE, "floor": list("abcc")}), "aisle 'dairy' has more than one floor"),
        (pa.table({"i": ["milk"]}), "only one column"),
        (pa.table({"i": ["milk"], "all": ["a"]}), "other than 'all'"),
        ({"tea": "drinks"}, "No item is in the mapping"),
        (pa.table({"c": ["a", "a"], "i": ["milk", "cream"]}), "items in its first column"),
        ({"dairy": ["milk", "cream"]}, "one value in a cell"),
        ({}, "no rows"),
        (7, "no table of items"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(bk.InputError, match=message):
        bk.read(BASKETS).with_categories(table)


def test_map_items_takes_a_series_a_frame_or_a_file(tmp_path):
    frame = pd.DataFrame({"code": [58, 59], "name": ["tea", "jam"]})
    tables = [frame, frame.set_index("code")["name"], written(tmp_path, "58,tea\n59,jam\n")]
    for table in tables:
        for basket in ([58, 59, 60], ["58", "59", "60"]):
            assert bk.read([basket]).map_items(table).to_arrow().to_pylist() == [
                ["tea", "jam", "60"]
            ]
    with pytest.raises(bk.InputError, match="needs two columns"):
        bk.read(BASKETS).map_items(pa.table(TABLE))
    with pytest.raises(bk.InputError, match="several new names"):
        bk.read(BASKETS).map_items([("milk", "a"), ("milk", "b")])
