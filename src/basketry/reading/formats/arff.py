"""Weka's ARFF files, dense and sparse."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, quoted
from basketry.data.arrow import from_items
from basketry.reading.encoding.columns import text_of
from basketry.reading.job import Job
from basketry.reading.layouts.basket import QUOTED
from basketry.reading.tables import Batch, CellBatch, Cells, Table
from basketry.reading.text.files import text_blocks

_VALUE = re.compile(rf"{QUOTED}|[^,\s][^,\t]*")
_WORD = re.compile(rf"{QUOTED}|[^,\s]+")
_SPARSE_VALUE = re.compile(rf"([0-9]{{1,9}})\s++({QUOTED}|[^,}}]+)")
_SPARSE_ROW = re.compile(rf"\{{(?>\s*+{_SPARSE_VALUE.pattern}\s*+(?:,|(?=\}})))*+\s*\}}")
_STRING = rf"(?<![^\s,{{])(?:{QUOTED})"  # An apostrophe within a word opens none.
_UNCOMMENTED = re.compile(rf"(?:{_STRING}|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({QUOTED}|[^\s{{]++)\s*+(?:\{{((?:{_STRING}|[^}}])*+)\}}|(\w+)|$)",
    re.IGNORECASE,
)
_WEIGHT = re.compile(r"\{\s*([^\s{},]+)\s*\}")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_OPENING = re.compile(r"(?:\s*%.*\n)*\s*@relation\b", re.IGNORECASE)
_CELLS_PER_BATCH = 1 << 20


class _Attribute(NamedTuple):
    name: str
    values: list[str]
    """Those declared, or none for a number or free text."""
    is_numeric: bool


def is_arff(text: str) -> bool:
    return bool(_OPENING.match(text))


def open_arff(texts: Iterator[str], job: Job, path: Path) -> Table:
    """Any row may be the first to have a weight, so the file at `path` is searched beforehand."""
    header, lines = _sections(texts)
    attributes = _attributes(header, job)
    size = max(1, _CELLS_PER_BATCH // len(attributes))
    groups = iter(lambda: list(islice(lines, size)), [])
    first = next(groups, [])
    weighted = _has_weights(first)
    if not weighted and len(first) == size and path.is_file():
        weighted = _has_weights(_sections(text_blocks(path, job.encoding))[1])
    if weighted:
        job.forbid("weight", because=f"the rows of {job.source} have weights of their own")
    undeclared = [at for at, attribute in enumerate(attributes) if not attribute.values]
    onehot = all(_are_flags(attribute.values) for attribute in attributes)
    if onehot and undeclared:
        _, _, numbers = next(_batch(first, attributes, True, weighted, job).cells(undeclared))
        onehot = _are_flags(numbers.unique().to_pylist())
    layout = job.layout or ("onehot" if onehot else "table")
    job.notes.add(f"Read as an ARFF file{' with weights' * weighted}, in the {layout} layout.")
    batches = (
        _batch(group, attributes, layout == "onehot", weighted, job)
        for group in chain([first], groups)
    )
    return Table(batches, layout=layout, decimal=".", weight=len(attributes) if weighted else None)


def _sections(texts: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    """The lines before and after @data, without comments."""
    whole = (line for text in texts for line in text.split("\n"))
    cut = (_UNCOMMENTED.findall(line)[0] if "%" in line else line for line in whole)
    lines = filter(None, map(str.strip, cut))
    return list(takewhile(lambda line: not line.lower().startswith("@data"), lines)), lines


def _attributes(header: list[str], job: Job) -> list[_Attribute]:
    attributes = []
    for declaration in re.split(r"\n(?=@)", "\n".join(header)):  # A long one may be wrapped.
        if not declaration.lower().startswith("@attribute"):
            continue
        if not (found := _ATTRIBUTE.match(declaration.replace("\n", " "))):
            raise InputError(
                f"{job.source} has the incomplete declaration {quoted([declaration])}. "
                "Quote values that hold a %, which otherwise starts a comment."
            )
        name, listed, kind = _unquote(found[1]), found[2] or "", (found[3] or "").lower()
        if kind == "relational":
            raise InputError(
                f"The attribute {quoted([name])} of {job.source} is relational: it holds a table "
                "in each row. Flatten it, as Weka's filter MultiInstanceToPropositional does."
            )
        values = list(map(_unquote, (_VALUE if "," in listed else _WORD).findall(listed)))
        attributes.append(_Attribute(name, values, kind in ("numeric", "real", "integer")))
    if not attributes:
        raise InputError(f"{job.source} declares no @attribute.")
    return attributes


def _batch(
    lines: list[str], attributes: list[_Attribute], onehot: bool, weighted: bool, job: Job
) -> Batch:
    """The rows' weights follow the attributes, as one more column."""
    # What a sparse row leaves out is zero, which for a nominal attribute is its first value.
    zeros = {at: (attribute.values or ["0"])[0] for at, attribute in enumerate(attributes)}
    implied = {at: zero for at, zero in zeros.items() if not (onehot and zero == "0")}
    columns: list[int] = []
    texts: list[str] = []
    widths = []
    for line in lines:
        written, weight = _split_weight(line)
        if (row := _row(written, len(attributes), implied)) is None:
            raise InputError(
                f"{job.source} has {len(attributes)} attributes, which {line!r:.60} does not fit."
            )
        if weighted:
            row[len(attributes)] = _whole_weight(weight or "1", line, job)
        elif weight:
            raise InputError(
                f"The row {quoted([line])} of {job.source} has a weight, but the first rows have "
                "none. Read it from a file, or end the first row with {1}."
            )
        filled = {at: text for at, text in row.items() if text != "?"}
        columns += filled
        texts += filled.values()
        widths.append(len(filled))
    numeric = {at for at, attribute in enumerate(attributes) if attribute.is_numeric}
    texts = [
        _plain_number(text) if at in numeric else _unquote(text)
        for at, text in zip(columns, texts, strict=True)
    ]
    rows = np.arange(len(lines)).repeat(widths)
    cells = Cells(rows, np.array(columns, np.int64), from_items(texts, pa.string()))
    names = [attribute.name for attribute in attributes] + ["{weight}"] * weighted
    return CellBatch(names, len(lines), cells)


def _row(line: str, width: int, implied: dict[int, str]) -> dict[int, str] | None:
    """The value in each column, or None if the line does not fit."""
    if not line.startswith("{"):
        values = _VALUE.findall(line)
        values = values if len(values) >= width else _WORD.findall(line)  # Spaces separate too.
        return dict(enumerate(values)) if len(values) == width else None
    if not _SPARSE_ROW.fullmatch(line):
        return None
    row = implied | {int(at): value for at, value in _SPARSE_VALUE.findall(line)}
    return row if max(row, default=0) < width else None


def _split_weight(line: str) -> tuple[str, str | None]:
    """A row's values, and the weight that may follow them in braces."""
    if (
        line.endswith("}")
        and (at := line.rfind("{")) > 0
        and (found := _WEIGHT.fullmatch(line, at))
    ):
        return line[:at].rstrip(", \t"), found[1]
    return line, None


def _has_weights(lines: Iterable[str]) -> bool:
    return any(_split_weight(line)[1] for line in lines)


def _whole_weight(weight: str, line: str, job: Job) -> str:
    if not (plain := _plain_number(weight)).isdecimal():
        raise InputError(
            f"The row {quoted([line])} of {job.source} has the weight {quoted([weight])}. A weight "
            "says how many times a row counts, so it is a whole number. Scale and round fractions."
        )
    return plain


def _are_flags(values: Iterable[str]) -> bool:
    return set(map(_plain_number, values)) <= {"0", "1", ""}


@lru_cache(1024)
def _plain_number(text: str) -> str:
    """One spelling for 1, 1.0 and 1e0. Integers stay as written, since floats would round ids."""
    text = _unquote(text)
    is_integer = text.removeprefix("-").isdecimal()
    return text if is_integer or not _NUMBER.fullmatch(text) else text_of(float(text))


def _unquote(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or text[0] not in "'\"" or text[0] != text[-1]:
        return "" if text == "?" else text
    return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t", "r": "\r"}.get(m[1], m[1]), text[1:-1])
