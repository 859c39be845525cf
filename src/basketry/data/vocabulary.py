"""Item names: how they are cleaned wherever they enter, and how they are found again."""

import math
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, unknown
from basketry.data.arrow import from_items
from basketry.kernels.arrays import Counts, ItemCodes

Item = str | int | bytes

# White space, and the invisible marks left by copying from the web and by joining files.
TRIMMED = " \t\n\r\v\f\x85\xa0\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_WORDS = {pa.string(): "text", pa.int64(): "integers", pa.binary(): "bytes"}


def clean(text: str) -> str:
    """The text trimmed, with its accents composed and its no-break spaces made plain."""
    return unicodedata.normalize("NFC", text.strip(TRIMMED)).replace("\xa0", " ")


def is_null(value: Any) -> bool:
    """Whether the value is None, NaN or one of pandas' nulls."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def as_item(value: Any) -> Item | None:
    """A Python value as an item, or None if it stands for nothing."""
    if isinstance(value, str):
        return str(clean(value)) or None
    if isinstance(value, bytes):
        return bytes(value) or None
    if is_null(value):
        return None
    if isinstance(value, float | np.floating | Decimal) and _is_whole(value):
        value = int(value)  # Integers turn into floats when a frame pads them with NaN.
    if isinstance(value, Integral) and not isinstance(value, bool):
        if -(2**63) <= int(value) < 2**63:
            return int(value)
        shown = f"{Decimal(int(value)):.30g}"  # Python refuses to print very long integers.
        raise InputError(f"The item {shown} does not fit in 64 bits. Give such items as text.")
    raise InputError(
        f"An item is text or an integer, but {value!r:.60} is of type {type(value).__name__}."
    )


def vocabulary_of(items: Iterable[Item | None]) -> tuple[pa.Array, ItemCodes]:
    """The distinct items in order of appearance, and each one's code, which is -1 for None."""
    codes: dict[Item, int] = {}
    code_of = [-1 if item is None else codes.setdefault(item, len(codes)) for item in items]
    examples = {type(item): item for item in reversed(codes)}
    if len(examples) > 1:
        first, second, *_ = sorted(examples.values(), key=repr)
        raise InputError(
            f"The items are of more than one type, such as {first!r} and {second!r}. "
            "Make them all text or all integers."
        )
    kind = type_of(next(iter(codes), ""))
    try:
        return from_items(list(codes), kind), np.array(code_of, np.int32)
    except UnicodeEncodeError as error:
        raise InputError(f"The item {error.object!r} is not valid Unicode text.") from None


def codes_of(names: pa.Array, items: Iterable[object]) -> ItemCodes:
    """The codes of items that a user typed. Each must be among `names`."""
    known = {name: code for code, name in enumerate(names.to_pylist())}
    codes = []
    for typed in items:
        item = as_item(typed)
        if item is not None and known and type_of(item) != names.type:
            raise InputError(_other_type(item, names))
        if item not in known:
            raise unknown("item", typed, known)
        codes.append(known[item])
    return np.array(codes, np.int32)


def recode(names: pa.Array, into: pa.Array) -> ItemCodes:
    """The code that each of `names` has in the vocabulary `into`, or -1 if it has none."""
    if len(names) and len(into) and names.type != into.type:
        raise InputError(_other_type(names[0].as_py(), into))
    known = {name: code for code, name in enumerate(into.to_pylist())}
    return np.array([known.get(name, -1) for name in names.to_pylist()], np.int32)


def by_frequency(names: pa.Array, counts: Counts) -> dict[Item, int]:
    counted = zip(names.to_pylist(), counts.tolist(), strict=True)
    return dict(sorted(counted, key=lambda pair: (-pair[1], pair[0])))


def type_of(item: Item) -> pa.DataType:
    if isinstance(item, str):
        return pa.string()
    return pa.binary() if isinstance(item, bytes) else pa.int64()


def _is_whole(value: Any) -> bool:
    return math.isfinite(value) and value == int(value)


def _other_type(item: Item, names: pa.Array) -> str:
    message = (
        f"The items here are {_WORDS[names.type]}, such as {names[0].as_py()!r}, "
        f"so {item!r} cannot be one of them."
    )
    if names.type == pa.string() and isinstance(item, int):
        return f"{message} Whatever comes from a text file is text: write {str(item)!r}."
    return f"{message} Give it as {_WORDS[names.type]} too."
