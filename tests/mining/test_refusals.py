import math
import re

import pytest

import basketry as bk

DATA = [["milk", "bread"], ["milk", "jam"], ["tea"]]
SHOP = bk.datasets.shop(3000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 5}, r"min_support=0\.05.*min_count=5"),
        ({"min_support": 0}, "min_count=1"),
        ({"min_support": -1}, "fraction above 0"),
        ({"min_support": math.nan}, "must be a number"),
        ({"min_support": "0.5"}, "must be a number"),
        ({"min_support": 0.5, "min_count": 1}, "not both"),
        ({"min_count": 0.5}, r"min_support=0\.5"),
        ({"min_count": 0}, "whole number"),
        ({"top": True}, "whole number"),
        ({"min_length": 3, "max_length": 2}, "leaves nothing"),
        ({"include": ["mlik"]}, "Did you mean 'milk'"),
        ({"exclude": "Bread"}, "Did you mean 'bread'"),
        ({"include": "jam", "exclude": "jam"}, "in both"),
        ({"algorithm": "apriory"}, "Did you mean 'apriori'"),
        ({"algorithm": "apriori"}, "needs min_support"),
        ({"threads": 0}, "whole number"),
        ({"max_memory": "a lot"}, "2GB"),
    ],
)
@pytest.mark.parametrize("miner", [bk.mine_itemsets, bk.mine_rules])
def test_bad_shared_options(miner, options, message):
    with pytest.raises(bk.InputError, match=message):
        miner(DATA, **options)


@pytest.mark.parametrize(
    ("miner", "options", "message"),
    [
        (bk.mine_itemsets, {"kind": "close"}, "Did you mean 'closed'"),
        (bk.mine_itemsets, {"trace": print}, "algorithm='apriori'"),
        (bk.mine_rules, {"by": "lift"}, "rare coincidences"),
        (bk.mine_rules, {"by": "lift", "min_count": 1}, "top=100"),
        (bk.mine_rules, {"by": "levrage"}, "Did you mean 'leverage'"),
        (bk.mine_rules, {"min_confidence": 80}, r"min_confidence=0\.8"),
        (bk.mine_rules, {"support_of": "body"}, "'antecedent'"),
        (bk.mine_rules, {"consequent": ["te"]}, "Did you mean 'tea'"),
        (bk.mine_hyperedges, {}, "need min_support"),
        (bk.survey, {"min_supports": [0.1], "min_counts": [1]}, "not both"),
        (bk.survey, {"min_supports": []}, "thresholds"),
    ],
)
def test_bad_options(miner, options, message):
    with pytest.raises(bk.InputError, match=message):
        miner(DATA, **options)


@pytest.mark.parametrize(
    ("miner", "options"),
    [
        (bk.mine_itemsets, {}),
        (bk.mine_itemsets, {"kind": "closed"}),
        (bk.mine_itemsets, {"kind": "generators"}),
        (bk.mine_itemsets, {"algorithm": "apriori"}),
        (bk.mine_rules, {}),
        (bk.mine_rules, {"max_consequent": None}),
        (bk.mine_hyperedges, {}),
    ],
)
def test_too_many_results_name_a_threshold_that_fits(miner, options):
    with pytest.raises(bk.TooManyResults, match="100 kB") as refusal:
        miner(SHOP, min_count=1, max_memory="100kB", **options)
    count, share = (
        refusal.value.min_count,
        re.search(r"min_support=([\d.]+)", str(refusal.value))[1],
    )
    fitting = miner(SHOP, min_count=count, max_memory="100kB", **options)
    assert f"min_count={count} " in str(refusal.value)
    assert f"with {len(fitting):,} rows" in str(refusal.value)
    assert 0 < fitting.nbytes <= 100_000
    assert len(miner(SHOP, min_support=float(share), **options)) == len(fitting)


@pytest.mark.parametrize(
    ("miner", "options", "ending"),
    [
        (bk.mine_itemsets, {}, "Or try top=1000, max_length=3 or kind='closed'."),
        (bk.mine_itemsets, {"kind": "closed", "max_length": 2}, "Or try top=1000."),
        (bk.mine_rules, {"min_confidence": 0.95, "algorithm": "apriori"}, "Or try max_length=3."),
        (bk.mine_hyperedges, {"max_length": 3}, " rows."),
    ],
)
def test_too_many_results_offer_only_options_that_would_help(miner, options, ending):
    with pytest.raises(bk.TooManyResults) as refusal:
        miner(SHOP, min_count=1, max_memory="20kB", **options)
    assert str(refusal.value).endswith(ending)


def test_a_huge_top_is_within_the_budget_too():
    with pytest.raises(bk.TooManyResults, match="fewer"):
        bk.mine_itemsets([range(40)] * 2, top=10**9, max_memory="1MB")


def test_an_empty_result_gives_the_best_support():
    empty = bk.mine_itemsets([["a"], ["b"], ["c"]], min_support=0.5)
    assert len(empty) == 0
    assert "the best support is 1/3" in repr(empty)


@pytest.mark.parametrize(
    ("miner", "options"),
    [
        (bk.mine_itemsets, {"min_count": 500, "min_length": 3}),
        (bk.mine_itemsets, {"min_count": 500, "include": ["gin"]}),
        (bk.mine_rules, {"min_count": 2000}),
        (bk.mine_rules, {"min_count": 100, "min_confidence": 1}),
        (bk.mine_rules, {"min_count": 100, "min_lift": 500}),
        (bk.mine_hyperedges, {"min_count": 100, "min_confidence": 1}),
    ],
)
def test_each_threshold_that_an_empty_result_names_gives_something(miner, options):
    empty = miner(SHOP, **options)
    assert len(empty) == 0
    named = re.findall(r"(min_count|min_confidence|min_lift)=([\d.]*\d)", empty.origin.notes[-1])
    assert named
    for name, value in named:
        assert len(miner(SHOP, **{**options, name: float(value)})) > 0


def test_an_empty_result_says_when_every_rule_was_redundant():
    empty = bk.mine_rules([[1, 2, 3]] * 5 + [[4]], min_count=2, min_length=3, redundant=False)
    assert empty.origin.notes[-1].endswith("so redundant=True gives something.")


def test_no_confidence_is_offered_where_no_rule_has_a_lift_above_1():
    empty = bk.mine_rules([["a", "b"], ["a", "b"], ["a"], ["b"]], min_confidence=1)
    assert "No rule has a lift above 1 and meets the limits." in empty.origin.notes[-1]
    assert "With no least confidence" in empty.origin.notes[-1]


def test_the_summary_of_the_default_call_states_its_limits():
    note = bk.mine_rules(SHOP).origin.notes[0]
    assert all(
        word in note for word in ("1,000", "leverage", "4 items", "max_length", "redundant=True")
    )
