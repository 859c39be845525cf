import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from basketry.cli.app import app


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("tea\n" + "bread,jam\n" * 3 + "bread,jam,milk\nmilk,tea\n")


def run(line):
    return CliRunner().invoke(app, line, catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rules shop.csv --min-count 1", "<b>11</b> rules"),
        ("rules shop.csv --min-count 1 --sort lift --sort count", '"by":"lift"'),
        ("rules shop.csv --min-count 1 --sort antecedent --head 3", "<b>3</b> rules"),
        ("rules shop.csv --min-support 0.9", "No rules"),
        ("itemsets shop.csv --min-count 2", "<b>5</b> itemsets"),
        ("rules shop.csv --title '<Q3> sales'", "<title>&lt;Q3&gt; sales</title>"),
        ("itemsets shop.csv --unit orders", "<b>6</b> orders"),
        ("hyperedges shop.csv --min-count 2", "<b>1</b> itemset"),
    ],
)
def test_an_html_file_gets_a_report(line, words):
    assert "to out.html" in run(f"{line} -o out.html").stderr
    assert words in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("survey absent.csv -o out.html", "rules or itemsets"),
        ("recommend absent.parquet absent.csv -o out.html", "rules or itemsets"),
        ("matches absent.parquet absent.csv -o out.html", "rules or itemsets"),
        ("rules absent.csv -o out.htm", ".html report"),
        ("rules absent.csv -o absent/out.html", "no folder"),
        ("rules absent.csv --title Sales -o out.csv", "for a report"),
        ("rules shop.csv --format csv -o out.html", "Drop one"),
        ("measures --plot out.png", "ends in .html"),
    ],
)
def test_refusals_come_before_the_data_is_read(line, cause):
    assert cause in run(line).stderr
    assert not list(Path().glob("out.*"))


@pytest.mark.parametrize(
    ("name", "library", "extra"),
    [("out.html", "jinja2", "viz"), ("out.xlsx", "xlsxwriter", "excel")],
)
def test_a_missing_extra_is_named_before_the_data_is_read(name, library, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    assert f'pip install ".[{extra}]"' in run(f"rules absent.csv -o {name}").stderr


def test_a_page_gives_facts_and_no_advice_on_options():
    Path("shop.csv").write_text("Mr. T,a\nmr. t,a\nMr. T,a,b\nmr. t,b\nc\n")
    assert "--fold-case" in run("rules shop.csv --layout basket -o out.html").stderr
    page = Path("out.html").read_text("utf-8")
    assert "(1 such group).</li>" in page and "improve on every simpler rule.</li>" in page
    assert "--fold-case" not in page and "--min-support" not in page


def test_the_classic_eight_are_drawn_offline(visit, tmp_path):
    run("measures --plot measures.html")
    page = visit(tmp_path / "measures.html", width=400)
    page.wait_for_function("() => document.querySelectorAll('.gl-container canvas').length === 8")
    supports = [f"Antecedent support {support}" for support in (0.2, 0.3, 0.4)]
    expected = ["Confidence difference", "Confidence quotient", *supports, *supports]
    assert page.locator("figure h3").all_inner_texts() == expected
