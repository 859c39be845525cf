"""Checks of arrays that come from outside. Kernels trust what they are given."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.common.limits import MOST_WEIGHT, check_rows
from basketry.data.arrow import to_numpy
from basketry.kernels.arrays import Rows

_AS_BYTES = {pa.string(): pa.binary(), pa.large_string(): pa.large_binary()}


def check_offsets(offsets: NDArray[Any], size: int) -> None:
    """Refuse offsets that fall, or that point outside `size` values."""
    is_inside = len(offsets) and offsets[0] >= 0 and offsets[-1] <= size
    _insist(is_inside and (offsets[1:] >= offsets[:-1]).all(), "its offsets fall or overrun")


def check_arrow(array: pa.Array) -> None:
    """Arrow's full validation, less the costly part on UTF-8, which is left for distinct values."""
    array.validate()
    if isinstance(array, pa.ListArray | pa.LargeListArray) and len(array):
        # Arrow would go through the values of the whole for each slice of it.
        check_offsets(offsets := to_numpy(array.offsets), len(array.values))
        check_arrow(array.values[offsets[0] : offsets[-1]])
    elif array.type in _AS_BYTES:
        array.view(_AS_BYTES[array.type]).validate(full=True)
    else:
        array.validate(full=True)


def check_items(rows: Rows, names: pa.Array) -> None:
    """Refuse transactions that break a promise which `read` would have kept."""
    from basketry.data.item_codes import recode_rows  # Imports Numba.

    offsets, codes = rows
    _insist(
        _is_vector(offsets, np.int64) and _is_vector(codes, np.int32),
        "its rows are not int64 offsets and int32 codes",
    )
    check_rows(len(offsets) - 1)
    check_offsets(offsets, len(codes))
    _insist((offsets[0], offsets[-1]) == (0, len(codes)), "some codes are in no row")
    _insist(
        isinstance(names, pa.StringArray | pa.BinaryArray | pa.Int64Array)
        and len(names.drop_null().unique()) == len(names),
        "its names are not distinct strings, bytes or integers in Arrow",
    )
    _insist(not len(codes) or codes.view(np.uint32).max() < len(names), "a code has no name")
    kept, _ = recode_rows(offsets, codes, np.arange(len(names), dtype=np.int32), len(names))
    _insist(len(kept.items) == len(codes), "a row holds an item twice")


def check_columns(
    rows: Rows, weights: Any, columns: Iterable[pa.Array | None], amounts: Mapping[str, Any]
) -> None:
    """The same for what goes with each row, and with each item in it."""
    size = len(rows.offsets) - 1
    for column in columns:
        _insist(column is None or len(column) == size, "its keys and rows differ in number")
    if weights is not None:
        _insist(
            _is_vector(weights, np.int64)
            and len(weights) == size
            and weights.min(initial=1) >= 1
            and weights.sum(dtype=float) <= MOST_WEIGHT,
            "its weights are not a positive int64 for each row, under 2^53 in all",
        )
    for each in amounts.values():
        _insist(
            _is_vector(each, np.float64) and len(each) == len(rows.items) and (each >= 0).all(),
            "its amounts are not a float from 0 for each item",
        )


def _is_vector(array: object, dtype: type[np.generic]) -> bool:
    if not isinstance(array, np.ndarray):
        return False
    return array.ndim == 1 and array.dtype == dtype and array.flags.c_contiguous


def _insist(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"The data is malformed: {fault}.")
