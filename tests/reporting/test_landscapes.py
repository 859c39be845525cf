"""The page of `basketry measures --plot`, as a reader uses it."""

import re

import pytest

from basketry.reporting import write_landscapes
from tests.browser import serious_faults, visiting

# Eight surfaces are slow to draw without a graphics card, so the tests share a page.
pytestmark = pytest.mark.xdist_group("landscapes")

# Where the surface is seen from as it is drawn, which its layout need not say.
EYE = """() => Object.values(
  document.querySelector(".js-plotly-plot")._fullLayout.scene._scene.getCamera().eye
).map((value) => value.toFixed(2)).join()"""


@pytest.fixture(scope="module")
def opened(chromium, tmp_path_factory):
    with visiting(chromium, has_touch=True) as visit:
        yield visit(write_landscapes(tmp_path_factory.mktemp("landscapes") / "all.html"), 390)


@pytest.fixture
def page(opened):
    opened.locator(".surface").first.evaluate("one => one.scrollIntoView({block: 'center'})")
    return opened


def middle(page):
    box = page.locator(".surface").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_every_height_axis_has_a_title(page):
    titles = page.locator(".js-plotly-plot").evaluate_all(
        "plots => plots.map((plot) => plot._fullLayout.scene.zaxis.title.text)"
    )
    assert titles == ["Score"] * 8


def test_the_wheel_scrolls_the_page(page):
    top, eye = page.evaluate("scrollY"), page.evaluate(EYE)
    page.mouse.move(*middle(page))
    page.mouse.wheel(0, 60)
    page.wait_for_function("top => scrollY > top", arg=top)
    assert page.evaluate(EYE) == eye


def test_a_swipe_scrolls_the_page(page):
    top, eye, (x, y) = page.evaluate("scrollY"), page.evaluate(EYE), middle(page)
    screen = page.context.new_cdp_session(page)
    for kind, up in ("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchCancel", None):
        fingers = [] if up is None else [{"x": x, "y": y - up}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("top => scrollY > top", arg=top)
    assert page.evaluate(EYE) == eye


def drag(page):
    x, y = middle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 20, steps=2)
    page.mouse.up()


def tap(page):
    page.get_by_role("button", name="Turn left").first.tap()


@pytest.mark.parametrize("turn", [drag, tap])
def test_a_view_is_turned_and_reset(page, turn):
    home = page.evaluate(EYE)
    turn(page)
    page.wait_for_function(f"home => ({EYE})() !== home", arg=home)
    page.get_by_role("button", name="Reset view").first.press("Enter")
    page.wait_for_function(f"home => ({EYE})() === home", arg=home)


def test_the_captions_use_only_terms_that_the_page_defines(page):
    terms = r"antecedent support|antecedent|consequent|support|confidence|prior|lift|interest|bits"
    captions = " ".join(page.locator("h2, .remark, figcaption").all_inner_texts())
    used = set(re.findall(rf"\b(?:{terms}|mutual information|transactions)\b", captions.lower()))
    assert used == set(page.locator("dfn").all_inner_texts())


def test_the_page_fits_a_phone_and_axe_finds_nothing_serious(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_faults(page) == []
