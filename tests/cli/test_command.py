import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import basketry
from basketry import Itemsets, Rules, mine_rules
from basketry.measures import MEASURES
from tests.cli.running import run

COMMAND = [sys.executable, "-c", "from basketry.cli import main; main()"]
SHOP = "tea\n" + "bread,jam\n" * 3 + "bread,jam,milk\nbread,milk\nmilk,tea\n"
LONG = "1 2\n" + (" ".join(map(str, range(22))) + "\n") * 2


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text(SHOP)
    Path("long.dat").write_text(LONG)


def rows(line):
    return [json.loads(row) for row in run(f"{line} --format jsonl").stdout.splitlines()]


def test_a_pipe_gets_every_row_and_the_summary_goes_aside():
    result = run("itemsets shop.csv --min-count 2")
    found = csv.DictReader(io.StringIO(result.stdout))
    assert {" ".join(json.loads(row["items"])): int(row["count"]) for row in found} == {
        "bread": 5,
        "jam": 4,
        "milk": 3,
        "tea": 2,
        "bread jam": 4,
        "bread milk": 2,
    }
    assert "6 itemsets from 7 transactions of 4 items" in result.stderr
    assert "--min-count 2" in result.stderr


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("", {}),
        ("--top 3 --redundant --max-length 3", {"top": 3, "redundant": True, "max_length": 3}),
        ("--min-count 1 --max-consequent none", {"min_count": 1, "max_consequent": None}),
        (
            "--min-support 0.1 --consequent jam --consequent tea --exclude milk --min-length 1",
            {
                "min_support": 0.1,
                "consequent": ["jam", "tea"],
                "exclude": ["milk"],
                "min_length": 1,
            },
        ),
    ],
)
def test_rules_are_the_librarys(line, options):
    assert (
        rows(f"rules shop.csv {line}") == mine_rules("shop.csv", **options).to_arrow().to_pylist()
    )


def test_other_miners():
    assert len(rows("itemsets shop.csv --min-count 1 --kind maximal")) == 2
    edges = rows("hyperedges shop.csv --min-count 2 --min-confidence 0.8 --min-length 2")
    assert [(edge["items"], edge["confidence"]) for edge in edges] == [(["bread", "jam"], 0.9)]
    counts = rows("survey shop.csv --min-count 2 --min-count 5")
    assert sum(row["itemsets"] for row in counts) == 6 + 1
    assert "bread" in run("itemsets shop.csv --min-count 2 --algorithm apriori --trace").stderr


def test_any_measure_can_be_shown_bounded_and_sorted_by():
    found = rows("rules shop.csv --min-count 2 --min-conviction=1.1 --sort phi --measure kappa")
    assert [row["consequent"] for row in found] in ([["jam"], ["bread"]], [["bread"], ["jam"]])
    assert {"conviction", "phi", "kappa"} <= set(found[0])
    assert set(MEASURES) <= set(rows("rules shop.csv --measure all")[0])
    assert all(f" {name} " in run("measures").stdout for name in MEASURES)


def test_a_saved_result_is_shown_evaluated_and_used():
    run("rules shop.csv --min-count 1 -o rules.parquet")
    saved = Rules.load("rules.parquet")
    assert list(saved) == list(mine_rules("shop.csv", min_count=1))
    pruned = saved.non_redundant().filter(consequent_has="jam")
    assert (
        rows("show rules.parquet --non-redundant --consequent-has jam")
        == pruned.to_arrow().to_pylist()
    )
    assert len(rows("show rules.parquet --alpha 0.2 --correction none")) == 2
    assert rows("show rules.parquet --sort count --ascending --head 1")[0]["count"] == 1
    Path("later.csv").write_text("bread\nbread,jam\nbread\n")
    (rule,) = rows("evaluate rules.parquet later.csv --min-count 1 --consequent-has jam")
    assert (rule["confidence"], rule["mined_confidence"]) == (1 / 3, 4 / 5)
    assert rows("recommend rules.parquet --basket jam -k 1") == [
        {"basket": 0, "rank": 1, "item": "bread", "score": 1, "because": ["jam"]}
    ]
    assert [row["item"] for row in rows("recommend rules.parquet later.csv -k 1")] == [
        "jam",
        "milk",
        "jam",
    ]
    assert rows("recommend rules.parquet later.csv --hit-rate")[0]["hits"] == 1
    assert len(rows("matches rules.parquet later.csv")) == len(saved.matches("later.csv"))


def test_items_typed_as_text_find_integer_items():
    basketry.mine_itemsets([[1, 2], [1]], min_count=1).save("sets.parquet")
    assert len(rows("show sets.parquet --contains 2")) == 2
    assert "applies to rules" in run("show sets.parquet --significant", status=1).stderr


def test_a_file_may_hold_more_than_memory_does():
    line = "itemsets long.dat --min-count 2 --max-length 6 --max-memory 1MB"
    assert "would take more than 1 MB" in run(f"{line} --format table", status=1).stderr
    run(f"{line} -o sets.parquet")
    assert len(Itemsets.load("sets.parquet")) == 110_055


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules absent.csv", "absent.csv"),
        ("rules shop.csv --min-support 5", "--min-count"),
        ("rules shop.csv --min-suport 0.1", "Did you mean '--min-support'"),
        ("rules shop.csv --min-phi high", "--min-phi must be a number"),
        ("rules shop.csv --consequent jma", "'jam'"),
        ("rules shop.csv --consequent JAM", "Did you mean 'jam'?"),
        ("rules shop.csv --exclude jam,tea", "repeat the option for each"),
        ("rules shop.csv --sort lfit", "'lift'"),
        ("rules shop.csv --measure lfit", "'lift'"),
        ("rules shop.csv --max-consequent many", "whole number or none"),
        ("rules shop.csv --ascending", "needs --sort"),
        ("rules shop.csv -o rules.pdf", ".parquet"),
        ("rules shop.csv -o rules.csv --format jsonl", "does not go with"),
        ("rules shop.csv -o absent/rules.csv", "Cannot write absent/rules.csv"),
        ("rules shop.csv -o /dev/full", "Cannot write the result: No space"),
        ("rules shop.csv -o ./shop.csv", "overwrite the input"),
        ("itemsets shop.csv --kind shut -o long.csv", "'closed'"),
        ("show shop.csv", "not a result"),
        ("recommend shop.csv", "--basket"),
    ],
)
def test_bad_input_gets_one_message_and_harms_no_file(line, message):
    result = run(line, status=1)
    assert result.stderr.startswith("Error: ") and message in result.stderr
    assert not result.stdout
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "shop.csv": SHOP,
        "long.dat": LONG,
    }


def on_a_terminal(*words):
    reader, screen = pty.openpty()
    settings = os.environ | {"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "1"}
    subprocess.run([*COMMAND, *words], stdout=screen, stderr=screen, env=settings, check=True)
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(screen)
    return shown


@pytest.mark.parametrize(
    "words",
    [
        ("recommend", "odd.parquet", "--basket", "bread", "--format", "csv"),
        ("show", "odd.parquet", "--head", "2", "--format", "jsonl"),
        ("show", "odd.parquet", "-o", "\x1b[2J\x9b:smile:.html"),
    ],
)
def test_a_terminal_obeys_nothing_in_rows_or_paths(words):
    mine_rules([["bread", "\x1b[2J\x9b:smile:"], ["tea"]]).save("odd.parquet")
    shown = on_a_terminal(*words)
    assert "\x1b[2J" not in shown and "\\x9b:smile:" in shown


def test_a_report_ranks_as_the_table_does(monkeypatch):
    asked = {}
    monkeypatch.setattr("basketry.reporting.report", lambda *_, **options: asked.update(options))
    line = "hyperedges shop.csv --min-count 1"
    run(f"{line} -o edges.html")
    assert asked == {"by": "confidence"}
    assert "Sorted by confidence" in run(f"{line} --format table").stdout


def test_a_terminal_gets_a_table_that_fits_and_obeys_no_item():
    Path("odd.csv").write_text(SHOP.replace("jam", "[blink]\x1b[2Jjam"))
    shown = on_a_terminal("rules", "odd.csv", "--head", "1", "--measure", "all")
    assert "\x1b[2J" not in shown and "[blink]" in shown
    assert "↔" in shown and "100.0%" in shown and "No room for" in " ".join(shown.split())


def test_standard_input_is_read_and_pandas_is_not_loaded():
    script = "import atexit, sys; atexit.register(lambda: print('pandas' in sys.modules));"
    line = [*COMMAND[:2], script + COMMAND[2], "rules", "-", "--top", "2"]
    done = subprocess.run(line, input=SHOP, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[3:] == ["False"]


def test_a_table_survives_an_encoding_without_arrows():
    line = [*COMMAND, "rules", "shop.csv", "--format", "table"]
    shown = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert b"bread" in shown


def test_help_loads_no_heavy_library():
    line = [sys.executable, "-X", "importtime", *COMMAND[1:], "rules", "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "--min-support" in done.stdout and "<bool>" not in done.stdout
    assert not [name for name in ("numba", "numpy", "pyarrow") if name in done.stderr]


def test_the_version_is_printed(monkeypatch):
    monkeypatch.setitem(vars(basketry), "__version__", "1.2.3")
    assert run("--version").stdout == "basketry 1.2.3\n"


def test_a_closed_pipe_ends_quietly():
    line = [*COMMAND, "itemsets", "long.dat", "--min-count", "2"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"items,count,support\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def has_draft(pid):
    """Whether the process has begun to fill a hidden file, or an open one with no name."""
    with suppress(OSError):
        nameless = [one for one in Path(f"/proc/{pid}/fd").glob("*") if not one.stat().st_nlink]
        return any(one.stat().st_size > 100_000 for one in [*Path().glob(".*"), *nameless])
    return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_leaves_no_file(stop):
    line = [*COMMAND, "rules", "long.dat", "--min-count", "2", "-o", "rules.csv"]
    as_usual = partial(signal.signal, stop, signal.SIG_DFL)  # Whatever this process ignores.
    with subprocess.Popen(line, stderr=subprocess.PIPE, preexec_fn=as_usual) as process:
        while process.poll() is None and not has_draft(process.pid):
            time.sleep(0.01)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 128 + stop
    assert sorted(path.name for path in Path().iterdir()) == ["long.dat", "shop.csv"]


def test_a_misspelt_item_of_a_basket_gets_the_nearest_names():
    run("rules shop.csv -o rules.parquet")
    assert "did you mean 'bread'?" in run("recommend rules.parquet --basket Bread").stderr
    assert "did you mean" not in run("recommend rules.parquet --basket bread").stderr
