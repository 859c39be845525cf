"""Two independent engines recommend from our files. JPMML checks them against the schema too."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import basketry as bk
from tests.results.pmml_files import AWKWARD

RANKS = range(1, 11)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Rules with their file, and baskets."""
    if not (find_spec("pypmml") and find_spec("jpmml_evaluator") and shutil.which("java")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs pypmml, JPMML and Java.")
    shop, folder = bk.datasets.shop(), tmp_path_factory.mktemp("pmml")
    baskets = [["bread"], ["bread", "jam"], ["pasta", "milk", "unknown"], ["beer"], ["unknown"]]
    pairs = [AWKWARD[at : at + 2] for at in range(len(AWKWARD)) for _ in range(at + 1)]
    numbers = [[1, 20], [1, 20], [1, -3], [20], [4]]
    cases = [
        (bk.mine_rules(shop, top=60).with_measures("leverage"), baskets),
        (bk.mine_rules(shop, min_support=0.1, min_length=1), baskets),
        (bk.mine_rules(pairs, min_count=1), [[item] for item in AWKWARD]),
        (bk.mine_rules(numbers, min_count=1), [[1], [20], [1, -3]]),
        (bk.mine_rules(shop, top=5).evaluate([["pasta", "tomato sauce"], ["x"]]), [["pasta"]]),
    ]
    for at, (rules, _) in enumerate(cases):
        rules.save(folder / f"{at}.pmml")
    return [(rules, folder / f"{at}.pmml", baskets) for at, (rules, baskets) in enumerate(cases)]


def scored(engine, jobs):
    script = Path(__file__).with_name("pmml_scorers.py")
    jobs = json.dumps(jobs, default=str)
    done = subprocess.run(
        [sys.executable, script, engine], input=jobs, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def offers_in(answer, spelling):
    pairs = [(answer[f"consequent_{rank}"], answer[f"confidence_{rank}"]) for rank in RANKS]
    return [
        (item.removeprefix(spelling[:1]).removesuffix(spelling[1:]), p) for item, p in pairs if item
    ]


def assert_recommends_as_we_do(cases, answers, spelling=""):
    """An engine ranks rules, so an item may come up again. Ties are its own affair."""
    for (rules, _, baskets), found in zip(cases, answers, strict=True):
        for basket, answer in zip(baskets, found, strict=True):
            offers = offers_in(answer, spelling)
            firing = [
                (str(rule.consequent[0]), rule.confidence)
                for rule in rules
                if {*rule.antecedent} <= {*basket} and rule.consequent[0] not in basket
            ]
            assert {*offers} <= {*firing}
            assert [p for _, p in offers] == sorted((p for _, p in firing), reverse=True)[:10]
            best = rules.recommend([basket], 1, fill=False)
            assert [p for _, p in offers[:1]] == [row.score for row in best]


def test_jpmml(cases, tmp_path):
    bk.mine_itemsets(bk.datasets.shop(), top=20).save(sets := tmp_path / "sets.pmml")
    cases[0][0].head(0).save(empty := tmp_path / "empty.pmml")
    answers = scored("jpmml", [*(case[1:] for case in cases), (sets, []), (empty, [])])
    assert_recommends_as_we_do(cases, answers[:-2], spelling="[]")


def test_pypmml(cases, tmp_path):
    """Version 1.5.8 swaps the two orders of rank, so one or the other must give ours."""
    jobs = [case[1:] for case in cases]
    for _, path, baskets in cases:
        (swapped := tmp_path / path.name).write_bytes(
            path.read_bytes().replace(b'"descending"', b'"ascending"')
        )
        jobs.append((swapped, baskets))
    answers = scored("pypmml", jobs)
    plain, swapped = answers[: len(cases)], answers[len(cases) :]
    is_backwards = plain[0][1]["confidence_1"] < plain[0][1]["confidence_2"]
    assert_recommends_as_we_do(cases, swapped if is_backwards else plain)
