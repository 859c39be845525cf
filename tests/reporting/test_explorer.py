"""What could mislead a reader: loose matches, dead ends, cuts, chance and money."""

import numpy as np
import pytest

import basketry as bk
from basketry.reporting import cutting
from basketry.reporting.chance import Doubt, verdicts_on
from tests.reporting.reading import column, downloaded, selected, texts

PAIRS = [
    ("butter milk", "jam"),
    ("butter", "whole milk"),
    ("ice cream", "wafers"),
    ("juice", "sour cream"),
    ("sex=male", "adult_male=yes"),
    ("sex=female", "Crème Brûlée"),
    ("自主", "招生"),
    ("ham", "rye"),
    ("hamburger meat", "buns"),
    ("007", "-5;=A1"),
]


@pytest.fixture
def show(visit, tmp_path):
    return lambda result, **options: visit(bk.report(result, tmp_path / "page.html", **options))


@pytest.fixture
def pairs(show):
    return show(bk.mine_rules([list(pair) for pair in PAIRS] * 20))


def test_search_prefers_whole_names(pairs):
    for typed, meant in {
        "butter milk": {"butter milk"},
        "butter": {"butter"},
        "milk": {"butter milk", "whole milk"},
        "milk whole": {"whole milk"},
        "butter, milk": {"butter", "whole milk"},
        "ice cream": {"ice cream"},
        "ice cr": {"ice cream"},
        "juice cream": {"juice", "sour cream"},
        "male": {"sex=male"},
        "creme bru": {"Crème Brûlée"},
        "自主招生": {"自主", "招生"},
        "招": {"招生"},
        "burger": set(),
    }.items():
        pairs.fill("#search", typed)
        assert set(texts(pairs, "#rows button:has(mark)")) == meant, typed
        assert pairs.locator("#rows tr:not(:has(mark))").count() == 0
    assert "is called “burger”" in pairs.inner_text("#why")
    pairs.click("#alike button")
    assert texts(pairs, "#picked button") == ["hamburger meat"]
    assert selected(pairs) == 2


def test_a_highlight_covers_what_was_typed(pairs):
    pairs.fill("#search", "creme bru")
    assert texts(pairs, "#rows tr:first-child mark") == ["Crème", "Brû"]


def test_enter_adds_only_the_item_that_was_named(pairs):
    assert pairs.is_visible("#example")
    for typed, held in ("ham", ["ham"]), ("hamb", ["ham"]), ("wafers", ["ham", "wafers"]):
        pairs.fill("#find", typed)
        pairs.press("#find", "Enter")
        assert texts(pairs, "#basket button") == held
        assert pairs.locator("#find:focus").count() == 1
        assert ("Choose one below" in pairs.inner_text("#notice")) == (typed == "hamb")
    assert not pairs.is_visible("#example")


def test_a_double_click_adds_one_item(pairs):
    pairs.locator("#shelf button").first.click()
    pairs.locator("#shelf button").first.dblclick()
    assert pairs.locator("#basket button").count() == 2


def test_the_download_reads_as_the_page_does(pairs):
    rows = {row["If"]: row for row in downloaded(pairs)}
    assert rows["自主"] == {
        "If": "自主",
        "Then": "招生",
        "Count": "20",
        "Support": "10%",
        "Confidence": "100%",
        "Lift": "10",
        "Leverage": "0.09",
        "Caution": "",
    }
    assert rows["'007"]["Then"] == "'-5;'=A1"


@pytest.fixture
def ship(show, tmp_path):
    """Women mostly live and the third class mostly dies, and no rule is about both."""
    counts = {
        "f,1,yes": 90,
        "f,3,yes": 30,
        "f,3,no": 30,
        "m,3,no": 150,
        "m,1,no": 40,
        "m,1,yes": 20,
    }
    rows = [row for row, times in counts.items() for _ in range(times)]
    (source := tmp_path / "ship.csv").write_text("\n".join(["sex,class,lived", *rows]))
    rules = bk.mine_rules(bk.read(source, layout="table"), max_length=2, consequent="lived")
    return show(rules)


def test_picks_add_up_and_a_dead_end_offers_ways_on(ship):
    ship.select_option("#item", label="sex=f")
    ship.select_option("#item", label="class=3")
    assert texts(ship, "#picked button") == ["sex=f", "class=3"]
    assert "may still occur together" in ship.inner_text("#why")
    assert "Drop sex=f (1 rule)" in texts(ship, "#ways button")
    ship.get_by_text("Show those with any of them (2 rules)").click()
    assert sorted(column(ship, 1)) == ["class=3", "sex=f"]
    ship.uncheck("#any")
    ship.select_option("#item", label="sex=m")
    assert "only one value of sex" in ship.inner_text("#why")
    ship.fill("#search", "nothing")
    ship.get_by_text("Start again").click()
    assert selected(ship) == 4


def test_rules_that_disagree_say_so_and_a_column_has_one_value(ship):
    ship.select_option("#item", label="sex=f")
    ship.select_option("#item", label="class=3")
    ship.get_by_text("Try sex=f + class=3 in a row").click()
    assert texts(ship, "#suggestions button") == ["lived=no", "lived=yes"]
    assert "sex=f points to lived=yes (80.0%)" in texts(ship, ".disagreement")[0]
    ship.fill("#find", "sex=m")
    ship.press("#find", "Enter")
    assert texts(ship, "#basket button") == ["class=3", "sex=m"]
    assert "Took out sex=f" in ship.inner_text("#notice")
    assert texts(ship, ".disagreement") == []


def test_a_slider_keeps_the_rows_that_are_shown_as_its_limit(show):
    baskets = [["a", "b"]] * 51 + [["c", "d"]] * 20 + [["e", "f"]] * 80 + [["g"]] * 9_860
    page = show(bk.mine_rules(baskets))
    slider = page.locator("input[name=support]")
    while slider.get_attribute("aria-valuetext") in ("any", "≥ 0.2%"):
        slider.press("ArrowRight")
    assert slider.get_attribute("aria-valuetext") == "≥ 0.51%"
    assert set(column(page, 4)) == {"0.51%", "0.80%"}


@pytest.fixture(scope="module")
def shop_rules():
    return bk.mine_rules(bk.datasets.shop(2_000), min_count=10, max_length=3)


def test_a_cut_page_keeps_every_items_best_rows_and_counts_the_rest(show, shop_rules, monkeypatch):
    monkeypatch.setattr(cutting, "_ROWS", 400)
    rows, best = cutting.rows_for_page(shop_rules, None, None).rows, shop_rules.sort("leverage")
    items = {item for rule in shop_rules for item in rule.antecedent + rule.consequent}
    assert len(rows) == 400
    assert list(rows["leverage"][:200]) == list(best["leverage"][:200])
    for item in items:
        assert (
            rows.filter(contains=item)["leverage"][0] == best.filter(contains=item)["leverage"][0]
        )
    lost = sorted(item for item in items if not best.head(400).filter(contains=item))
    rare = max(lost, key=lambda item: len(best.filter(contains=item)))
    page = show(shop_rules)
    page.fill("#search", rare)
    here, everywhere = (len(some.filter(contains=rare)) for some in (rows, shop_rules))
    assert selected(page) == here > 0
    assert f"in {everywhere} rules, and this page holds {here}." in page.inner_text("#beyond")


@pytest.fixture(scope="module")
def mixed():
    """Unrelated items in small and large baskets, and one true pair."""
    random = np.random.default_rng(0)
    sizes = random.geometric(0.15, 3_000).clip(max=50)
    baskets = [[f"item {n}" for n in random.choice(60, size, replace=False)] for size in sizes]
    for basket in baskets[:300]:
        basket += ["gin", "tonic"]
    return baskets


def sound(rules, whole=None):
    doubts = verdicts_on(rules, whole).doubts
    return {str(rule[:2]) for rule, doubt in zip(rules, doubts, strict=True) if not doubt}


def test_doubts_agree_with_significant(mixed, shop_rules, tmp_path):
    mined = bk.mine_rules(mixed, min_count=5, max_length=2, min_lift=0)
    mined.save(tmp_path / "rules.parquet")
    recounted = shop_rules.evaluate(bk.datasets.shop(1_000, seed=1))
    assert set(verdicts_on(mined).doubts) == {None, *Doubt}
    for rules in mined, bk.Rules.load(tmp_path / "rules.parquet"), shop_rules, recounted:
        kept = {str(rule[:2]) for rule in rules.significant()}
        assert sound(rules) == kept != set()
        some = rules.take(np.arange(0, len(rules), 7))
        assert sound(some, rules) == kept & {str(rule[:2]) for rule in some}


def test_doubtful_rules_are_marked_with_the_reason(show, mixed):
    rules = bk.mine_rules(mixed, top=100, max_length=2)
    page = show(rules, unit="orders")
    mark = "Could be chance: large orders may explain it"
    assert texts(page, "#rows .doubt") == [mark] * 8
    assert [row["Caution"] for row in downloaded(page)][:3] == ["", "", mark]
    page.fill("#find", texts(page, "#rows tr:last-child button")[0])
    page.press("#find", "Enter")
    assert texts(page, "#suggestions .doubt")[0] == mark
    page.check("#sound")
    assert selected(page) == len(rules.significant()) == 2
    assert page.locator("#unchecked").count() == 0


def test_a_missing_check_of_size_is_stated(show, mixed):
    rules = bk.mine_rules(mixed, top=100, max_length=2).described(source=None)
    page = show(rules)
    assert "size was not checked" in page.inner_text("#unchecked")
    assert texts(page, "#rows .doubt") == []


def test_money_has_plain_headings_and_rows_are_said_to_overlap(show, mixed, tmp_path):
    lines = [f"{order},{item},2,1.5" for order, items in enumerate(mixed[:600]) for item in items]
    (source := tmp_path / "lines.csv").write_text("\n".join(["order,item,units,price", *lines]))
    data = bk.read(source, transaction="order", item="item", quantity="units", price="price")
    page = show(bk.mine_rules(data, top=20).adjust().with_value())
    assert {"Like-for-like lift", "Extra revenue"} <= set(texts(page, "th button:visible"))
    assert "Expected count" not in texts(page, "th button:visible")
    page.check("#unfold")
    assert "Expected count" in texts(page, "th button:visible")
    assert all(texts(page, "th small"))
    assert page.locator("#meanings dl").first.locator("dt").count() == len(texts(page, "th small"))
    assert page.is_visible("#overlap")

    page = show(bk.mine_utility_itemsets(data, top=20, max_length=2))
    assert downloaded(page)[0]["Value"] == "1800"
    assert page.is_visible("#overlap")
    assert "utility" not in "".join(texts(page, "#explore, #about")).lower()
