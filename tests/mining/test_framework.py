"""What every miner shares: declared options, one meaning of redundancy, items that know columns."""

from dataclasses import dataclass

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from basketry.cli.options import parameters_of
from basketry.mining.rules.miner import rule_run
from basketry.options.declaration import declared
from basketry.options.mining import THRESHOLDS, RuleOptions
from tests.mining.oracle import make, oracles, rows_of


@dataclass(frozen=True, kw_only=True)
class WithConviction(RuleOptions):
    min_conviction: float | None = declared("The least conviction.", THRESHOLDS)


@pytest.mark.parametrize(
    "more", [{}, {"max_consequent": 2}, {"algorithm": "apriori"}, {"top": 5, "by": "lift"}]
)
def test_a_floor_on_a_measure_needs_only_its_declaration(more):
    data = make(3, 200, 7, 0.5).data
    found = rule_run(data, WithConviction(min_count=9, min_conviction=1.1, **more)).whole()
    every = bk.mine_rules(data, min_count=9, max_consequent=more.get("max_consequent", 1))
    expected = every.filter(min_conviction=1.1)
    assert 5 < len(expected) < len(every)
    if "top" in more:
        assert list(found["lift"]) == list(expected.sort("lift").head(5)["lift"])
    else:
        assert sorted(rows_of(found)) == sorted(rows_of(expected))
    assert "min_conviction=1.1" in found.summary()
    assert "min_conviction" in [one.name for one in parameters_of(WithConviction)]


@given(oracles(7), st.integers(1, 4), st.integers(1, 2), st.booleans())
def test_redundancy_is_the_same_during_and_after_mining(oracle, shortest, most, includes):
    options = {"min_count": 1, "min_length": shortest, "max_consequent": most}
    options["include"] = list(oracle.items)[:includes]
    during = bk.mine_rules(oracle.data, redundant=False, **options)
    after = bk.mine_rules(oracle.data, **options).non_redundant()
    assert sorted(rows_of(during)) == sorted(rows_of(after))


def test_a_column_is_known_whatever_its_name_and_values_hold(tmp_path):
    table = pd.DataFrame({"x": ["<=5", ">5"] * 3, "x=1": ["a", "a", "b"] * 2, "y": "z"})
    data = bk.read(table, layout="table")
    sets = bk.mine_itemsets(data, min_count=1, exclude="x")
    assert {item for row in sets for item in row.items} == {"x=1=a", "x=1=b", "y=z"}
    bk.mine_itemsets(data, min_count=1).save(tmp_path / "sets.parquet")
    rules = bk.Itemsets.load(tmp_path / "sets.parquet").rules(consequent="x", max_consequent=1)
    assert {tuple(rule.consequent) for rule in rules} == {("x=<=5",), ("x=>5",)}
