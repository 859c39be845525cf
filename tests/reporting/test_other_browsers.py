"""The main ways to use a report, in Firefox and WebKit. Chromium's tests go into the details."""

import pytest
from selenium.webdriver import Keys

import basketry as bk
from tests.browser import NASTY
from tests.webdrivers import browse, driver

__all__ = ["browse", "driver"]

BASKETS = [
    ["butter milk", "jam"],
    ["butter", "whole milk"],
    ["ice cream", "wafers"],
    ["juice", "sour cream"],
    ["sex=male", "beard"],
    ["sex=female", "plaits"],
    ["自主", "招生"],
    ["ham", "rye"],
    ["hamburger meat", "buns"],
    ["gin", "tonic"],
    ["gin", "limes"],
]
# What to give `report`, for each kind of page.
PAGES = {
    "pairs": lambda: bk.mine_rules(BASKETS * 20, min_confidence=0.4),
    "rules": lambda: bk.mine_rules(bk.datasets.shop(2_000), top=200),
    "story": lambda: bk.datasets.orders(5_000),
    "itemsets": lambda: bk.mine_itemsets(bk.datasets.shop(2_000), top=200),
}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    return {kind: bk.report(make(), folder / f"{kind}.html") for kind, make in PAGES.items()}


@pytest.fixture
def tab(browse, paths):
    return browse(paths["pairs"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("butter milk", ["butter milk"]),
        ("ice cream", ["ice cream"]),
        ("male", ["sex=male"]),
        ("自主招生", ["自主", "招生"]),
    ],
)
def test_search_finds_whole_names(tab, typed, meant):
    tab.fill("#search", typed)
    tab.shows("#status", ["2 of 22 rules"])
    assert set(tab.texts("#rows button:has(mark)")) == set(meant)


def test_picks_add_up(tab):
    tab.choose("#item", "gin")
    tab.shows("#status", ["4 of 22 rules"])
    tab.choose("#item", "limes")
    tab.shows("#picked button", ["gin", "limes"])
    tab.shows("#status", ["2 of 22 rules"])


def test_an_item_is_picked_by_keyboard(tab):
    tab.find("#item").send_keys(Keys.DOWN, Keys.DOWN, Keys.TAB)
    tab.shows("#picked button", tab.texts("#item option:nth-child(3)"))


def test_an_empty_view_says_why_and_offers_a_way_on(tab):
    tab.choose("#item", "ham")
    tab.choose("#item", "jam")
    tab.shows("#status", ["0 of 22 rules"])
    assert "holds all of these at once" in tab.find("#why").text
    tab.click("#ways button")
    tab.shows("#status", ["4 of 22 rules"])


def test_enter_adds_the_named_item_and_keeps_the_focus(tab):
    assert tab.find("#example").is_displayed()
    tab.fill("#find", "ham" + Keys.ENTER)
    tab.shows("#basket button", ["ham"])
    tab.shows("#suggestions button", ["rye"])
    tab.driver.switch_to.active_element.send_keys("wafers", Keys.ENTER)
    tab.shows("#basket button", ["ham", "wafers"])


def test_filters_survive_a_reload_and_back(tab):
    tab.choose("#item", "gin")
    tab.fill("#search", "limes")
    tab.find("input[name=confidence]").send_keys(Keys.END)
    tab.shows("#status", ["1 of 22 rules"])
    tab.reload()
    tab.shows("#status", ["1 of 22 rules"])
    assert tab.find("#search").get_property("value") == "limes"
    for left in 2, 4:
        tab.driver.back()
        tab.shows("#status", [f"{left} of 22 rules"])
    assert tab.find("#search").get_property("value") == ""
    assert tab.texts("#picked button") == ["gin"]


@pytest.mark.parametrize("width", [None, 390])
def test_a_picked_item_gets_its_neighbourhood_in_view(browse, paths, width):
    tab = browse(paths["pairs"], width)
    tab.choose("#item", "gin")
    tab.shows("#centre", ["gin"])
    assert sorted(tab.texts("#neighbours li button")) == ["limes", "limes", "tonic", "tonic"]
    box = tab.run("return document.querySelector('#neighbours').getBoundingClientRect().toJSON()")
    assert 0 <= box["top"] < box["bottom"] <= tab.run("return innerHeight")


@pytest.mark.parametrize("kind", PAGES)
def test_a_narrow_page_does_not_scroll_sideways(browse, paths, kind):
    tab = browse(paths[kind], 390)
    spill = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
    assert tab.run("return innerWidth") == 390
    assert tab.run(spill) == 0
    tab.choose("#item", "gin")
    tab.shows("#picked button", ["gin"])
    assert tab.run(spill) == 0


def test_names_stay_text(browse, tmp_path):
    rules = bk.mine_rules([[name, f"with {at}"] for at, name in enumerate(NASTY)] * 2)
    tab = browse(bk.report(rules, tmp_path / "nasty.html", title=NASTY[0], unit=NASTY[1]))
    assert tab.texts("h1") == [NASTY[0]]
    for name in NASTY:
        tab.choose("#item", name)
    tab.shows("#picked button", NASTY)
    tab.reload()
    tab.shows("#picked button", NASTY)
    tab.click("#clear")
    for name in NASTY:
        tab.fill("#search", name)
        tab.shows("#centre", [name])
        assert name in tab.texts("#rows button")
    assert tab.texts("img") == []


def test_a_failing_script_is_noticed(browse, tmp_path):
    (path := tmp_path / "broken.html").write_text("<title></title><script>missing()</script>")
    assert len(browse(path).run("return faults.splice(0)")) == 1
