"""What stands between the rows of an SPMF file: remarks, and the names of its items."""

import re
from itertools import islice

from basketry.common.errors import InputError, quoted
from basketry.reading.job import Job

# A remark may follow a row, but #SUP: marks a mined pattern, which is no transaction.
_REMARKS = re.compile(r"^[ \t]*[#%@].*|(?<=\d)[ \t]+(?:%|#(?![A-Z]+:)).*", re.MULTILINE)
_NAME = re.compile(r"^[ \t]*@ITEM=([^=\n]*)=(.*)", re.MULTILINE)
_ROW = re.compile(r"^[ \t]*([^#%@\s].*)", re.MULTILINE)
_FIRST_ROWS = 100


def removed(text: str) -> tuple[str, int]:
    """The text without remarks, whose lines stay, and how many there were."""
    return _REMARKS.subn("", text) if any(mark in text for mark in "#%@") else (text, 0)


def rows_in(text: str) -> list[str]:
    return list(filter(None, map(str.strip, removed(text)[0].split("\n"))))


def first_rows(text: str) -> list[str]:
    """However many names stand above them."""
    return rows_in("\n".join(row[1] for row in islice(_ROW.finditer(text), _FIRST_ROWS)))


def names_in(text: str) -> dict[str, str]:
    return {number: name.strip() for number, name in _NAME.findall(text)} if "@" in text else {}


def refuse_late_names(text: str, job: Job) -> None:
    if "@" in text and (found := _NAME.search(text)):
        raise InputError(
            f"{job.source} has {quoted([found[0]])} far below its first rows. "
            "Move the items' names to the top."
        )
