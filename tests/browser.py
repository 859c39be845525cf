"""Headless Chromium, for the tests of figures and pages."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

NASTY = [
    "</script><b>",
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    '12" pizza, $5 or $6',
    "%{x} &amp; {{ y }}",
    "全脂牛奶",
]

_OVERLAPS = """labels => {
  const boxes = labels.map((label) => [label.textContent, label.getBoundingClientRect()]);
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.flatMap(([one, a], at) =>
    boxes.slice(0, at).filter(([, b]) => meet(a, b)).map(([other]) => [one, other]));
}"""


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def visit(chromium):
    """Opens a file. The test fails if the page logs an error or asks for anything else."""
    context, faults = chromium.new_context(offline=True), []
    context.set_default_timeout(20_000)

    def open_page(path, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda asked: asked.url == path.as_uri() or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def overlaps(labels):
    """The pairs of these elements that cover each other."""
    assert labels.count() > 1
    return labels.evaluate_all(_OVERLAPS)
