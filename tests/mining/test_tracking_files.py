"""A tracker that reads files, and is saved to one."""

import json
import random
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry import InputError, Tracker

LINES = {"transaction": "order", "item": "sku", "label": "name", "quantity": "units"}
ALL = LINES | {"customer": "member", "time": "placed"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("months"), bk.datasets.order_lines(1500).to_pandas()
    lines["member"] = "member-" + lines["member"].astype("Int64").astype("string")
    for month, part in lines.groupby(lines["placed"].dt.month):
        part.to_csv(folder / f"{month:02}.csv", index=False)
    return sorted(folder.iterdir())


def counts(source, **options):
    sets = source.itemsets() if isinstance(source, Tracker) else bk.mine_itemsets(source, **options)
    return {tuple(row.items): row.count for row in sets}


def reloaded(tracker):
    tracker.save("state.parquet")
    return Tracker.load("state.parquet")


def write(name, text):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("scan", [False, True])
def test_a_window_of_files_is_read_as_the_first_were(months, scan):
    tracker = bk.track(months[:3], min_support=0.02, scan=scan, **ALL)
    for at in range(3, 9):
        tracker = reloaded(tracker)
        tracker.update(months[at], months[at - 3], months[at - 3 : at])
    fresh = bk.read(months[6:9], returns="drop", **ALL)
    assert counts(tracker) == counts(fresh, min_support=0.02)
    assert tracker.history_reads > 0


def test_scans_stay_on_disk():
    def scanned(name, baskets):
        text = "".join(f"{basket},x{at % 50}\n" for at, basket in enumerate(baskets))
        return bk.scan(write(name, text), max_memory=1000, layout="basket")

    old, gone = scanned("old.csv", ["a", "b"] * 15_000), scanned("gone.csv", ["a", "b"] * 7500)
    tracker = bk.track(old, min_support=0.3)
    tracker.update(scanned("few.csv", ["a", "b"] * 7500), gone)
    tracker.update(scanned("new.csv", ["a,b"] * 15_000), gone, old, again=True)
    assert counts(tracker) == {("a",): 22_500, ("b",): 22_500, ("a", "b"): 15_000}
    assert tracker.history_reads == 1


def test_a_frame_takes_the_options_that_are_not_for_files():
    first = write("first.csv", "order;sku;who\n1;a;x\n1;b;x\n")
    options = {"transaction": "order", "item": "sku", "customer": "who", "separator": ";"}
    tracker = bk.track(first, min_count=1, **options)
    tracker.update(pd.DataFrame({"order": [2, 2], "sku": ["a", "b"], "who": ["y", "y"]}))
    assert counts(tracker) == {("a",): 2, ("b",): 2, ("a", "b"): 2}


def test_an_option_of_an_update_lasts():
    tracker = bk.track(bk.read([["a"]]), min_count=1)
    tracker.update(write("1.csv", "order,sku\n1,A\n"), transaction="order", item="sku")
    tracker.update(write("2.csv", "order,sku\n2,A\n"), fold_case=True)
    (tracker := reloaded(tracker)).update(write("3.csv", "order,sku\n3,A\n"))
    assert counts(tracker) == {("a",): 3, ("A",): 1}


def test_items_go_by_their_codes_and_take_the_commonest_name():
    def day(number, *lines):
        rows = (f"{number}{at},{line},1\n" for at, line in enumerate(lines))
        return write(f"{number}.csv", "".join(["order,sku,name,units\n", *rows]))

    days = [day(1, "7,mug", "8,jug"), day(2, "7,cup", "7,cup", "9,jug", "9,jug")]
    tracker = bk.track(days[0], min_count=1, **LINES)
    tracker.update(days[1])
    tracker = reloaded(tracker)
    assert counts(tracker) == {("cup",): 3, ("jug",): 2, ("jug (8)",): 1}
    assert counts(tracker) == counts(bk.read(days, **LINES), min_count=1)
    tracker.update(bk.read([["jug (8)"], ["8"]]), removed=days[1])
    assert counts(tracker) == {("mug",): 1, ("jug",): 3}


@pytest.mark.parametrize("bins", [2, {"age": [30, 60]}])
def test_a_table_is_cut_as_at_first(bins):
    first = pd.DataFrame({"age": range(10, 50), "sex": ["f", "m"] * 20})
    later = pd.DataFrame({"age": [11, 12, 13, 70], "sex": ["f"] * 4})
    tracker = reloaded(bk.track(first, min_count=1, layout="table", bins=bins))
    tracker.update(later)
    young, old = ("[10, 30)", "70") if bins == 2 else ("(-inf, 30)", "[60, inf)")
    assert counts(tracker)[f"age={young}", "sex=f"] == 13
    assert counts(tracker)[f"age={old}",] == 1
    assert {row.consequent[0][:3] for row in tracker.rules(consequent="sex")} == {"sex"}
    tracker.update(removed=first)
    assert counts(tracker)[f"age={young}", "sex=f"] == 3


def test_a_day_that_comes_twice_is_refused_unless_meant(months):
    tracker = reloaded(bk.track(months[:6], min_support=0.2, **LINES))
    tracker.update(months[6], months[0])
    copy = write("copy.csv", months[6].read_text())
    for twice in (months[1], months[6:8], copy, bk.read(copy, **LINES)):
        with pytest.raises(InputError, match=r"added already.*again=True"):
            tracker.update(twice)
    with pytest.raises(InputError, match=r"01\.csv was removed already"):
        tracker.update(removed=months[0])
    tracker.update(months[0])
    tracker.update(months[0], again=True)
    assert tracker.total == len(bk.read(months[:7], **LINES)) + len(bk.read(months[0], **LINES))


@pytest.mark.parametrize("items", [["a", "é"], [7, -1], [b"a", b"\xff"], []])
def test_items_keep_their_type_when_saved(items):
    tracker = bk.track([items, items], min_support=0.5)
    assert counts(reloaded(tracker)) == counts([items, items], min_support=0.5)
    assert repr(reloaded(tracker)) == repr(tracker)


def test_the_file_holds_no_customer_order_or_path(months):
    bk.track(months, min_support=0.05, **ALL).save("state.parquet")
    table, metadata = pq.read_table("state.parquet"), pq.read_metadata("state.parquet").metadata
    assert table.column_names == ["items", "count", "exact"]
    assert min(row["count"] for row in table.to_pylist() if row["items"][1:]) > 30
    assert not any(word in f"{table.to_pylist()}{metadata}" for word in ("member-", ".csv"))


def test_damage_is_refused_or_harmless():
    tracker = bk.track(bk.datasets.shop(200), min_support=0.1)
    expected, rng, refused = (counts(tracker), repr(reloaded(tracker))), random.Random(0), 0
    whole = Path("state.parquet").read_bytes()
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        Path("state.parquet").write_bytes(damaged)
        try:
            loaded = Tracker.load("state.parquet")
        except InputError:
            refused += 1
        else:
            assert (counts(loaded), repr(loaded)) == expected
    assert refused > 100


def test_an_edited_file_is_refused():
    bk.track([["a", "b"]], min_support=0.5).save("state.parquet")
    description = json.loads(pq.read_metadata("state.parquet").metadata[b"basketry"])
    description["settings"]["min_support"] = 0.1
    table = pq.read_table("state.parquet")
    pq.write_table(
        table.replace_schema_metadata({"basketry": json.dumps(description)}), "e.parquet"
    )
    with pytest.raises(InputError, match=r"damaged.*checksum"):
        Tracker.load("e.parquet")


def test_other_files_are_refused():
    (tracker := bk.track([["a", "b"]], min_support=0.5)).rules().save("rules.parquet")
    with pytest.raises(InputError, match="holds rules, not tracked sets"):
        Tracker.load("rules.parquet")
    with pytest.raises(InputError, match="not a result"):
        Tracker.load(write("text.parquet", "a,b\n"))
    with pytest.raises(InputError, match=r"with \.parquet"):
        tracker.save("state.csv")
