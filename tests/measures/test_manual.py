import re
from pathlib import Path

from basketry.measures import MEASURES

PAGE = Path(__file__).parents[2] / "docs" / "measures.md"


def page_with_current_table():
    rows = [(f"`{name}`", *rest) for name, *rest in (one.description for one in MEASURES.values())]
    rows = [("measure", "meaning", "range", "unrelated"), ("---",) * 4, *rows]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    between = r"(?s)(?<=<!-- measures -->\n).*(?=<!-- /measures -->)"
    return re.sub(between, table, PAGE.read_text("utf-8"))


def test_the_manual_lists_the_registry():
    page = PAGE.read_text("utf-8")
    assert "| `hyper_lift` |" in page
    assert page == page_with_current_table(), f"To update the page, run: python {__file__}"


if __name__ == "__main__":
    PAGE.write_text(page_with_current_table(), "utf-8")
