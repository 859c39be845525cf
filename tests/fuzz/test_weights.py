"""A weight means that many copies of a row, however many they are."""

import math
from functools import partial

import pytest
from scipy.stats import norm

import basketry as bk
from basketry.measures import MEASURES, Contingency
from tests.fuzz.fuzzing import each_seed

PRICES = {item: 0.25 + item % 3 for item in range(80)}
"""Low enough that, with the greatest weights, the whole value still fits in 18 digits."""
COUNTS = ("count", "antecedent_count", "consequent_count", "utility", "min_count")
MINERS = [
    *(
        partial(bk.mine_itemsets, min_support=0.1, kind=kind, algorithm=algorithm)
        for kind in ("frequent", "closed", "maximal", "generators")
        for algorithm in ("auto", "apriori")
    ),
    partial(bk.mine_itemsets, top=20),
    partial(bk.mine_itemsets, top=20, kind="closed", include=[0]),
    partial(bk.mine_rules, top=20),
    partial(bk.mine_rules, min_support=0.1, min_confidence=0.5, min_lift=1),
    partial(bk.mine_rules, min_support=0.2, max_consequent=None, algorithm="apriori"),
    partial(bk.mine_rules, min_support=0.2, support_of="antecedent", min_length=1),
    partial(bk.mine_rules, min_support=0.1, top=20, by="lift"),
    partial(bk.mine_hyperedges, min_support=0.1, min_confidence=0.5),
    partial(
        bk.mine_utility_itemsets,
        top=20,
        item_weights=PRICES,
        redundant=True,
        min_length=1,
        min_count=1,
    ),
    partial(bk.mine_utility_itemsets, top=20, item_weights=PRICES, min_count=1),
    lambda data: bk.mine_itemsets(data, min_support=0.1, kind="closed").rules(0.5),
    lambda data: bk.mine_rules([[0, 1, 2], [0, 1], [3]], min_count=1).evaluate(data),
]


def some_rows(random):
    items, chance = random.choice([(6, 0.6), (9, 0.5), (80, 0.04)])
    rows = [[i for i in range(items) if random.random() < chance] for _ in range(40)]
    rows = [[0, 1], *rows[: random.choice([7, 40])]]
    return rows, [random.choice([1, 1, 2, 3, 20]) for _ in rows]


def columns_of(result):
    """With None for NaN, which would not equal itself."""
    columns = result.to_arrow().to_pydict()
    return {name: [one if one == one else None for one in columns[name]] for name in columns}


def repeated(rows, weights):
    return [row for row, weight in zip(rows, weights, strict=True) for _ in range(weight)]


@pytest.mark.parametrize("factor", [1, 2**24 + 1, 2**31 + 1, 3**26])
def test_every_miner_takes_weights_for_copies(factor):
    def check(random):
        rows, weights = some_rows(random)
        copies = bk.read(repeated(rows, weights))
        weighed = bk.read(rows, weight=[weight * factor for weight in weights])
        for mine in MINERS:
            expected = columns_of(mine(copies))
            for name in set(COUNTS) & set(expected):
                expected[name] = [count * factor for count in expected[name]]
            if "utility" in expected:
                expected["utility"] = pytest.approx(expected["utility"], rel=1e-15)
            assert columns_of(mine(weighed)) == expected, mine
        first, second = (bk.survey(data, min_supports=[0.1]) for data in (copies, weighed))
        assert [row.itemsets for row in first] == [row.itemsets for row in second]

    each_seed(check, 4)


def test_a_weighed_row_matches_once_for_all_its_copies():
    def check(random):
        rows, weights = some_rows(random)
        rules = bk.mine_rules(rows, top=10)
        origins = repeated(range(len(rows)), weights)
        copies = [(a, origins[b], c) for a, b, c in rules.matches(repeated(rows, weights))]
        found = list(map(tuple, rules.matches(bk.read(rows, weight=weights))))
        assert repeated(found, [weights[row] for _, row, _ in found]) == copies

    each_seed(check, 6)


def test_the_greatest_total_keeps_counts_and_thresholds_exact(tmp_path):
    data = bk.read([["a", "b"], ["a"], ["c"]], weight=[2**52, 1, 2**52 - 2])
    bk.mine_rules(data, min_count=1).save(tmp_path / "rules.parquet")
    rules = bk.Rules.load(tmp_path / "rules.parquet")
    assert sorted(rules["antecedent_count"]) == [2**52, 2**52 + 1]
    assert len(bk.mine_rules(data, min_count=1, min_confidence=1)) == 1
    assert len(bk.mine_itemsets(data, min_support=(2**52 + 1) / (2**53 - 1))) == 1
    assert len(rules.with_measures().significant()) == 2


@pytest.mark.parametrize("weights", [[2**52, 2**52], [2**53, 1], [2**63, 1], [10**30, 1]])
def test_a_greater_total_is_refused(weights):
    with pytest.raises(bk.InputError, match="weight"):
        bk.read([["a"], ["b"]], weight=weights)


@pytest.mark.parametrize("total", [2**32, 2**44])
def test_p_values_stay_accurate_at_great_totals(total):
    deviation = math.isqrt(total) // 4
    table = Contingency(total // 4 + 3 * deviation, total // 2, total // 2, total)
    assert MEASURES["fisher_p"](table) == pytest.approx(norm.sf(3 - 0.5 / deviation), rel=1e-6)
