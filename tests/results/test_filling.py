"""Best-sellers compete with the rules."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from tests.results.naive import baskets, small_baskets
from tests.results.test_using import naive_recommendations, other_baskets


@given(
    small_baskets,
    other_baskets,
    st.sampled_from([1, 3, 99]),
    st.sampled_from(["confidence", "lift"]),
    st.booleans(),
)
def test_popularity_competes_as_a_rule_with_no_antecedent(data, others, k, by, excludes):
    every = bk.mine_rules(data, min_count=1, min_length=1)
    barred = list(bk.read(data).item_counts())[:excludes]
    is_mined = (every["length"] > 1) & (every["confidence"] >= 0.6)
    is_allowed = [rule.consequent != barred for rule in every]
    competing = every.filter((is_mined | (every["length"] == 1)) & is_allowed) if every else every
    found = every.filter(is_mined).recommend(others, k, by, exclude=barred)
    assert list(found) == list(naive_recommendations(competing, others, k, by))


def offers(rules, **options):
    return [row.item for row in rules.recommend([["unknown"]], 9, **options)]


def test_saved_rules_fill_too_but_take_no_rare_item_along(tmp_path):
    rules = bk.mine_rules(baskets("6xab 9xc z"), min_count=6)
    assert offers(rules) == list("cabz") and offers(rules, fill=False) == []
    rules.save(tmp_path / "rules.parquet")
    loaded = bk.Rules.load(tmp_path / "rules.parquet")
    assert offers(loaded) == list("cab") and offers(loaded, exclude="c") == list("ab")
    with pytest.raises(bk.InputError, match="no item 'cc'"):
        offers(loaded, exclude="cc")


def test_fees_and_what_mining_ruled_out_fill_nothing():
    data = [["tea", "jam", "POSTAGE"], ["tea", "egg", "POSTAGE"]]
    assert offers(bk.mine_rules(data, min_count=1, exclude="egg")) == ["tea", "jam"]
    assert offers(bk.mine_rules(data, min_count=1, consequent="jam")) == ["jam"]


def test_a_table_is_filled_only_with_the_column_that_was_asked_for():
    table = bk.read(pd.DataFrame({"a": list("xxy"), "b": list("ppq")}), layout="table")
    assert offers(bk.mine_rules(table, min_count=1)) == []
    assert offers(bk.mine_rules(table, min_count=1, consequent="b")) == ["b=p", "b=q"]
