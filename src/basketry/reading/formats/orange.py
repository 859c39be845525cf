"""Orange's basket files, whose rows list items and their quantities: `tea=2, jam`."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from basketry.common.errors import InputError, quoted
from basketry.data import Transactions
from basketry.reading.encoding.objects import encode_baskets
from basketry.reading.job import Job

# Bars and semicolons set off classes and meta attributes, which are items like any other.
_ENTRY = re.compile(
    r"""
    [\s,|;]*+
    (?: \#.* | $
      | (?: "(?P<quoted>(?:\\.|[^"\\])*+)" | (?P<bare>(?:\\.|[^=,|;\t\#]|(?<!\s)\#)++) )
        \ *+ (?:=(?P<quantity>[^,|;\t\#]*+))? (?=[,|;\t\#]|$)
    )
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(["'\\ ])""")


def is_orange(text: str) -> bool:
    """Other programs end their files in .basket too, and separate items with spaces."""
    return "," in text or "=" in text or " " not in text


def orange_chunks(texts: Iterable[str], job: Job) -> Iterator[Transactions]:
    job.notes.add("Read as an Orange basket file.")
    for text in texts:
        rows = [entries for line in text.split("\n") if (entries := list(_entries(line, job)))]
        bought = [[entry for entry in row if entry[1] > 0] for row in rows]
        quantities = np.array([quantity for row in bought for _, quantity in row], np.float64)
        unbought = sum(map(len, rows)) - len(quantities)
        job.notes.dropped(unbought, "item", "whose quantity is not positive")
        offsets, items = encode_baskets([[name for name, _ in row] for row in bought], job.missing)
        yield Transactions.from_lists(offsets, *items, amounts={"quantity": quantities})


def _entries(line: str, job: Job) -> Iterator[tuple[str, float]]:
    position = 0
    while position < len(line):
        found = _ENTRY.match(line, position)
        if not found or not math.isfinite(quantity := _quantity(found["quantity"])):
            raise InputError(
                f"{job.source} has {quoted([line[position:].lstrip(', ')])} in a row. In Orange's "
                "format, = stands between an item and its quantity, as in tea=2. "
                "Put a name that holds one in double quotes."
            )
        if name := found["quoted"] or found["bare"]:
            yield _ESCAPE.sub(r"\1", name), quantity
        position = found.end()


def _quantity(text: str | None) -> float:
    try:
        return 1.0 if text is None else float(text)
    except ValueError:
        return math.nan
