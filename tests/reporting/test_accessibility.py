"""What axe-core finds in each kind of report. The landscapes' own tests check their page."""

import pytest

import basketry as bk
from tests.browser import serious_faults


def shop():
    return bk.datasets.shop(2_000)


def table():
    rows = [("first", "lived")] * 30 + [("third", "died")] * 50 + [("third", "lived")] * 10
    return [[f"class={one}", f"fate={other}"] for one, other in rows]


# What to give `report`, for each kind of page.
PAGES = {
    "rules": lambda: bk.mine_rules(shop(), top=200),
    "itemsets": lambda: bk.mine_itemsets(shop(), top=200),
    "table": lambda: bk.mine_rules(table()),
    "story": lambda: bk.datasets.orders(5_000),
    "listing": lambda: bk.mine_sequence_rules(bk.datasets.orders(5_000), top=50),
    "empty": lambda: bk.mine_rules([["a", "b"], ["c"], ["d"]], min_support=0.9),
}
FILTERS = {
    "a search": lambda page: page.fill("#search", "pasta"),
    "an item left out": lambda page: page.select_option("#without", label="gin"),
    "a pick": lambda page: page.select_option("#item", label="parmesan"),
    "an empty view": lambda page: page.fill("#search", "no such thing"),
}
wide_and_narrow = pytest.mark.parametrize("width", [1280, 390])


@pytest.fixture
def report(visit, tmp_path):
    return lambda kind, width: visit(bk.report(PAGES[kind](), tmp_path / "report.html"), width)


@wide_and_narrow
@pytest.mark.parametrize("kind", PAGES)
def test_a_report_has_no_serious_fault(report, kind, width):
    assert serious_faults(report(kind, width)) == []


@wide_and_narrow
def test_filters_bring_no_serious_fault(report, width):
    page = report("rules", width)
    for name, apply in FILTERS.items():
        apply(page)
        page.locator("#clear").wait_for()
        assert serious_faults(page) == [], name


def test_faults_are_found(report):
    page = report("empty", 1280)
    page.locator("main").evaluate(
        "main => main.innerHTML = '<button></button><p style=color:silver>Faint</p>'"
    )
    assert {fault.split()[0] for fault in serious_faults(page)} == {"button-name", "color-contrast"}
