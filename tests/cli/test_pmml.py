from pathlib import Path

import pytest

from tests.cli.running import run
from tests.results.pmml_files import model


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("tea\n" + "bread,jam\n" * 5 + "bread,jam,milk\nmilk,tea\n" * 3)


@pytest.mark.parametrize(
    ("mining", "using"),
    [
        ("rules", "show {} --sort lift"),
        ("rules", "evaluate {} shop.csv"),
        ("rules", "recommend {} --basket milk"),
        ("rules --sort lift --head 3", "matches {} shop.csv"),
        ("itemsets", "show {}"),
        ("itemsets", "matches {} shop.csv"),
        ("hyperedges", "show {}"),
    ],
)
def test_commands_use_pmml_as_they_use_parquet(mining, using):
    for name in ("found.pmml", "found.parquet"):
        run(f"{mining} shop.csv --min-count 2 -o {name}")
    ours, usual = (run(using.format(name)) for name in ("found.pmml", "found.parquet"))
    assert ours.stdout.count("\n") > 2
    assert (ours.stdout, ours.stderr) == (usual.stdout, usual.stderr)


def test_another_programs_file_is_converted_with_its_notes():
    Path("other.xml").write_text(model(total=1000))
    run("show other.xml -o rules.pmml")
    assert "use basketry evaluate" in " ".join(run("show rules.pmml").stderr.split())


@pytest.mark.parametrize(
    "line", ["survey x", "substitutes x", "compare x y", "matches x y", "recommend x y"]
)
def test_other_results_are_refused_before_any_file_is_read(line):
    assert "PMML holds only rules or itemsets" in run(f"{line} -o out.pmml", 1).stderr


def test_a_doctype_is_refused_plainly():
    Path("other.pmml").write_text("<!DOCTYPE PMML>" + model())
    assert run("show other.pmml", 1).stderr.startswith("Error: other.pmml has a DOCTYPE")
