"""A row holds a key and an item. The rows that share a key are one transaction."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError
from basketry.kernels.arrays import Flags, ItemCodes
from basketry.reading.encoding.items import among, cleaned, decoded, is_text
from basketry.reading.encoding.numbering import numbered
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.job import Job
from basketry.transactions.arrow import from_numpy, to_numpy

# NA and None may well be a region and a category. The last four are a spreadsheet's errors.
NO_KEY = NULL_WORDS - {"NA", "None"} | {"#REF!", "#VALUE!", "#NAME?", "#DIV/0!"}


def keys_of(columns: Sequence[pa.Array], names: Sequence[object]) -> pa.Array:
    """One key for each row, in a type that is the same for every batch of the source."""
    parts = []
    for name, column in zip(names, map(decoded, columns), strict=True):
        if pa.types.is_nested(column.type):
            raise InputError(f"The column {name!r} holds {column.type}, which cannot be a key.")
        if pa.types.is_floating(column.type):  # Adding 0 makes -0 hash as 0 does.
            column = from_numpy(to_numpy(column, null=np.nan).astype(np.float64) + 0.0)
        parts.append(cleaned(column) if is_text(column.type) else column)
    return parts[0] if len(parts) == 1 else pa.StructArray.from_arrays(parts, list(map(str, names)))


def lacking(keys: pa.Array, job: Job) -> Flags:
    """Which keys are absent in whole or part. NULL would join all such rows into one basket."""
    absent = np.zeros(len(keys), bool)
    words = {"", *NO_KEY, *(word for word in job.missing or () if isinstance(word, str))}
    longest = max(len(word.encode()) for word in words)
    for part in parts_of(keys):
        absent |= to_numpy(pc.is_null(part, nan_is_null=True))
        if part.type == pa.string():
            short = to_numpy(pc.binary_length(part)) <= longest
            absent[short] |= among(part.filter(from_numpy(short)), words)
    return absent


def run_starts(keys: pa.Array) -> Flags:
    """Which keys differ from the one before."""
    starts: Flags = np.arange(len(keys)) == 0
    for part in parts_of(keys) if len(keys) else ():
        starts[1:] |= to_numpy(pc.not_equal(part[1:], part[:-1]))
    return starts


def number_keys(keys: pa.ChunkedArray) -> tuple[ItemCodes, pa.Array]:
    """A number for each key, in order of first appearance, and the key of each number."""
    if not pa.types.is_struct(keys.type):
        return numbered(keys.chunks)
    numbers = np.zeros(len(keys), np.int32)
    for part in keys.flatten():
        codes, values = number_keys(part)
        numbers, _ = numbered([from_numpy(numbers.astype(np.int64) * len(values) + codes)])
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    return numbers, keys.take(from_numpy(firsts)).combine_chunks()


def parts_of(keys: pa.Array) -> list[pa.Array]:
    return list(keys.flatten()) if pa.types.is_struct(keys.type) else [keys]
