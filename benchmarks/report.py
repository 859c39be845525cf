"""A report from a million rules: the time to write it, its size, and its speed in Chromium.

Run as `python benchmarks/report.py`, with `chromium` on the PATH.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import basketry as bk

# The milliseconds from setting a control until the frame that shows the change has been painted.
RESPOND = """async ([selector, value]) => {
  const control = document.querySelector(selector);
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
FILTERS = {"#search": ["1", "12", ""], "input[name=confidence]": [1, 10, 0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=1_000_000)
    parser.add_argument("--measures", nargs="*", help="columns to add; all if none is named")
    options = parser.parse_args()
    rules = bk.mine_rules(bk.datasets.quest(), min_count=10).head(options.rules)
    assert len(rules) == options.rules, f"The data has only {len(rules):,} rules."
    if options.measures is not None:
        rules = rules.with_measures(*options.measures)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.perf_counter()
        path = bk.report(rules, Path(folder, "rules.html"))
        seconds, megabytes = time.perf_counter() - start, path.stat().st_size / 1e6
        print(f"{len(rules):,} rules: {seconds:.2f} s with imports, {megabytes:.2f} MB")

        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("#rows tr").first.hover()
        print(f"usable after {time.perf_counter() - start:.2f} s")
        for selector, values in FILTERS.items():
            delays = [page.evaluate(RESPOND, [selector, value]) for value in values * 3]
            print(f"{selector}: at most {max(delays):.0f} ms")


if __name__ == "__main__":
    main()
