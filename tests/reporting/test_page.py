"""The report as a reader uses it."""

import csv
import json
from pathlib import Path

import pytest

import basketry as bk
from tests.browser import NASTY, overlaps


@pytest.fixture(scope="module")
def shop():
    return bk.datasets.shop(2_000)


@pytest.fixture(scope="module")
def rules(shop):
    return bk.mine_rules(shop, top=400)


@pytest.fixture(scope="module")
def path(rules, tmp_path_factory):
    return bk.report(rules, tmp_path_factory.mktemp("report") / "rules.html")


@pytest.fixture
def page(visit, path):
    return visit(path)


def selected(page):
    return int(page.locator("#status").inner_text().split()[0].replace(",", ""))


def column(page, number):
    return page.locator(f"#rows td:nth-child({number})").all_text_contents()


def picture(page):
    return page.locator("#dots").evaluate("canvas => canvas.toDataURL()")


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_searching_changes_every_view(page, rules):
    before = picture(page)
    page.fill("#search", "PARMES")
    assert selected(page) == len(rules.filter(contains="parmesan")) < len(rules)
    assert all("parmesan" in row for row in page.locator("#rows tr").all_text_contents())
    assert picture(page) != before
    assert "gin" in page.locator(".wide .faded text").all_text_contents()
    page.select_option("#side", label="Then")
    assert set(column(page, 2)) == {"parmesan"}
    page.fill("#search", "no such thing")
    assert page.inner_text("#place") == "No rule passes these filters."
    page.click("#clear")
    assert selected(page) == len(rules)


def test_sorting_and_paging(page, rules):
    counts = [f"{count:,}" for count in sorted(rules["count"], reverse=True)]
    page.click("th [name=count]")
    assert column(page, 3) == counts[:10]
    page.click("#next")
    assert column(page, 3) == counts[10:20]
    page.click("th [name=count]")
    assert column(page, 3) == counts[::-1][:10]
    page.click("th [data-side='1']")
    assert column(page, 2)[0] == min(rule.consequent[0] for rule in rules)


def test_a_slider_filters_as_python_does(page, rules):
    slider = page.locator("input[name=confidence]")
    for _ in range(15):
        slider.press("ArrowRight")
    least = float(slider.get_attribute("aria-valuetext").strip("≥ %")) / 100
    assert 0 < selected(page) == len(rules.filter(min_confidence=least)) < len(rules)


def test_items_are_picked_in_the_network_by_mouse_and_by_key(page, rules):
    page.get_by_role("group").get_by_role("button", name="pasta", exact=True).click()
    assert selected(page) == len(rules.filter(contains="pasta"))
    page.get_by_role("group").get_by_role("button", name="parmesan").press("Enter")
    assert selected(page) == len(rules.filter(contains=["pasta", "parmesan"]))
    page.locator("#picked button").first.press("Enter")
    assert selected(page) == len(rules.filter(contains="parmesan"))


def test_items_are_picked_in_the_menu_the_table_the_scatter_and_the_findings(page, rules):
    page.select_option("#item", label="gin")
    assert selected(page) == len(rules.filter(contains="gin"))
    page.locator("#rows").get_by_text("limes").first.press("Enter")
    assert selected(page) == len(rules.filter(contains=["gin", "limes"]))
    assert page.locator(":focus").inner_text() == "limes"

    page.click("#clear")
    best = next(iter(rules.sort("support", "confidence")))
    page.click("th [name=support]")
    page.locator("#rows tr").first.hover()
    ring, canvas = (page.locator(one).bounding_box() for one in ("#ring", "#dots"))
    page.click("#dots", position={axis: ring[axis] + 8 - canvas[axis] for axis in "xy"})
    assert set(page.locator("#picked button").all_inner_texts()) == {
        *best.antecedent,
        *best.consequent,
    }

    page.locator(".finding").first.click()
    named = page.locator(".finding").first.locator("bdi").all_inner_texts()
    assert selected(page) == len(rules.filter(contains=named))


def test_the_builder_agrees_with_recommend(page, rules):
    page.click("#basket button")
    assert page.locator("#suggestions li").count() == 0
    basket = []
    for item in ["flour", "butter", "bacon", "gin"]:
        page.fill("#find", item)
        page.press("#find", "Enter")
        basket.append(item)
        expected = list(rules.recommend([basket], fill=False))
        assert page.locator("#basket button").all_inner_texts() == basket
        assert page.locator("#suggestions button").all_inner_texts() == [r.item for r in expected]
        assert " + ".join(expected[0].because) in page.locator("#suggestions p").first.inner_text()


def test_the_download_holds_the_whole_selection(page, rules):
    page.select_option("#item", label="pasta")
    rows = [
        (json.loads(row["antecedent"]), json.loads(row["consequent"]), float(row["lift"]))
        for row in downloaded(page)
    ]
    expected = [(r.antecedent, r.consequent, r.lift) for r in rules.filter(contains="pasta")]
    assert len(rows) > 10
    assert sorted(rows) == sorted(expected)


@pytest.mark.parametrize("width", [340, 700, 1280])
def test_the_page_fits_and_no_labels_overlap(visit, path, width):
    page = visit(path, width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert overlaps(page.locator(".dot text:visible")) == []
    assert overlaps(page.locator(".ticks.x span")) == []


def test_names_stay_text(visit, tmp_path):
    rules = bk.mine_rules([[name, f"with {at}"] for at, name in enumerate(NASTY)] * 2)
    page = visit(bk.report(rules, tmp_path / "nasty.html", title=NASTY[0], unit=NASTY[1]))
    assert page.title() == page.inner_text("h1") == NASTY[0]
    assert set(page.locator(".wide .dot title").all_text_contents()) >= set(NASTY)
    assert NASTY[0] in page.locator("#shelf button, #basket button").all_inner_texts()
    rows = downloaded(page)
    assert {json.loads(row["antecedent"])[0] for row in rows} >= set(NASTY)
    assert not any(cell[0] in "=+-@" for row in rows for cell in row.values())
    for name in NASTY:
        page.fill("#search", name)
        assert name in column(page, 1)
    page.locator(".wide .link").first.dispatch_event("pointermove")
    assert any(name in page.inner_text("#tip") for name in NASTY)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    "mine",
    [
        lambda data: bk.mine_itemsets(data, top=200),
        lambda data: bk.mine_itemsets(data, max_length=1),
        lambda data: bk.mine_hyperedges(data, min_count=40),
        lambda data: bk.mine_utility_itemsets(
            data,
            top=50,
            item_weights=dict.fromkeys(data.item_counts(), 2.5),
            redundant=True,
            min_length=1,
            min_count=1,
        ),
    ],
)
def test_itemsets_get_the_parts_that_apply(visit, tmp_path, shop, mine):
    sets = mine(shop)
    page = visit(bk.report(sets, tmp_path / "sets.html"))
    assert page.locator(".finding").count() == 6
    assert page.locator("#builder").count() == 0
    assert page.locator(".network").count() == (sets["length"].max() > 1)
    page.fill("#search", "bread")
    assert selected(page) == len(sets.filter(contains="bread"))


def test_undefined_and_infinite_figures_sort_sensibly(visit, tmp_path):
    mined = bk.mine_rules([[1, 2], [1, 2], [3, 4]], min_count=1, min_length=1)
    rules = mined.with_measures("conviction").evaluate([[1, 2], [2], [5]])
    page = visit(bk.report(rules, tmp_path / "odd.html"))
    for first in "100.0%", "0.0%":
        page.click("th [name=confidence]")
        assert column(page, 5)[0] == first
        assert column(page, 5)[-1] == "n/a"
    assert {"inf", "1"} <= {row["conviction"] for row in downloaded(page)}


def test_an_empty_result_says_why(visit, tmp_path):
    empty = bk.mine_rules([["a", "b"], ["c"], ["d"]], min_support=0.9)
    text = visit(bk.report(empty, tmp_path / "empty.html")).inner_text("main")
    assert "No rules" in text
    assert "1/3" in text
