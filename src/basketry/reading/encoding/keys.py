"""Keys, which tell the rows of one transaction or of one customer."""

import re
from collections.abc import Sequence, Set

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError, quoted
from basketry.data.arrow import from_numpy, of_one_type, to_numpy
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Flags, ItemCodes
from basketry.reading.encoding.items import among, cleaned, decoded, distinct, is_text
from basketry.reading.encoding.numbering import holds_any, numbered
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.job import Job
from basketry.reading.shares import mostly

PERHAPS_NULL = frozenset(["NA", "None", "none", "-", "?", "."])
"""These may well be a region or a product, but not among numbers and codes."""
_ERRORS = frozenset(["#REF!", "#VALUE!", "#NAME?", "#DIV/0!"])
_SHOWN_NULLS = frozenset(["(null)", "(NULL)", "[NULL]", "<null>", "(blank)"])
"""As database clients and pivot tables show them."""
NO_VALUE = NULL_WORDS - PERHAPS_NULL | _ERRORS | _SHOWN_NULLS
WHOLE_FLOAT = r"^(\d+)[.,]0{1,2}$"
_FULL_WIDTH_START, _WIDE_NUMBER = b"\xef", "^[0-9\uff10-\uff19]+$"
_DIGIT = re.compile(r"\d")
_SHORTENED = re.compile(r"\d(?:[.,](\d+))?[eE]\+(\d\d)")


def keys_of(columns: Sequence[pa.Array], names: Sequence[object]) -> pa.Array:
    """One key for each row, in a type that is the same for every batch of the source."""
    parts = []
    for name, column in zip(names, map(decoded, columns), strict=True):
        if pa.types.is_nested(column.type):
            raise InputError(f"The column {name!r} holds {column.type}, which cannot be a key.")
        if pa.types.is_floating(column.type):
            column = _exact(column, name)
        parts.append(_spelt_alike(cleaned(column), name) if is_text(column.type) else column)
    return parts[0] if len(parts) == 1 else pa.StructArray.from_arrays(parts, list(map(str, names)))


def _exact(floats: pa.Array, name: object) -> pa.Array:
    numbers = to_numpy(floats, null=np.nan)
    if (abs(numbers) > 2.0 ** (np.finfo(numbers.dtype).nmant + 1)).any():
        raise InputError(
            f"The ids in the column {name!r} are too long for the floats that hold them, so "
            "different ones may have become equal. Load them as text or integers."
        )
    return from_numpy(numbers.astype(np.float64) + 0.0)  # Adding 0 makes -0 hash as 0 does.


def _spelt_alike(texts: pa.Array, name: object) -> pa.Array:
    """An id is the same after a column of floats, as 1001.0 is, or in full-width digits."""
    if not holds_any(texts, b".,+" + _FULL_WIDTH_START):
        return texts
    refuse_shortened(texts, f"the column {name!r}")
    indices, values = distinct(texts)
    if holds_any(values, _FULL_WIDTH_START):
        is_wide = pc.match_substring_regex(values, _WIDE_NUMBER)
        values = pc.if_else(is_wide, pc.utf8_normalize(values, "NFKC"), values)
    return pc.replace_substring_regex(values, WHOLE_FLOAT, r"\1").take(from_numpy(indices))


def refuse_shortened(texts: pa.Array, place: str) -> None:
    """Refuse long codes that a spreadsheet has saved as it showed them, such as 4.10E+12."""
    for text in texts.filter(pc.match_substring(texts, "+")).unique().to_pylist():
        found = _SHORTENED.fullmatch(text)
        if found and int(found[2]) > max(10, len(found[1] or "")):
            raise InputError(
                f"In {place}, {quoted([text])} is a long code that has been rounded, probably by "
                "a spreadsheet, so different codes have become equal. Export them again as text."
            )


def lacking(keys: pa.Array, job: Job) -> Flags:
    """Which keys are absent in whole or part. NULL would join all such rows into one basket."""
    absent = np.zeros(len(keys), bool)
    for part in parts_of(keys):
        absent |= to_numpy(pc.is_null(part, nan_is_null=True))
        if part.type == pa.string():
            absent |= are_null_words(part, {"", *(job.missing or ())})
        elif job.missing:
            absent |= among(part, job.missing)
    return absent


def are_null_words(texts: pa.Array, others: Set[Item] = frozenset()) -> Flags:
    """Which of a column's values stand for none."""
    words = {word for word in (*NO_VALUE, *others) if isinstance(word, str)}
    some = [text for text in texts[:30].to_pylist() if text and text not in words]
    if mostly(_DIGIT.search(text) for text in some if text not in PERHAPS_NULL):
        words |= PERHAPS_NULL
    found = to_numpy(pc.binary_length(texts)) <= max(len(word.encode()) for word in words)
    found[found] = among(texts.filter(from_numpy(found)), words)
    return found


def run_starts(*columns: pa.Array) -> Flags:
    """Which rows differ from the one before in any of the columns."""
    starts: Flags = np.arange(len(columns[0])) == 0
    for part in (part for column in columns for part in parts_of(column) if len(starts)):
        if part.null_count == len(part):  # It may have no type, and then cannot be compared.
            continue
        starts[1:] |= to_numpy(pc.not_equal(part[1:], part[:-1]))
        if part.null_count:
            starts[1:] |= np.diff(to_numpy(part.is_null()))
    return starts


def number_keys(chunks: Sequence[pa.Array]) -> tuple[ItemCodes, pa.Array]:
    """A number for each key, in order of first appearance, and the key of each number."""
    keys = pa.chunked_array(of_one_type(chunks))
    if not pa.types.is_struct(keys.type):
        return numbered(keys.chunks)
    numbers = np.zeros(len(keys), np.int32)
    for part in keys.flatten():
        codes, values = number_keys(part.chunks)
        numbers, _ = numbered([from_numpy(numbers.astype(np.int64) * len(values) + codes)])
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    return numbers, keys.take(from_numpy(firsts)).combine_chunks()


def parts_of(keys: pa.Array) -> list[pa.Array]:
    return list(keys.flatten()) if pa.types.is_struct(keys.type) else [keys]
