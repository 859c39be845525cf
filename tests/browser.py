"""Headless Chromium, for the tests of figures and pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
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


def program(*names):
    """The first of these that is installed. Without one the test skips, or in CI fails."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return path


@pytest.fixture(scope="module")
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])


@contextmanager
def visiting(chromium, **device):
    """Opens a file. The test fails if the page logs an error or asks for anything else."""
    context, faults = chromium.new_context(offline=True, **device), []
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


@pytest.fixture
def visit(chromium):
    with visiting(chromium) as open_page:
        yield open_page


def serious_faults(page):
    """What axe-core rates serious or critical in the page as it stands, a line for each element."""
    return [
        f"{rule['id']} at {node['target']}: {node['failureSummary']}"
        for rule in Axe().run(page).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in {"serious", "critical"}
    ]


def overlaps(labels):
    """The pairs of these elements that cover each other."""
    assert labels.count() > 1
    return labels.evaluate_all(_OVERLAPS)
