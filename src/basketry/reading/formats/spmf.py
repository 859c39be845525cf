"""SPMF's text files: numbered items with their names above, and optionally their utilities."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from basketry.common.errors import InputError
from basketry.reading.encoding.objects import encode_baskets
from basketry.reading.job import Job
from basketry.transactions import Transactions

_ROW = r"\d+(?: +\d+)* *"
_VALUE = r"-?\d+(?:\.\d+)?"
_UTILITIES = rf"{_VALUE} *: *{_VALUE}(?: +{_VALUE})* *"
_COMMENT = r"[#%].*\n\s*"
_OPENING = re.compile(
    rf"\s*(?:{_COMMENT})*(?:@CONVERTED_FROM|@ITEM=|{_ROW}: *{_UTILITIES}$|{_COMMENT}{_ROW}$)",
    re.MULTILINE,
)
_LINE = re.compile(rf"({_ROW})(?:: *({_UTILITIES}))?")


def is_spmf(text: str) -> bool:
    return bool(_OPENING.match(text[:65_536]))


def spmf_chunks(texts: Iterable[str], job: Job) -> Iterator[Transactions]:
    job.notes.add("Read as an SPMF file.")
    names: dict[str, str] = {}
    is_valued: set[bool] = set()
    for text in texts:
        baskets: list[list[str]] = []
        utilities: list[str] = []
        for line in map(str.strip, text.split("\n")):
            if line.startswith("@ITEM="):
                number, _, name = line.removeprefix("@ITEM=").partition("=")
                names[number] = name
            elif line and line[0] not in "#%@":
                row = _LINE.fullmatch(line)
                numbers = row[1].split() if row else []
                values = row[2].partition(":")[2].split() if row and row[2] else []
                if not numbers or len(values) not in (0, len(numbers)) or "-" in line:
                    raise InputError(
                        f"{job.label} has the row {line!r:.60}. An SPMF transaction is item "
                        "numbers, perhaps followed by :total: and their utilities, none negative."
                    )
                baskets.append([names.get(number, number) for number in numbers])
                utilities += values
        offsets, items = encode_baskets(baskets, job.missing)
        is_valued |= {bool(utilities)} if baskets else set()
        if 0 < len(utilities) < offsets[-1] or len(is_valued) > 1:
            raise InputError(f"Only some rows of {job.label} have utilities.")
        amounts = {"revenue": np.array(utilities, np.float64)} if utilities else {}
        yield Transactions.from_lists(offsets, *items, amounts=amounts)
