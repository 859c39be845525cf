"""Small inputs on which other miners go wrong. `ab` is the basket {a, b}."""

import math
import tracemalloc

import pytest

import basketry as bk
from tests.mining.oracle import rows_of
from tests.mining.streams import stream_itemsets

both_algorithms = pytest.mark.parametrize("algorithm", ["auto", "apriori"])


def baskets(text):
    return [list(word) for word in text.split()]


def sets(data, **options):
    return {"".join(items): count for items, count in rows_of(bk.mine_itemsets(data, **options))}


def rules(data, **options):
    found = rows_of(bk.mine_rules(data, **options))
    return {f"{''.join(left)}>{''.join(right)}": n / body for left, right, n, body, _ in found}


@both_algorithms
def test_the_textbook_example(algorithm):
    data, options = baskets("134 235 1235 25"), {"min_support": 0.5, "algorithm": algorithm}
    singles = {"1": 2, "2": 3, "3": 3, "5": 3}
    assert sets(data, **options) == singles | {"13": 2, "23": 2, "25": 3, "35": 2, "235": 2}
    assert sets(data, kind="maximal", **options) == {"13": 2, "235": 2}


def test_the_measures_of_a_rule():
    data = baskets("abc " * 800 + "ab " * 1200 + "c " * 4200 + "z " * 93_800)
    found = bk.mine_rules(data, min_count=1, min_length=3, consequent=["c"])
    (rule,) = found.with_measures("interest")
    assert (rule.support, rule.confidence, rule.lift, rule.interest) == (0.008, 0.4, 8, 0.35)


@both_algorithms
def test_thresholds_are_inclusive_and_exact(algorithm):
    found = sets(baskets("ab " * 7 + "c " * 93), min_support=0.07, algorithm=algorithm)
    assert found == {"a": 7, "b": 7, "ab": 7, "c": 93}
    data, options = baskets("ab " * 5 + "a a"), {"min_support": 5 / 7, "algorithm": algorithm}
    assert sets(data, **options) == {"a": 7, "b": 5, "ab": 5}
    assert rules(data, min_confidence=5 / 7, **options) == {"a>b": 5 / 7, "b>a": 1}
    data = baskets("ab ab ab ab a z")
    assert rules(data, min_count=1, min_confidence=0.8, algorithm=algorithm) == {
        "a>b": 0.8,
        "b>a": 1,
    }


def test_every_share_of_every_total_is_its_own_threshold():
    from basketry.mining.framework.thresholds import least_count

    for total in (*range(1, 130), 9835, 10**9 + 7):
        for count in {*range(1, min(total, 130) + 1), total}:
            assert least_count(count / total, total) == count
            assert least_count(math.nextafter(count / total, 2), total) == count + 1


@both_algorithms
def test_an_item_in_every_basket_and_a_repeated_item(algorithm):
    assert sets(baskets("ab ab a"), min_count=1, algorithm=algorithm) == {"a": 3, "b": 2, "ab": 2}
    assert sets(baskets("aab ab c"), min_count=2, algorithm=algorithm) == {"a": 2, "b": 2, "ab": 2}


def test_longer_consequents():
    data = baskets("abc abc")
    assert len(rules(data, min_count=1, min_confidence=1)) == 9
    assert len(rules(data, min_count=1, min_confidence=1, max_consequent=None)) == 12


def test_there_is_no_hidden_length_cap():
    assert len(bk.mine_itemsets([range(11)] * 2, min_count=1)) == 2047


@pytest.mark.parametrize("others", [[], [[99], [98]]])
def test_two_copies_of_a_long_basket(others):
    data = [range(40)] * 2 + others
    assert sum(row.itemsets for row in bk.survey(data, min_counts=[2])) == 2**40 - 1
    for kind in ("closed", "maximal"):
        assert rows_of(bk.mine_itemsets(data, min_count=2, kind=kind)) == [(tuple(range(40)), 2)]
    for miner in (bk.mine_itemsets, bk.mine_rules):
        with pytest.raises(bk.TooManyResults, match="min_count=3 fits, but leaves nothing"):
            miner(data, min_count=2)
    with pytest.raises(bk.TooManyResults, match="rows"):
        list(stream_itemsets(data, min_count=2))


@pytest.mark.parametrize("size", [100, 2000])
def test_nothing_overflows(size):
    data = [range(size)] * 2
    with pytest.raises(bk.TooManyResults, match="too many itemsets to count"):
        bk.survey(data, min_counts=[1])
    with pytest.raises(bk.TooManyResults):
        bk.mine_itemsets(data, min_count=1)
    surveyed = bk.survey(data, min_counts=[1], max_length=5)
    assert [row.itemsets for row in surveyed] == [math.comb(size, n) for n in range(1, 6)]


def test_a_survey_is_exact_past_the_reach_of_floats():
    surveyed = bk.survey([range(58)] * 2, min_counts=[1])
    assert [row.itemsets for row in surveyed] == [math.comb(58, n) for n in range(1, 59)]


def test_the_best_of_a_vast_tie_are_found_without_listing_it():
    data = [range(60)] * 2 + [[99]]
    found = rows_of(bk.mine_itemsets(data, top=3, min_length=30))
    assert found == [((*range(29), last), 2) for last in (29, 30, 31)]
    assert len(bk.mine_rules(data, min_count=2, top=5, by="lift")) == 5
    assert len(bk.mine_rules([range(300)] * 2 + [[999]])) == 1000


def test_memory_follows_the_input_when_every_basket_has_its_own_item():
    data = bk.read([[0, i] for i in range(1, 100_001)])
    bk.mine_itemsets([[0]], min_count=1)
    tracemalloc.start()
    found = bk.mine_itemsets(data, min_count=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows_of(found) == [((0,), 100_000)]
    assert peak < 100 * len(data)


def test_top_takes_the_shorter_of_equals_first():
    assert list(sets(baskets("ab ab ab a c"), top=3).items()) == [("a", 4), ("b", 3), ("ab", 3)]


def test_rules_from_maximal_sets():
    found = bk.mine_itemsets(baskets("abc abc ab"), min_count=2, kind="maximal").rules()
    assert (("a", "b"), ("c",), 2, 3, 2) in rows_of(found)


def test_a_consequent_does_not_change_the_number_of_transactions():
    data, options = baskets("abc abc ac b"), {"min_count": 1, "min_confidence": 0.6}
    assert rules(data, consequent=["c"], **options) == {"a>c": 1, "b>c": 2 / 3, "ab>c": 1}
    assert rules(data, consequent="c", redundant=False, **options) == {"a>c": 1, "b>c": 2 / 3}
    assert bk.mine_rules(data, consequent=["c"], **options).origin.transactions == 4


def test_nulls_are_no_items():
    data = [["a", math.nan], ["a", None], ["a", "b"]]
    assert sets(data, min_count=1) == {"a": 3, "b": 1, "ab": 1}


@pytest.mark.parametrize("data", [[], [[]], [[], []]])
def test_no_items_give_typed_empty_results(data):
    for options in ({}, {"min_support": 0.5}, {"min_count": 1, "algorithm": "apriori"}):
        assert bk.mine_itemsets(data, **options).to_arrow().column_names == [
            "items",
            "count",
            "support",
        ]
        assert len(bk.mine_rules(data, **options)) == 0
    assert len(bk.mine_hyperedges(data, min_count=1)) == 0
    assert {row.itemsets for row in bk.survey(data)} == {0}


def test_apriori_tells_each_step():
    lines = []
    bk.mine_itemsets(
        baskets("ab ab ac ac bc d"), min_count=2, algorithm="apriori", trace=lines.append
    )
    assert lines[0] == "Level 1: candidates 4, pruned 0, counted 4, kept 3"
    assert "  too rare {d}: 1" in lines
    assert "  kept     {a, b}: 2" in lines
    assert "  too rare {b, c}: 1" in lines
    lines.clear()
    data = baskets("ab ab ac ac b b b c c c")
    bk.mine_itemsets(data, min_count=2, algorithm="apriori", trace=lines.append)
    assert lines[-2:] == [
        "Level 3: candidates 1, pruned 1, counted 0, kept 0",
        "  pruned   {a, b, c}: a subset is infrequent",
    ]
    lines.clear()
    bk.mine_itemsets(bk.datasets.shop(500), min_count=5, algorithm="apriori", trace=lines.append)
    assert all(line.startswith("Level") for line in lines)


def test_a_survey_with_no_thresholds_ends_before_it_would_overflow():
    surveyed = bk.survey([range(100)] + [[0]] * 9)
    assert {(row.length, row.itemsets) for row in surveyed} == {(1, 1)}
    assert min(row.min_count for row in surveyed) == 2
