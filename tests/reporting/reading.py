"""What a page shows, as tests read it."""

import csv
from pathlib import Path


def selected(page):
    return int(page.locator("#status").inner_text().split()[0].replace(",", ""))


def column(page, number):
    cell = f"#rows td:nth-child({number})"
    return page.locator(f"{cell}:not(.side), {cell} .chips").all_text_contents()


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
