"""The report as a reader uses it."""

import re

import pytest

import basketry as bk
from tests.browser import NASTY, overlaps
from tests.reporting.reading import column, downloaded, selected, texts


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


def picture(page):
    return page.locator("#dots").evaluate("canvas => canvas.toDataURL()")


def test_searching_changes_every_view(page, rules):
    before = picture(page)
    page.fill("#search", "PARMES")
    assert selected(page) == len(rules.filter(contains="parmesan")) < len(rules)
    assert all("parmesan" in row for row in page.locator("#rows tr").all_text_contents())
    assert picture(page) != before
    assert page.inner_text("#centre") == "PARMES"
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
    page.locator("#neighbours").get_by_role("button", name="parmesan").first.press("Enter")
    assert selected(page) == len(rules.filter(contains=["pasta", "parmesan"]))
    page.locator("#picked button").first.press("Enter")
    assert selected(page) == len(rules.filter(contains="parmesan"))
    page.click("#clear")
    page.get_by_role("group").get_by_role("button", name="gin", exact=True).press("Enter")
    assert selected(page) == len(rules.filter(contains="gin"))
    assert page.locator(":focus").get_attribute("id") == "neighbours"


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
    page.click("#chosen button")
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
        (row["If"].split(" + "), row["Then"].split(" + "), int(row["Count"]))
        for row in downloaded(page)
    ]
    expected = [(r.antecedent, r.consequent, r.count) for r in rules.filter(contains="pasta")]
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
    assert {row["If"].removeprefix("'") for row in rows} >= set(NASTY)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    for name in NASTY:
        page.fill("#search", name)
        assert name in column(page, 1)
        page.reload()
        assert page.inner_text("#centre") == name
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
    assert {"infinite", "1"} <= {row["Conviction"] for row in downloaded(page)}


def test_an_empty_result_says_why(visit, tmp_path):
    empty = bk.mine_rules([["a", "b"], ["c"], ["d"]], min_support=0.9)
    text = visit(bk.report(empty, tmp_path / "empty.html")).inner_text("main")
    assert "No rules" in text
    assert "1/3" in text


def in_view(page, selector):
    """Whether the middle of the first such element is on the screen, with nothing over it."""
    return page.locator(selector).first.evaluate(
        """element => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.mark.parametrize("width", [390, 1280])
def test_a_picked_item_gets_its_own_partners_and_the_answer_is_in_view(visit, path, rules, width):
    page = visit(path, width)
    page.set_viewport_size({"width": width, "height": 720})
    assert not page.is_visible("#neighbours")
    page.get_by_role("group").get_by_role("button", name="pasta", exact=True).click()
    leading = {item for rule in rules.filter(consequent_has="pasta") for item in rule.antecedent}
    following = {item for rule in rules.filter(antecedent_has="pasta") for item in rule.consequent}
    left, right = (set(texts(page, f".wing:{end}-child button")) for end in ("first", "last"))
    assert len(left) >= 4 <= len(right)
    assert left <= leading
    assert right <= following
    assert f"{len(leading | following)} other items" in page.inner_text("#partners")
    assert all(in_view(page, part) for part in ("#picked button", ".hub", "#rows td"))
    assert overlaps(page.locator(".wing button")) == []
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_dot_is_named_and_the_sliders_stay(visit, path):
    page = visit(path, 390)
    page.locator("input[name=confidence]").fill("20")
    before, top_row = selected(page), page.inner_text("#reading")
    page.locator("#rows tr").first.hover()
    ring, canvas = (page.locator(one).bounding_box() for one in ("#ring", "#dots"))
    page.click("#dots", position={axis: ring[axis] + 8 - canvas[axis] for axis in "xy"})
    assert page.inner_text("#chosen p").strip() == top_row
    assert in_view(page, "#chosen p")
    assert selected(page) == before
    page.click("#chosen button")
    assert 0 < selected(page) < before
    assert page.input_value("input[name=confidence]") == "20"


def test_an_item_can_be_left_out(page, rules):
    page.select_option("#without", label="gin")
    assert selected(page) == len(rules) - len(rules.filter(contains="gin")) < len(rules)
    assert "gin" in page.locator(".wide .faded text").all_text_contents()
    page.click("#left-out button")
    assert selected(page) == len(rules)


def test_keys_browse_a_menu_without_picking(page):
    for key in "ArrowDown", "ArrowDown", "ArrowDown":
        page.press("#item", key)
    assert texts(page, "#picked button") == []
    third = page.locator("#item option").nth(3).inner_text()
    page.press("#item", "Tab")
    assert texts(page, "#picked button") == [third]


def test_filters_survive_a_reload_back_and_links(page, rules):
    def view():
        return texts(page, "#status, #picked, #left-out, .slider b, #rows tr")

    def wait_for(count):
        page.locator("#status", has_text=re.compile(f"^{count} ")).wait_for()

    page.locator("#search").press_sequentially("pasta")
    searched = selected(page)
    page.select_option("#item", label="parmesan")
    page.select_option("#without", label="gin")
    page.locator("input[name=lift]").fill("5")
    page.click("th [name=count]")
    chosen = view()
    page.click("nav [href='#about']")
    page.wait_for_url(re.compile(r"#about\?"))
    assert view() == chosen
    page.reload()
    assert view() == chosen
    assert page.input_value("#search") == "pasta"
    page.evaluate("history.go(-5)")
    wait_for(searched)
    assert texts(page, "#picked button") == []
    page.go_back()
    wait_for(len(rules))
    assert page.input_value("#search") == ""


def test_a_garbled_address_is_ignored(page, path, rules):
    page.goto(f"{path.as_uri()}#explore?item=gin&item=nil&side=9&lift=x&sort=-nil&search=%20")
    page.reload()
    assert selected(page) == len(rules.filter(contains="gin"))


def test_any_element_can_ask_for_items(page, rules):
    gin = rules.origin.names.to_pylist().index("gin")
    page.locator("h1").evaluate("(title, codes) => title.dataset.items = codes", f"{gin} 99999")
    page.click("h1")
    assert selected(page) == len(rules.filter(contains="gin"))
    assert in_view(page, "#absent")


def test_the_keyboard_can_skip_to_the_table(page):
    for _ in range(3):
        page.keyboard.press("Tab")
    assert in_view(page, ".skip:focus")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.locator("#listing :focus").count() == 1


def test_figures_are_explained_in_the_table_and_headed_on_a_phone(visit, path, rules):
    page = visit(path)
    assert page.inner_text("th:has([name=lift]) small") == "times as likely"
    assert f"{column(page, 5)[0]} also hold {column(page, 2)[0]}" in page.inner_text("#reading")
    page.click("#meanings summary")
    assert "1 means no link" in page.inner_text("#meanings")
    cell = visit(path, 390).locator("#rows tr").last.locator("td").nth(4)
    assert cell.evaluate("td => getComputedStyle(td, '::before').content") == '"Confidence"'


def test_paper_gets_the_answer_and_only_the_filters_that_explain_it(page):
    page.emulate_media(media="print")
    assert page.locator("#explore :is(input, .pager button, #download):visible").count() == 0
    page.emulate_media(media="screen")
    page.fill("#search", "pasta")
    page.emulate_media(media="print")
    assert page.locator("#search:visible, #rows tr:visible").count() == 11
