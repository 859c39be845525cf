import json

import pytest

import basketry as bk
from tests.cli.running import run

SPMF = "1 2 -1 3 -1 -2\n1 -1 3 -1 -2\n3 -1 1 -1 -2\n"
LINES = "lines.csv --customer who --time when --item what"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spmf.txt").write_text(SPMF)
    (tmp_path / "rows.csv").write_text("gin,tonic,gin\ntonic\ngin,tonic\n")
    lines = [
        f"{who},2025-{1 + who % 12:02}-{day:02},{what},{'north' if who % 2 else 'south'}"
        for who in range(120)
        for day, what in ((1, "tea"), (2, "gin"), (9, "tonic"))
        if who < 100 or what == "tea"
    ]
    (tmp_path / "lines.csv").write_text("\n".join(["who,when,what,store", *lines]))


def rows(line, **more):
    return list(map(json.loads, run(f"{line} --format jsonl", **more).stdout.splitlines()))


@pytest.mark.parametrize(
    ("command", "mine"),
    [("sequences", bk.mine_sequences), ("sequence-rules", bk.mine_sequence_rules)],
)
def test_commands_equal_the_library(command, mine):
    for file in ("spmf.txt", "rows.csv"):
        expected = mine(file, min_count=1, max_gap=1).to_arrow().to_pylist()
        assert rows(f"{command} {file} --min-count 1 --max-gap 1") == expected
    assert rows(f"{command} - --include 3", stdin=SPMF) == (
        mine("spmf.txt", include="3").to_arrow().to_pylist()
    )
    traced = run(f"{command} spmf.txt --min-count 2 --algorithm gsp --trace")
    assert "1 → 3" in traced.stderr


def test_order_lines_with_a_time_gap_and_a_condition():
    found = rows(f"sequences {LINES} --where store=north --max-gap 3d --min-length 2")
    assert [(row["sequence"], row["count"]) for row in found] == [([["tea"], ["gin"]], 50)]
    assert rows(f"sequences {LINES} --scan") == rows(f"sequences {LINES}")


def test_saved_rules_are_put_to_work():
    run(f"sequence-rules {LINES} -o rules.parquet")
    shown = run("show rules.parquet --antecedent-has gin --format table").stdout
    assert "from 120 sequences" in shown
    assert "tea → gin ⇒ tonic" in " ".join(shown.split())
    rules = bk.SequenceRules.load("rules.parquet")
    data = bk.read_sequences("lines.csv", customer="who", time="when", item="what")
    for line, expected in {
        f"evaluate rules.parquet {LINES}": rules.evaluate(data),
        f"evaluate rules.parquet {LINES} --significant": rules.evaluate(data).significant(),
        f"sequence-rules {LINES} --significant": rules.significant(data=data),
        "matches rules.parquet rows.csv": rules.matches("rows.csv"),
        "recommend rules.parquet rows.csv -k 1": rules.recommend("rows.csv", 1),
        "recommend rules.parquet --basket tea --basket gin": rules.recommend([["tea", "gin"]], 5),
        f"recommend rules.parquet {LINES} --hit-rate": rules.hit_rate(data, 5),
    }.items():
        assert rows(line) == expected.to_arrow().to_pylist(), line


def test_inspect_tells_sequences():
    for line in ("inspect spmf.txt", "inspect - --sequences"):
        shown = run(line, stdin=SPMF).stdout
        assert "3 sequences of 3 items" in shown
        assert "0: (1, 2) → 3" in shown
    assert "2025-01-01 00:00:00 to 2025-12-09" in run(f"inspect {LINES} --sequences").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sequences absent.txt -o x.pmml", "only rules or itemsets"),
        ("sequence-rules absent.txt --sort jaccard", "no column or measure"),
        ("sequences spmf.txt --scan", "needs order lines"),
        ("sequences spmf.txt --max-gap 3d", "no dates"),
        ("sequences lines.csv", "--customer, --time and --item"),
        ("rules spmf.txt", "Use basketry sequences"),
        ("inspect -", "add --sequences"),
        ("show rules.parquet --non-redundant", "does not apply to sequence rules"),
        ("show rules.parquet --significant", "to basketry evaluate"),
        ("recommend rules.parquet spmf.txt --by lift", "holds sequence rules"),
    ],
)
def test_refusals(line, message):
    run("sequence-rules spmf.txt -o rules.parquet")
    assert message in run(line, 1, SPMF).stderr
