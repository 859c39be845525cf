import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import basketry as bk
from tests.cli.running import run

LINES = "--transaction order --item product"
DAYS = [["a"] * 8 + ["b"] * 8, ["a", "b", "abc"], ["ab"] * 9]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for day, baskets in enumerate(DAYS):
        lines = (f"{day}-{at},{item}\n" for at, basket in enumerate(baskets) for item in basket)
        Path(f"{day}.csv").write_text("".join(["order,product\n", *lines]))
    run(f"track 0.csv {LINES} --min-support 0.3 -o state.parquet")


def rows(line):
    return sorted(run(f"{line} --format jsonl").stdout.splitlines())


@pytest.mark.parametrize("asked", ["itemsets", "rules --consequent b --measure leverage"])
def test_updates_give_what_mining_would(asked):
    run("update state.parquet --added 1.csv --history absent.csv")
    done = run("update state.parquet --added 2.csv --removed 1.csv --history '[01].csv'")
    assert "2 updates, of which 1 read the history" in done.stderr
    expected = rows(f"{asked} 0.csv 2.csv {LINES} --min-support 0.3")
    assert expected
    assert rows(f"current {asked} state.parquet") == expected


def test_the_old_file_can_stay():
    run("update state.parquet --added 1.csv -o next.parquet")
    assert [bk.Tracker.load(f"{name}.parquet").total for name in ("state", "next")] == [16, 19]


def test_typed_items_may_be_integers():
    bk.track([[1, 2], [1, 2], [3]], min_count=2).save("numbers.parquet")
    (rule,) = rows("current rules numbers.parquet --consequent 2")
    assert json.loads(rule)["antecedent"] == [1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("update state.parquet", "--added or --removed"),
        ("update state.parquet --added 2.csv", "Repeat it with --history"),
        ("update state.parquet --added 2.csv --history 1.csv", "--history is not the tracked"),
        ("update state.parquet --added 0.csv", "use --again"),
        ("update state.parquet --removed 2.csv", "never added"),
        ("update state.parquet --added absent.csv", "absent.csv"),
        ("update 0.csv --added 1.csv", "not a result"),
        ("track 0.csv -o state.parquet", "--min-support"),
        ("track state.parquet --min-count 2 -o state.parquet", "overwrite the input"),
        ("track 0.csv --min-count 2 -o state.csv", "with .parquet"),
        ("current rules state.parquet --min-support 0.1", "5 or more are tracked"),
        ("current itemsets state.parquet -o state.parquet", "overwrite the input"),
    ],
)
def test_a_refusal_leaves_the_file(line, message):
    before = Path("state.parquet").read_bytes()
    assert message in run(line, status=1).stderr
    assert Path("state.parquet").read_bytes() == before


def test_an_interrupted_save_leaves_the_file(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    before = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(pq.ParquetWriter, "add_key_value_metadata", interrupt)
    run("update state.parquet --added 1.csv", status=130)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_update_does_not_undo_one_that_overtook_it(monkeypatch):
    other = bk.track([["x"]], min_count=1)
    monkeypatch.setattr(bk.Tracker, "update", lambda *_: other.save("state.parquet"))
    assert "changed during" in run("update state.parquet --added 1.csv", status=1).stderr
    assert bk.Tracker.load("state.parquet").total == 1
