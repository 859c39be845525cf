import json
from pathlib import Path

import pytest

from tests.cli.running import run

LINES = "--transaction order --item product"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text(
        "order;product;units;price\n1;tea;2;1,50\n1;jam;1;4\n2;tea;1;1,50\n"
    )
    Path("ages.csv").write_text("age\n5\n40\n70\n80\n")
    Path("titles.txt").write_text("C++ and SQL\nThe SQL of C++\n")


def found(line, column="count", stdin=None):
    lines = run(f"{line} --format jsonl", stdin=stdin).stdout.splitlines()
    return {" & ".join(row["items"]): row[column] for row in map(json.loads, lines)}


def test_a_refusal_gives_options_that_read_the_file():
    advice = run("itemsets orders.csv", status=1).stderr.split("read it with: ")[1].splitlines()[0]
    assert advice == f"{LINES} --quantity units"
    assert found(f"itemsets orders.csv {advice}") == {"tea": 2, "jam": 1, "jam & tea": 1}


def test_standard_input_and_weights():
    line = "itemsets - --layout basket --weight 0 --min-count 3"
    assert found(line, stdin="2,tea,jam\n3,tea\n") == {"tea": 5}


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("2", {"age=[5, 70)": 2, "age=[70, 80]": 2}),
        ("age=18,", {"age=(-inf, 18)": 1, "age=[18, inf)": 3}),
    ],
)
def test_bins(spec, expected):
    assert found(f"itemsets ages.csv --layout table --bins {spec}") == expected


def test_documents():
    assert found("itemsets titles.txt --documents") == {"c++": 2, "sql": 2, "c++ & sql": 2}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("itemsets ages.csv --layout table --bins many", "--bins takes"),
        ("itemsets titles.txt --documents --split ,", "--split does not apply"),
        (f"utility orders.csv {LINES}", "--quantity and --price"),
        (f"utility orders.csv {LINES} --item-weights ages.csv", "two columns"),
    ],
)
def test_refusals(line, words):
    assert words in run(line, status=1).stderr


def test_utility_from_prices_or_a_file_of_values():
    line = f"utility orders.csv {LINES} --quantity units --redundant --min-length 1 --min-count 1"
    assert found(f"{line} --price price", "utility") == {"jam & tea": 7, "tea": 4.5, "jam": 4}
    for header in ("", "product,margin\n"):
        Path("margins.csv").write_text(f"{header}tea,0.5\njam,2\n")
        assert found(f"{line} --item-weights margins.csv --top 1", "utility") == {"jam & tea": 3}


def test_utility_takes_the_options_of_bundles():
    line = f"utility orders.csv {LINES} --quantity units --price price"
    assert "--min-count 1 gives something" in run(line).stderr
    assert found(f"{line} --min-count 1 --include jam", "utility") == {"jam & tea": 7}
    assert found(f"{line} --min-utility 1 --no-redundant --exclude jam", "utility") == {"tea": 4.5}


def test_inspect_shows_the_reading_and_keeps_text_as_text():
    Path("baskets.csv").write_text("[red]tea,\x1b[2Jjam\n[red]tea\n\n[red]tea.\n")
    shown = run("inspect baskets.csv").stdout
    for words in ("3 transactions of 3 items", "commas", "[red]tea", "66.7%", "nearly the same"):
        assert words in shown
    assert "\x1b" not in shown


def test_scan_takes_a_pattern_and_gives_what_reading_does():
    Path("orders2.csv").write_text("order,product\n2,jam\n")
    line = f"itemsets orders*.csv {LINES} --scan --temp-dir . --max-memory 1MB"
    assert found(line) == {"tea": 2, "jam": 2, "jam & tea": 2}
    assert "would overwrite the input" in run(f"{line} -o orders2.csv", status=1).stderr
    assert "needs --scan" in run("itemsets orders.csv --temp-dir .", status=1).stderr
    assert "--scan does not" in run("itemsets titles.txt --documents --scan", status=1).stderr


@pytest.mark.parametrize("files", ["days", "days/*.csv", "days/a.csv days/b.csv", "days --scan"])
def test_every_command_takes_several_files(files):
    Path("days").mkdir()
    Path("days/a.csv").write_text("order,product,units\n1,tea,1\n1,jam,1\n2,tea,1\n3,bun,1\n")
    Path("days/b.csv").write_text("order,product,units\n4,tea,1\n4,jam,1\n3,bun,-1\n5,bun,1\n")
    data = f"{files} {LINES} --quantity units"
    assert found(f"itemsets {data}") == {"tea": 3, "jam": 2, "jam & tea": 2, "bun": 1}
    assert "tea" in run(f"inspect {data}").stdout
    run(f"utility {data}")
    run(f"rules {data} --min-count 2 -o rules.parquet")

    def column(command, name):
        lines = run(f"{command} rules.parquet {data} --format jsonl").stdout.splitlines()
        return [json.loads(line)[name] for line in lines]

    assert column("evaluate", "count") == [2, 2]
    assert column("recommend --no-fill", "item") == ["jam"]
    assert set(column("matches", "transaction")) >= {"1", "4"}
    for command in ("rules", "itemsets", "evaluate rules.parquet", "matches rules.parquet"):
        assert "would overwrite" in run(f"{command} {data} -o days/b.csv", status=1).stderr


def test_evaluate_cuts_at_the_mined_edges():
    Path("a.csv").write_text("age,kind\n1,child\n5,child\n40,adult\n60,adult\n")
    Path("b.csv").write_text("age,kind\n2,child\n3,child\n4,child\n39,child\n50,adult\n")
    run("rules a.csv --layout table --bins 2 --min-count 2 -o rules.parquet")
    for bins in ("", "--bins 2", "--bins 3 --scan"):
        lines = run(f"evaluate rules.parquet b.csv --layout table {bins} --format jsonl").stdout
        rows = map(json.loads, lines.splitlines())
        counts = {row["antecedent"][0]: row["count"] for row in rows}
        assert (counts["age=[1, 40)"], counts["age=[40, 60]"]) == (4, 1)


@pytest.fixture
def sales():
    Path("sales.csv").write_text(
        "order,sku,name,store,day\n1,58,tea,north,2025-01-06\n1,59,jam,north,2025-01-06\n"
        "2,58,tea,south,2025-02-04\n3,59,jam,,2025-03-03\n"
    )
    Path("kinds.csv").write_text("sku,aisle\n58,thé\n", encoding="cp1252")
    return "sales.csv --transaction order --item sku --label name"


@pytest.mark.parametrize("scan", ["", "--scan"])
@pytest.mark.parametrize(
    ("conditions", "counts"),
    [
        ("--where store=south", {"tea": 1}),
        ("--keep store --where Store=south --where store=", {"tea": 1, "jam": 1}),
        ("--where size=1 --where weekday=monday", {"jam": 1}),
        ("--where month=February", {"tea": 1}),
        ("--since 2025-02 --until '3 March 2025'", {"tea": 1}),
    ],
)
def test_conditions_choose_transactions(sales, scan, conditions, counts):
    assert found(f"itemsets {sales} --time day {conditions} {scan}") == counts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--where store", "NAME=VALUE"),
        ("--where store=nroth", "Did you mean 'north'"),
        ("--where since=2025", "--since"),
        ("--where customer=1", "--customer"),
        ("--since 2025", "needs --time"),
        ("--time day --until 2024", "No transaction meets"),
        ("--categories absent.csv", "absent.csv"),
    ],
)
def test_bad_conditions_are_refused(sales, options, message):
    assert message in run(f"itemsets {sales} {options}", status=1).stderr


def test_inspect_shows_attributes_and_categories(sales):
    line = f"inspect {sales} --time day --keep store --categories kinds.csv --encoding cp1252"
    shown = run(line).stdout
    assert "time: 2025-01-06 00:00:00 to 2025-03-03 00:00:00" in shown
    assert "store: 2 values, led by north (1), south (1); none in 1 transaction" in shown
    assert "aisle: 1 for 1 item ('thé')" in shown


def test_given_keeps_its_column_and_the_categories_are_not_overwritten():
    Path("stores.csv").write_text("order,product,store\n1,tea,a\n1,jam,a\n2,tea,b\n")
    for command in ("rules --adjust", "substitutes"):
        assert "allow for 'store'" in run(f"{command} stores.csv {LINES} --given store").stderr
    Path("kinds.csv").write_text(table := "product,kind\ntea,drink\n")
    assert (
        "overwrite"
        in run(f"rules stores.csv {LINES} --categories kinds.csv -o kinds.csv", 1).stderr
    )
    assert Path("kinds.csv").read_text() == table
