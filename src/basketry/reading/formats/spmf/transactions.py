"""SPMF's text files: numbered items with their names above, and optionally their utilities."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from basketry.common.errors import InputError, quoted
from basketry.data import Transactions
from basketry.reading.doubts import way_to_sequences
from basketry.reading.encoding.objects import encode_baskets
from basketry.reading.formats.spmf import remarks
from basketry.reading.job import Job

_ROW = r"\d+(?: +\d+)* *"
_VALUE = r"-?\d+(?:\.\d+)?"
_UTILITIES = rf"{_VALUE} *: *{_VALUE}(?: +{_VALUE})* *"
_REMARK = r"[#%@].*\n\s*"
_OPENING = re.compile(
    rf"\s*(?:{_REMARK})*?(?:@CONVERTED_FROM|@ITEM=|{_ROW}: *{_UTILITIES}$|[#%].*\n\s*{_ROW}$)",
    re.MULTILINE,
)
_LINE = re.compile(rf"({_ROW})(?:: *({_UTILITIES}))?")
# -1 ends an itemset, and -2 a sequence. Some files leave out the last of either.
_SEQUENCE = re.compile(
    r"^(?>[^,;\n]*?[ \t]-1(?=[ \t]))"
    r"(?:[^,;\n]*[ \t]-2(?:[ \t]+\S+:.*)?|[ \t]+[\d<][-\d<> \t]*[ \t]-1)[ \t]*$",
    re.MULTILINE,
)
_SAMPLE = 1 << 16


def is_spmf(text: str) -> bool:
    sample = _sample(text)
    if opening := _OPENING.match(sample):
        return opening[0].lstrip().startswith("@") or not re.search(r"(?m)^\d+[,;]", sample)
    rows = remarks.rows_in(sample) if remarks.removed(sample)[1] else []
    return (_are_numbered(rows) or sample.lstrip().startswith("@")) and _all_fit(rows)


def screened(first: str, texts: Iterator[str], job: Job) -> Iterator[str]:
    """The texts, of which `first` is the first, unless they hold sequences.

    Plain rows of numbers are left to a faster reader, so remarks far down are removed here.
    """
    rows = remarks.rows_in(_sample(first))[:100]
    if sum("-1" in row.split() for row in rows) * 2 >= len(rows):
        _refuse_sequences("\n".join(rows), job)
    if job.separator is None and _are_numbered(rows) and _all_fit(rows) and not is_spmf(first):
        return (_plain(text, job) for text in texts)
    return texts


def spmf_chunks(texts: Iterable[str], job: Job) -> Iterator[Transactions]:
    job.notes.add("Read as an SPMF file.")
    names: dict[str, str] = {}
    is_valued: set[bool] = set()
    for text in texts:
        _refuse_sequences(text, job)
        if is_valued:
            remarks.refuse_late_names(text, job)
        names |= remarks.names_in(text)
        baskets: list[list[str]] = []
        utilities: list[str] = []
        for line in remarks.rows_in(text):
            row = _LINE.fullmatch(line)
            numbers = row[1].split() if row else []
            values = row[2].partition(":")[2].split() if row and row[2] else []
            if not numbers or len(values) not in (0, len(numbers)) or "-" in line:
                raise InputError(
                    f"{job.source} has the row {line!r:.60}. An SPMF transaction is item "
                    "numbers, perhaps followed by :total: and their utilities, none negative."
                )
            baskets.append([names.get(number, number) for number in numbers])
            utilities += values
        offsets, items = encode_baskets(baskets, job.missing)
        is_valued |= {bool(utilities)} if baskets else set()
        if 0 < len(utilities) < offsets[-1] or len(is_valued) > 1:
            raise InputError(f"Only some rows of {job.source} have utilities.")
        amounts = {"revenue": np.array(utilities, np.float64)} if utilities else {}
        yield Transactions.from_lists(offsets, *items, amounts=amounts)


def _sample(text: str) -> str:
    """The first lines, whole."""
    end = text.find("\n", _SAMPLE)
    return text if end < 0 else text[: end + 1]


def _are_numbered(rows: list[str]) -> bool:
    """One number a row is not enough, as #N/A may stand among those."""
    return any(" " in row and _LINE.fullmatch(row) for row in rows)


def _all_fit(rows: list[str]) -> bool:
    return bool(rows) and all(map(_LINE.fullmatch, rows))


def _plain(text: str, job: Job) -> str:
    _refuse_sequences(text, job)
    remarks.refuse_late_names(text, job)
    text, count = remarks.removed(text)
    job.notes.dropped(count, "remark", "among the rows")
    return text


def _refuse_sequences(text: str, job: Job) -> None:
    """Whoever has declared the marks missing means to flatten the sequences."""
    if "-" not in text or {"-1", "-2"} <= (job.missing or set()):
        return
    if found := _SEQUENCE.search(remarks.removed(text)[0]):
        example = quoted([found[0].strip()])
        if job.keeps_order:
            raise InputError(
                f"Only some rows of {job.source} are in SPMF's format, such as {example}, or the "
                "options say how to cut them. Give none, and end each row with -1 -2."
            )
        raise InputError(
            f"{job.source} holds sequences in SPMF's format, such as {example}, not baskets: -1 "
            f"ends an itemset, and -2 a sequence. {way_to_sequences()}"
        )
