"""The whole story, and the pages of the results that have no explorer."""

import html
import re
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import basketry as bk
from basketry.common.errors import label
from basketry.datasets import planted
from tests.browser import NASTY
from tests.cli.running import run


def parts_of(path):
    """The words of each section."""
    sections = re.findall(r'<section id="([^"]+)"(.*?)</section>', path.read_text("utf-8"), re.S)
    return {
        name: " ".join(html.unescape(re.sub("<[^>]*>", "", f"<{body}")).split())
        for name, body in sections
    }


@pytest.fixture
def tell(tmp_path):
    return lambda data, **options: parts_of(bk.report(data, tmp_path / "page.html", **options))


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return bk.report(bk.datasets.orders(), tmp_path_factory.mktemp("story") / "story.html")


def test_what_is_planted_is_told(story):
    parts = parts_of(story)
    for part, items in {
        "findings": planted.COMPLEMENTS[0],
        "worth": (*planted.COMPLEMENTS[1], *planted.BUNDLE),
        "instead": sum(planted.SUBSTITUTES, ()),
        "changed": (planted.LAUNCHED, *planted.NEW_RULE),
        "groups-0": (planted.STORE, *planted.STORE_RULE),
        "next": planted.NEXT,
    }.items():
        cards = re.split("The first 30 of|The table of", parts[part])[0]
        assert [item for item in items if item not in cards] == [], part
    assert "Holds among orders of like size and month" in parts["findings"]
    assert "Offer ink cartridge within" in parts["summary"]


def test_fees_seasons_and_errands_lead_nothing(story):
    parts = parts_of(story)
    assert not any(planted.FEE in text for name, text in parts.items() if name != "about")
    assert planted.SEASONAL[0] not in parts["findings"]
    assert planted.DIFFERENT_ERRANDS[0] not in parts["instead"].split("The table of")[0]


def lines_of(baskets, **columns):
    """Order lines, where a column is a function of the order's number."""
    lines = [(at, item) for at, basket in enumerate(baskets) for item in basket]
    table = {
        "order": [f"secret-order-{at}" for at, _ in lines],
        "item": [item for _, item in lines],
    }
    table |= {name: [value(at) for at, _ in lines] for name, value in columns.items()}
    roles = {name: name for name in columns if name in ("price", "customer", "time")}
    kept = [name for name in columns if name not in roles]
    return bk.read(table, transaction="order", item="item", keep=kept or None, **roles)


def noise(seed, baskets=3000):
    random = np.random.default_rng(seed)
    sizes = np.minimum(random.geometric(0.15, baskets), 40)
    return [[f"Item {n}" for n in random.choice(60, size, replace=False)] for size in sizes]


WHO_AND_WHEN = {
    "customer": lambda at: f"secret-customer-{at % 300}",
    "time": lambda at: datetime(2025, 1, 1) + timedelta(hours=2 * at),
}


@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_a_line_for_each_part(tell, seed):
    parts = tell(lines_of(noise(seed), **WHO_AND_WHEN, store=lambda at: f"store {at % 7}"))
    assert set(parts) == {"summary", "about"}
    for words in (
        "No items come",
        "no prices",
        "No two",
        "no change is clear",
        "No group",
        "no purchase",
    ):
        assert words in parts["summary"]


def test_no_id_is_mailed(tmp_path):
    baskets = [basket + ["Gin", "Tonic"] * (at % 300 < 30) for at, basket in enumerate(noise(0))]
    firm = {
        "customer": lambda at: f"secret-customer-{at % 30}",
        "firm": lambda at: f"secret-{at % 30}",
    }
    data = lines_of(
        [*baskets, ["secret-rarity", "secret-oddity"]], price=lambda _: 2, **WHO_AND_WHEN | firm
    )
    page = bk.report(data, tmp_path / "page.html").read_text("utf-8")
    assert "Tonic" in page and "secret" not in page


def test_variants_become_one_finding(tell):
    random, bags = (
        np.random.default_rng(0),
        [f"JUMBO BAG {one}" for one in ("RED", "PINK", "OWLS", "PEARS")],
    )
    baskets = [
        basket
        + (
            random.choice(bags, 3, replace=False).tolist()
            if at % 6 == 0
            else ["Gin", "Tonic"][: {1: 2, 7: 1}.get(at % 12, 0)]
        )
        for at, basket in enumerate(noise(0))
    ]
    for data in (baskets, bk.mine_rules(baskets)):
        cards = tell(data)["findings"]
        assert cards.count("The “JUMBO BAG” range") == 1 and cards.count("also hold") == 2
        assert "4 of its items" in cards
    sorted_out = bk.read(baskets).with_categories({"Gin": "drinks", "Tonic": "drinks"})
    assert "The “drinks” range" in tell(sorted_out)["findings"]


def test_a_warning_stands_beside_its_finding(tell):
    baskets = [basket + ["Gin", "Tonic"] * (at % 10 == 0) for at, basket in enumerate(noise(0))]
    parts = tell(lines_of(baskets, price=lambda at: 5000 if at == 0 else 1))
    assert re.search(r"One order accounts for 9\d% of this money", parts["worth"])
    parts = tell(lines_of(baskets, customer=lambda at: 0 if at % 20 == 0 else at))
    assert "One customer accounts for 50% of these" in parts["findings"]
    assert "One customer" in parts["summary"]


def test_one_of_a_few_orders_is_warned_of(tell):
    baskets = [["Gin", "Tonic"]] * 6 + [["Tea"]] * 50
    assert (
        "One order accounts for 44%"
        in tell(lines_of(baskets, price=lambda at: 1 if at else 4))["worth"]
    )


def test_a_stray_date_hides_no_change(tell):
    baskets = [basket + ["New"] * (at > 1500 and at % 3 == 0) for at, basket in enumerate(noise(0))]
    data = lines_of(
        baskets, time=lambda at: WHO_AND_WHEN["time"](at) if at else datetime(1970, 1, 1)
    )
    assert "stock of New keeps up" in tell(data)["changed"]


def test_without_dates_a_launch_is_warned_of(tell):
    baskets = [["New" if at >= 300 else "Old"] for at in range(600)]
    parts = tell(lines_of(baskets, customer=lambda at: at % 300, time=lambda at: at))
    assert "launched later" in parts["next"] and "launched later" in parts["summary"]


def test_dropped_lines_are_told_at_the_top(tell):
    parts = tell(lines_of([["Gin"], ["Tea"]] * 9, price=lambda at: at % 2 or None))
    assert "Left out Dropped 9" in parts["summary"].replace("outDropped", "out Dropped")


def test_rules_that_basket_size_explains_are_no_finding(tell):
    rules = bk.mine_rules(noise(0))
    assert len(rules.significant(given=None))
    cards = tell(rules)["findings"]
    assert "large baskets may explain it" in cards and "Offer" not in cards


def test_the_best_bundle_is_the_first_card(tell):
    bundles = bk.mine_utility_itemsets(bk.datasets.orders())
    first, cards = next(iter(bundles)), tell(bundles)["findings"]
    assert cards.index(f"{first.utility:,.0f} in sales") < cards.index("on average")
    assert "do not add up" in cards and "utility" not in cards


def test_tables_and_text_are_told_nothing_about_offers(tell):
    random = np.random.default_rng(0)
    sex = random.choice(["m", "f"], 600)
    table = {"sex": sex, "lived": np.where(random.random(600) < 0.2 + 0.6 * (sex == "f"), "y", "n")}
    documents = bk.read_documents(["stack overflow", "green tea", "black cat"] * 40)
    for data, words in [(bk.read(table, layout="table"), "rows with"), (documents, "documents")]:
        summary = tell(data)["summary"]
        assert words in summary and "Offer" not in summary and "worth" not in summary


@pytest.mark.parametrize("baskets", [[], [[]], [["a"]], [["POSTAGE"]] * 9, [[1, 2], [3]] * 50])
def test_the_least_data_gives_a_page(tell, baskets):
    assert "summary" in tell(baskets)
    if any(baskets):
        assert "summary" in tell(lines_of(baskets, price=lambda _: 1, **WHO_AND_WHEN))


def test_excluded_items_appear_nowhere(tmp_path):
    page = bk.report(
        bk.datasets.orders(6000), tmp_path / "page.html", exclude=["butter", "printer"]
    )
    assert not re.search("butter|printer", page.read_text("utf-8"))
    with pytest.raises(bk.InputError, match="for transactions"):
        bk.report(bk.mine_rules([["a", "b"]]), page, exclude="a")


KINDS = {
    "substitutes": (bk.substitutes, "butter or margarine"),
    "groups": (lambda data: bk.compare(data, by="store"), "in harbour"),
    "periods": (
        lambda data: bk.compare(*list(data.groups("quarter").values())[::3]),
        "kombucha New",
    ),
    "rules": (bk.mine_sequence_rules, "printer then ink cartridge"),
    "recommender": (bk.recommender, "suggestions found it"),
    "patterns": (bk.mine_sequences, "milk then milk"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_result_has_a_page(tell, tmp_path, kind):
    analyse, words = KINDS[kind]
    result = analyse(bk.datasets.orders())
    result.save(tmp_path / "saved.parquet")
    for one in (result, type(result).load(tmp_path / "saved.parquet")):
        parts = tell(one)
        assert words in " ".join(parts.values())
        assert planted.FEE not in parts["findings"]
    assert kind != "rules" or "was not checked" in parts["findings"]


def test_hit_rates_have_a_page_and_lists_of_ids_have_none(tell):
    rules = bk.mine_rules(shop := bk.datasets.shop(500))
    assert "popular" in tell(rules.hit_rate(shop))["listing"]
    for result in (rules.recommend(shop), rules.matches(shop)):
        with pytest.raises(bk.InputError, match="no report"):
            tell(result)


def test_rules_of_categories_have_findings(tell):
    rules = bk.mine_rules(bk.datasets.orders(5000), level="category").with_value()
    assert "category=" in tell(rules)["findings"]


def test_a_plain_table_is_searched_and_sorted_as_text(visit, tmp_path):
    names = [*NASTY, "male", "female", "自主招生"]
    data = [[name, "end"] for at, name in enumerate(names) for _ in range(at + 1)]
    page = visit(bk.report(bk.mine_sequence_rules(data), tmp_path / "page.html"), 390)
    firsts = page.locator("tbody tr:visible td:first-child")
    page.get_by_role("button", name="Count").click()
    assert firsts.all_text_contents() == [label(name) for name in names[::-1]]
    for typed, found in [("MALE", ["male"]), ("招生", ["自主招生"]), ("nothing", [])]:
        page.fill("#search", typed)
        assert firsts.all_text_contents() == found
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_story_fits_a_phone_and_leads_into_the_explorer(visit, story):
    page = visit(story, 390)
    page.locator("#worth summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#worth .finding a").first.click()
    assert "gin" in page.inner_text("#picked")


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (
        f"{at},{item},{at % 40},2025-03-{at % 28 + 1}"
        for at in range(400)
        for item in ("gin tonic" if at % 2 else "tea").split()
    )
    Path("sales.csv").write_text("\n".join(["order,item,who,day", *rows]))
    lines = "sales.csv --transaction order --item item --customer who --time day"
    assert "more with --price" in run(f"report {lines} --title March -o all.html").stderr
    assert "gin" in parts_of(Path("all.html"))["summary"]
    run(f"report {lines} --where customer=17 -o all.html")
    assert "a condition on customer" in parts_of(Path("all.html"))["summary"]
    for command in ("substitutes", "compare --by week", "sequences", "sequence-rules"):
        run(f"{command} {lines} -o one.html")
        assert "about" in parts_of(Path("one.html"))
    assert ".html" in run(f"report {lines} -o sales.csv", status=1).stderr
