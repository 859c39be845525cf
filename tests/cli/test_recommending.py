import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import basketry as bk
from tests.cli.running import run


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("baskets.csv").write_text("gin,tonic\n" * 40 + "bread,jam\nbread,bag\n" * 100)
    assert (
        "untested"
        in run("recommender baskets.csv --layout basket --exclude bag -o model.parquet").stderr
    )


def test_a_saved_recommender_recommends_as_in_python():
    lines = run("recommend model.parquet --basket gin --exclude jam --format jsonl").stdout
    expected = bk.recommender(bk.read("baskets.csv", layout="basket"), exclude="bag").recommend(
        [["gin"]], exclude="jam"
    )
    assert list(map(json.loads, lines.splitlines())) == [row._asdict() for row in expected]
    rates = run("recommend model.parquet baskets.csv --layout basket --hit-rate").stdout
    assert '"recommender",240,240,' in rates


@pytest.mark.parametrize("saved", ["model.parquet", "rules.parquet --by lift --no-fill"])
def test_the_script_runs(saved):
    run("rules baskets.csv --layout basket -o rules.parquet")
    run(f"to-sql {saved} --dialect sqlite -k 1 -o model.sql")
    assert run(f"to-sql {saved} --dialect sqlite -k 1").stdout == Path("model.sql").read_text()
    with closing(sqlite3.connect(":memory:")) as shop:
        shop.execute("CREATE TABLE baskets AS SELECT 7 AS basket, 'gin' AS item")
        shop.executescript(Path("model.sql").read_text())
        found = shop.execute("SELECT basket, item, because FROM recommendations").fetchall()
    assert found == [(7, "tonic", "gin")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("recommend model.parquet --basket gin --by lift", "is for rules"),
        ("to-sql model.parquet --dialect sqlite --no-fill", "is for rules"),
        ("to-sql model.parquet --dialect mysql", "postgres"),
        ("to-sql model.parquet --dialect sqlite -o model.parquet", "would overwrite"),
        ("recommender baskets.csv --head 5 -o part.parquet", "only a part"),
        ("evaluate model.parquet baskets.csv", "not rules"),
    ],
)
def test_refusals(line, words):
    assert words in run(line, status=1).stderr
