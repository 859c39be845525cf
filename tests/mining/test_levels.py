"""`level` and `across`, against brute force."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import basketry as bk
from basketry.data.levels.rolling import at_level
from tests.mining.levels import LEVELS, Shop, shops
from tests.mining.oracle import counts_in, make, rows_of
from tests.mining.streams import stream_itemsets
from tests.mining.test_itemsets import draw_constraints
from tests.mining.test_rules import best_first, draw_options
from tests.mining.test_spilling import scanned

KINDS = st.sampled_from(["frequent", "closed", "maximal", "generators"])
ALGORITHMS = st.sampled_from(["auto", "auto", "apriori"])
TOPS = st.sampled_from([1, 3, 10, 60])
RULE_SHOPS = shops(5, ("all", "all", None, "category"))
BASKETS = [["milk", "bread"], ["milk", "butter", "bread"], ["butter", "buns"], ["tea"]]
AISLES = {"milk": "dairy", "butter": "dairy", "bread": "bakery", "buns": "bakery"}


def source_of(draw, shop):
    """In memory, or on disk with room for a few rows."""
    if draw(st.integers(0, 3)):
        return shop.data
    return scanned(shop.plain, draw(st.sampled_from([2, 5]))).with_categories(shop.categories)


def possible(shop, options):
    included = options.get("include") or ()
    assume(shop.above(included).isdisjoint(included))
    return options


def rule_options(draw, shop):
    across = draw(st.sampled_from([*LEVELS, None] if shop.level else LEVELS))
    return possible(shop, draw_options(draw, shop)) | {"across": across}


@pytest.fixture
def small():
    return bk.read(BASKETS).with_categories(AISLES)


@settings(max_examples=300)
@given(st.data(), shops(), KINDS, ALGORITHMS, st.none() | TOPS)
def test_itemsets_equal_brute_force(data, shop, kind, algorithm, top):
    limits = possible(shop, draw_constraints(data.draw, shop)) if data.draw(st.booleans()) else {}
    count = data.draw(counts_in(shop))
    expected = shop.itemsets(count, kind, **limits)
    call = {"kind": kind, "algorithm": algorithm, "level": shop.level, "top": top, **limits}
    call["min_count"] = None if top and count == 1 and algorithm == "auto" else count
    found = rows_of(bk.mine_itemsets(source := source_of(data.draw, shop), **call))
    if top:
        assert found == sorted(expected, key=lambda row: (-row[1], len(row[0]), row[0]))[:top]
    else:
        assert sorted(found) == expected
        assert (
            sorted(r for lot in stream_itemsets(source, **call) for r in rows_of(lot)) == expected
        )


@settings(max_examples=300)
@given(st.data(), RULE_SHOPS, ALGORITHMS)
def test_rules_equal_brute_force(data, shop, algorithm):
    count, options = data.draw(counts_in(shop)), rule_options(data.draw, shop)
    call = {"min_count": count, "level": shop.level, "algorithm": algorithm, **options}
    found = bk.mine_rules(source_of(data.draw, shop), **call)
    assert sorted(rows_of(found)) == shop.rules(count, **options)
    simplest = shop.rules(count, **options | {"redundant": False})
    assert sorted(rows_of(found.non_redundant())) == simplest


@settings(max_examples=200)
@given(st.data(), RULE_SHOPS, TOPS, st.sampled_from(["leverage", "support"]))
def test_best_rules_equal_brute_force(data, shop, top, by):
    options = rule_options(data.draw, shop)
    found = bk.mine_rules(source_of(data.draw, shop), top=top, by=by, level=shop.level, **options)

    def leverage(count, body, head):
        return Fraction(count * shop.total - body * head, shop.total**2)

    admitted = shop.rules(1, **{"max_length": 4, "redundant": False, **options})
    positive = [row for row in admitted if leverage(*row[2:]) > 0]
    score = (lambda *n: -leverage(*n)) if by == "leverage" else (lambda count, *_: -count)
    assert rows_of(found) == best_first(positive, score)[:top]


@settings(max_examples=80)
@given(st.data(), shops())
def test_surveys_hyperedges_and_derived_rules_equal_brute_force(data, shop):
    count, source = data.draw(counts_in(shop)), source_of(data.draw, shop)
    rows = bk.survey(source, min_counts=count, level=shop.level)
    lengths = Counter(map(len, shop.frequent(count)))
    assert {row.length: row.itemsets for row in rows if row.itemsets} == lengths
    edges = bk.mine_hyperedges(source, min_count=count, min_confidence=0.6, level=shop.level)
    assert sorted(rows_of(edges)) == [row[:2] for row in shop.hyperedges(count, 0.6, 2, None)]
    closed = bk.mine_itemsets(source, min_count=count, kind="closed", level=shop.level)
    sets = {items for items, _ in rows_of(closed)}
    expected = [row for row in shop.rules(count) if tuple(sorted(row[0] + row[1])) in sets]
    assert sorted(rows_of(closed.rules())) == expected


@pytest.mark.parametrize("density", [0.02, 0.3])
def test_wide_data_equals_a_filtered_search(density):
    shop = Shop(make(3, 3000, 90 if density < 0.1 else 14, density), 1, "all")
    flat = bk.read([sorted(basket) for basket in shop.baskets])
    every = rows_of(bk.mine_rules(flat, min_count=4, max_length=4))
    expected = [row for row in every if shop.above(row[0] + row[1]).isdisjoint(row[0] + row[1])]
    found = bk.mine_rules(shop.data, min_count=4, max_length=4, level="all", threads=3)
    assert sorted(rows_of(found)) == sorted(expected)


def test_a_survey_of_long_baskets_lists_nothing():
    data = bk.read([range(40)] * 2).with_categories({item: item // 10 for item in range(40)})
    # Each category gives any subset of its items, or itself.
    assert sum(row.itemsets for row in bk.survey(data, min_counts=1, level="all")) == 1025**4 - 1


def test_the_source_has_summed_amounts_and_plain_sizes(small):
    columns = {"store": pa.array(list("nnss"))}
    data = small.with_columns(amounts={"revenue": np.ones(8)}, row_columns=columns)
    source = bk.mine_rules(data, level="all").origin.source
    second = slice(*source.rows.offsets[1:3])
    amounts = dict(
        zip(source.to_arrow()[1].as_py(), source.amounts["revenue"][second], strict=True)
    )
    assert amounts == {
        "milk": 1,
        "butter": 1,
        "bread": 1,
        "category=dairy": 2,
        "category=bakery": 1,
    }
    assert source.attribute("size").to_pylist() == [2, 3, 2, 1]
    assert source.attribute("store").to_pylist() == list("nnss")
    rolled = at_level(data, "category")
    assert (rolled.total, rolled.amounts["revenue"].sum()) == (4, 7)


def test_integers_become_text_but_can_still_be_named():
    data = bk.read([[1, 2]]).with_categories({1: "odd"})
    found = bk.mine_itemsets(data, level="all", include=2, exclude=[1])
    assert rows_of(found) == [(("2",), 1), (("2", "category=odd"), 1)]


def test_an_empty_result_blames_across(small):
    rules = bk.mine_rules(small, across="category", antecedent="milk", consequent="butter")
    assert "only rules within one category" in rules.summary()


def test_a_gap_in_the_table_is_filled_from_the_category():
    table = pa.table({"item": ["a", "b"], "category": ["c", "c"], "department": ["d", None]})
    data = bk.read([["a"], ["b"]]).with_categories(table)
    assert at_level(data, "department").item_counts() == {"department=d": 2}


def test_a_level_stands_for_its_categories(small):
    rules = bk.mine_rules(small, min_count=1, level="all", consequent="category")
    assert {row.consequent[0] for row in rules} == {"category=dairy", "category=bakery"}
    plain = bk.mine_itemsets(small, min_count=1, level="all", exclude="category")
    assert sorted(rows_of(plain)) == sorted(rows_of(bk.mine_itemsets(small, min_count=1)))


@pytest.mark.parametrize("level", ["all", "category"])
def test_other_data_is_brought_to_the_level(small, level, tmp_path):
    rules = bk.mine_rules(small, min_count=1, level=level)
    rules.save(tmp_path / "rules.parquet")
    loaded = bk.Rules.load(tmp_path / "rules.parquet")
    for result, data in [(rules, small), (rules, BASKETS), (loaded, small)]:
        assert rows_of(result.evaluate(data)) == rows_of(rules)
        assert len(result.matches(data)) == rules["antecedent_count"].sum()
    assert rows_of(rules.evaluate(rules.origin.source)) == rows_of(rules)
    offers = {row.item for row in rules.recommend([["milk"]], k=9)}
    assert "category=bakery" in offers
    assert "category=dairy" not in offers
    assert "no category for 1 item here: 'cream'" in rules.evaluate([["milk", "cream"]]).summary()
    for use in (loaded.evaluate, loaded.matches, loaded.recommend):
        with pytest.raises(bk.InputError, match="no longer has its categories"):
            use(BASKETS)
    with pytest.raises(bk.InputError, match=r"none of the result's categories|shares no item"):
        rules.evaluate(small.with_categories({"milk": "white"}))
    renamed = small.with_categories(pa.table({"item": ["milk"], "aisle": ["dairy"]}))
    for result in (rules, loaded):
        with pytest.raises(bk.InputError, match="level"):
            result.evaluate(renamed)


def test_saved_itemsets_take_their_data_again(small, tmp_path):
    sets = bk.mine_itemsets(small, min_count=1, level="all", kind="maximal")
    sets.save(tmp_path / "sets.parquet")
    assert rows_of(bk.Itemsets.load(tmp_path / "sets.parquet").rules(data=small)) == rows_of(
        sets.rules()
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "categroy"}, "category"),
        ({"across": "all"}, "level"),
        ({"level": "category", "exclude": "a"}, "counts as 'category=c'"),
        ({"level": 1}, "name of a level"),
        ({"level": "department", "across": "category"}, "finer"),
        ({"level": "all", "include": "category"}, "cannot name the level"),
        ({"level": "all", "include": ["a", "department=d"]}, "its own category"),
    ],
)
def test_refusals(options, message):
    table = pa.table({"item": ["a", "b"], "category": ["c", "e"], "department": ["d", "d"]})
    with pytest.raises(bk.InputError, match=message):
        bk.mine_rules(bk.read([["a", "b"]]).with_categories(table), **options)


@pytest.mark.parametrize("option", ["level", "across"])
def test_categories_are_needed(option):
    with pytest.raises(bk.InputError, match=f"{option}='category' needs categories"):
        bk.mine_rules(BASKETS, **{option: "category"})
