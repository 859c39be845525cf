"""Our own PMML files."""

import io
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest

import basketry as bk
from basketry import InputError, Itemsets, Rules
from basketry.results.files.pmml import writing
from tests.results.pmml_files import AWKWARD, without_description


@pytest.fixture(scope="module")
def shop():
    return bk.datasets.shop()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pmml"


def reloaded(result, path):
    result.save(path)
    return type(result).load(path)


def assert_same(loaded, result):
    np.testing.assert_equal(loaded.to_arrow().to_pydict(), result.to_arrow().to_pydict())
    assert loaded.summary() == result.summary()


@pytest.mark.parametrize(
    "mine",
    [
        bk.mine_rules,
        lambda data: bk.mine_rules(data, min_support=0.02, min_length=1, max_consequent=2),
        lambda data: bk.mine_rules(data, top=50).adjust().with_measures(),
        lambda data: bk.mine_rules(data, top=50).evaluate([["bread", "jam"], ["milk"]]),
        lambda data: bk.mine_rules(data, min_support=0.9),
        lambda data: bk.mine_rules(data).with_measures("leverage").head(0),
        bk.mine_itemsets,
        lambda data: bk.mine_itemsets(data, min_support=0.9),
        lambda data: bk.mine_hyperedges(data, min_support=0.03, min_confidence=0.3),
    ],
)
def test_a_result_comes_back_whole(shop, path, mine):
    result = mine(shop)
    loaded = reloaded(result, path)
    assert_same(loaded, result)
    assert_same(reloaded(loaded, path), result)


def test_loaded_rules_recommend_and_are_judged_as_before(shop, path):
    rules = bk.mine_rules(shop, top=100)
    loaded, baskets = reloaded(rules, path), [["bread"], ["pasta", "milk"], ["unknown"]]
    assert list(loaded.recommend(baskets, 12)) == list(rules.recommend(baskets, 12))
    assert list(loaded.significant()) == list(rules.significant())
    assert np.allclose(loaded.adjust()["adjusted_lift"], rules.adjust()["adjusted_lift"])


@pytest.mark.parametrize("items", [AWKWARD, [-(2**63), -1, 2, 10, 2**63 - 1], ["1", "2", "10"]])
def test_items_keep_their_spelling_and_type(path, items):
    rules = bk.mine_rules([items, items[1:]], min_count=1, max_length=2)
    assert {item for rule in rules for item in rule.consequent} == set(items)
    assert_same(reloaded(rules, path), rules)


def test_spaces_around_an_item_stay(path):
    sets = bk.mine_itemsets([["a", "b"]], min_count=1).described(names=pa.array([" a", "b\n"]))
    assert list(reloaded(sets, path)) == list(sets)


@pytest.mark.parametrize("item", ["a\x00b", "bell\x07", "a\uffff", b"bytes"])
def test_an_item_that_xml_cannot_hold_is_refused_and_the_old_file_stays(path, item):
    path.write_text("old")
    with pytest.raises(InputError, match="PMML cannot hold") as refusal:
        bk.mine_itemsets([[item]], min_count=1).save(path)
    assert repr(item) in str(refusal.value)
    assert [one.read_text() for one in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("scale", [10**9, 2**47, 2**51 - 9])
def test_great_counts_stay_exact(path, scale):
    data = bk.read([["a", "b"], ["a"], ["b"]], weight=[2 * scale + 1, scale + 5, scale - 3])
    rules = bk.mine_rules(data, min_count=1)
    assert_same(reloaded(rules, path), rules)


def test_batches_and_parts_make_one_model(shop, path, monkeypatch):
    monkeypatch.setattr(writing, "_ROWS_PER_PART", 7)
    rules = bk.mine_rules(shop, top=60).with_measures("leverage")
    batches = [rules.take(np.arange(*span)) for span in ((0, 20), (20, 20), (20, 60))]
    writing.write_pmml(iter(batches), file := io.BytesIO())
    path.write_bytes(file.getvalue())
    assert_same(Rules.load(path), rules)
    model = ElementTree.parse(path).find("{*}AssociationModel")
    assert int(model.get("numberOfItemsets")) == len(model.findall("{*}Itemset"))
    assert int(model.get("numberOfRules")) == 60
    assert float(model.get("minimumSupport")) == rules["support"].min()
    assert float(model.get("minimumConfidence")) == rules["confidence"].min()


def test_the_standard_part_alone_gives_the_same_rules(shop, path):
    (rules := bk.mine_rules(shop, top=200)).save(path)
    path.write_text(without_description(path.read_text()))
    assert list(Rules.load(path)) == list(rules)


def test_nothing_of_the_transactions_is_written(path):
    lines = [f"order{n},person{n % 3},2024-01-02,{item}" for n in range(9) for item in "ab"]
    lines = ["Secret title", "order,member,day,sku", *lines, "order1,person1,2024-01-02,rarity"]
    (source := path.with_name("lines.csv")).write_text("\n".join(lines))
    data = bk.read(source, transaction="order", item="sku", customer="member", time="day")
    rules = bk.mine_rules(data, min_count=1).filter(min_count=2)
    assert "Secret" in rules.summary()
    rules.save(path)
    assert not [
        word for word in ("Secret", "order1", "person", "rarity") if word in path.read_text()
    ]


def test_rare_best_sellers_stay_behind_without_the_data_too(path):
    rules = bk.mine_rules([["a", "b"]] * 9 + [["rarity"]], min_count=2)
    rules.described(source=None, best_sellers={"a": 9, "b": 9, "rarity": 1}).save(path)
    assert Rules.load(path).origin.best_sellers == {"a": 9, "b": 9}


def test_other_results_are_refused(shop, path):
    differences = bk.compare([["a", "b"]] * 50, [["b"]] * 50)
    for result in (differences, bk.mine_rules(shop, top=5).recommend([["jam"]])):
        with pytest.raises(InputError, match="only rules or itemsets"):
            result.save(path)
    assert not path.exists()


def test_the_kind_must_be_the_one_asked_for(shop, path):
    bk.mine_rules(shop, top=5).save(path)
    with pytest.raises(InputError, match="holds rules, not itemsets"):
        Itemsets.load(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "newer Basketry"),
        ('numberOfTransactions="4"', 'numberOfTransactions="8"', "transactions"),
        ('support="0.5"', 'support="0.51"', "no share of 4 transactions"),
        (' confidence="1"', ' confidence="0.9"', "confidence does not fit"),
        ("<AssociationRule ", "<Gone ", "rows or columns have changed"),
        ('dataType="string"', 'dataType="integer"', "said to be integers"),
    ],
)
def test_an_altered_file_is_refused(path, old, new, message):
    bk.mine_rules([["a", "b"], ["a", "b"], ["a"], ["c"]], min_count=2).save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        Rules.load(path)
