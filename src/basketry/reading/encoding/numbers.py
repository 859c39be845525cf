"""Quantities, prices and weights, as people write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, spell
from basketry.data.arrow import to_numpy
from basketry.data.vocabulary import clean
from basketry.kernels.arrays import Floats
from basketry.options.reading import Column
from basketry.reading.doubts import Doubt
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.items import distinct
from basketry.reading.job import Job, Marks

NULL_WORDS = frozenset(
    [r"NA", r"N/A", r"n/a", r"#N/A", r"<NA>", r"NaN", r"nan", r"NULL", r"null", r"None", r"\N"]
)

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺元]|EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|INR|kr\.?|zł"
_ORNAMENTS = re.compile(rf"{_CURRENCY}|[\s'\u2019]")
_NEGATIVE = re.compile(r"[-\u2212](.+)|(.+)-|\((.+)\)")
_FORMS = {
    decimal: re.compile(
        rf"\+?(?:[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}|\d*)"
        rf"(?:\{decimal}\d*)?(?<=[\d.])(?:[eE][-+]?\d+)?"
    )
    for decimal, mark in (".,", ",.")
}


@lru_cache(1 << 14)
def readings_of(text: str) -> Mapping[str, float]:
    """The number that the text spells, under each decimal mark with which it spells one."""
    digits, sign = _ORNAMENTS.sub("", unicodedata.normalize("NFKC", text)), 1
    if negative := _NEGATIVE.fullmatch(digits):
        digits, sign = "".join(negative.groups("")), -1
    return {
        decimal: sign * float(digits.replace(mark, "").replace(decimal, "."))
        for decimal, mark in (".,", ",.")
        if _FORMS[decimal].fullmatch(digits) and digits.lstrip("+.,")[:1].isdigit()
    }


def parse_numbers(texts: list[str], name: Column, job: Job, likely: str | None) -> Floats:
    """The numbers of one column. Those that are clear, as 2,55 is, settle those like 1,234."""
    absent = {"", "-", *NULL_WORDS, *(job.missing or ())}
    readings = [None if text in absent else readings_of(text) for text in texts]
    marks = {next(iter(found)) for found in readings if found and len(found) == 1}
    decimal = job.decimal or (min(marks) if len(marks) == 1 else None if marks else likely)
    numbers = np.full(len(texts), np.nan)
    relied: dict[str, str] = {}
    for position, (text, found) in enumerate(zip(texts, readings, strict=True)):
        if found is None:
            continue
        if not found or (job.decimal and job.decimal not in found):
            raise Doubt(
                f"The column {name!r} holds {text!r:.60}, which is not a number.",
                *([] if any(map(str.isdigit, text)) else [{"missing": [text]}]),
                otherwise=f"{option('missing')} lists the words that stand for none.",
            )
        if len(set(found.values())) > 1:
            if decimal is None:
                raise _unsettled(text, name)
            relied.setdefault(decimal, text)
        numbers[position] = found.get(decimal or "", next(iter(found.values())))
    if not job.decimal:  # Another batch of the column may contradict this one.
        so_far = job.marks.setdefault(name, Marks())
        so_far.used.update(marks, relied)
        so_far.doubtful.extend(relied.values())
        if len(so_far.used) > 1 and so_far.doubtful:
            raise _unsettled(so_far.doubtful[0], name)
    return numbers


def _unsettled(text: str, name: Column) -> InputError:
    found = readings_of(text)
    return InputError(
        f"{text!r} in the column {name!r} could be {found['.']:g} or {found[',']:g}. "
        f"Say which with {spell(decimal='.')} or {spell(decimal=',')}."
    )


def numbers_of(column: pa.Array, name: Column, job: Job, likely: str | None) -> Floats:
    """A column as floats, with NaN where it is empty."""
    numbers = _as_floats(column, lambda texts: parse_numbers(texts, name, job, likely))
    if np.isinf(numbers).any():
        raise InputError(f"The column {name!r} holds an infinite number.")
    return numbers


def numbers_in(column: pa.Array) -> Floats:
    """The same for a column that nobody has vouched for: whatever is no number is NaN too."""
    if pa.types.is_nested(column.type):
        return np.full(len(column), np.nan)
    return _as_floats(column, numbers_among)


def numbers_among(texts: Sequence[str]) -> Floats:
    readings = list(map(readings_of, texts))
    decimal = "," if any(found.keys() == {","} for found in readings) else "."
    return np.array([found.get(decimal, found.get(".", np.nan)) for found in readings])


def _as_floats(column: pa.Array, parse: Callable[[list[str]], Floats]) -> Floats:
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return to_numpy(column.cast(pa.float64(), safe=False), null=math.nan)
    indices, values = distinct(column)
    return parse([clean(text_of(value)) for value in values.to_pylist()])[indices]
