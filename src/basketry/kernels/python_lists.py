"""A Python list of lists, walked through CPython's stable C API. Objects go by their `id`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from basketry.kernels.arrays import Counts, Offsets, Rows
from basketry.kernels.compiling import inlined, kernel

_TYPE_FIELD = object.__basicsize__ - np.dtype(np.intp).itemsize  # An object's header ends with it.


class Objects(NamedTuple):
    baskets: int
    list_type: int
    int_type: int
    str_type: int
    bool_type: int
    numbering: int
    """A mapping that numbers each new item, or 0 if items are their own numbers."""
    recent: Counts
    """By hash, rows of a string and its number. Being sparse, it is faster than the mapping."""


def _api(name: str, result: Any, *arguments: Any) -> Callable[..., int]:
    function: Callable[..., int] = types.ExternalFunction(name, result(*arguments))
    return function


_take_gil = _api("PyGILState_Ensure", types.intc)
_release_gil = _api("PyGILState_Release", types.void, types.intc)
_length = _api("PyList_Size", types.intp, types.intp)
_element = _api("PyList_GetItem", types.intp, types.intp, types.intp)
_look_up = _api("PyObject_GetItem", types.intp, types.intp, types.intp)
_hash = _api("PyObject_Hash", types.intp, types.intp)
_compare = _api("PyUnicode_Compare", types.intc, types.intp, types.intp)
_integer = _api("PyLong_AsSsize_t", types.intp, types.intp)
_release = _api("Py_DecRef", types.void, types.intp)
_clear_error = _api("PyErr_Clear", types.void)


def _load_word(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], arguments[0].type.as_pointer()))

    return types.intp(types.intp), generate


_word_at = intrinsic(_load_word)


@inlined
def _is(thing: int, kind: int) -> bool:
    return thing != 0 and bool(_word_at(thing + _TYPE_FIELD) == kind)


@inlined
def _ask_mapping(item: int, objects: Objects) -> int:
    boxed = _look_up(objects.numbering, item)
    number = _integer(boxed)
    _release(boxed)
    return number


@inlined
def _number_of(item: int, objects: Objects) -> int:
    """A number from 0 for the item, or a negative one if it cannot be had this way."""
    if objects.numbering == 0:
        return _integer(item) if _is(item, objects.int_type) else -1
    if item == 0 or _is(item, objects.bool_type):  # A mapping would take True for 1.
        return -1
    if not _is(item, objects.str_type):
        return _ask_mapping(item, objects)
    slot = np.uint64(_hash(item) & (len(objects.recent) - 1))
    seen = objects.recent[slot, 0]
    if seen == 0 or _compare(seen, item):
        objects.recent[slot, 0], objects.recent[slot, 1] = item, _ask_mapping(item, objects)
    return int(objects.recent[slot, 1])


@kernel
def measure_baskets(objects: Objects, offsets: Offsets) -> bool:
    """Fill in where each basket ends. Return whether all of them are plain lists."""
    gil = _take_gil()
    row = 0
    while row < len(offsets) - 1:
        basket = _element(objects.baskets, row)
        if not _is(basket, objects.list_type):
            break
        offsets[row + 1] = offsets[row] + _length(basket)
        row += 1
    _clear_error()
    _release_gil(gil)
    return row == len(offsets) - 1


@inlined
def _number_rows(objects: Objects, rows: Rows) -> int:
    for row in range(len(rows.offsets) - 1):
        basket = _element(objects.baskets, row)
        if basket == 0:
            return row
        start = rows.offsets[row]
        for place in range(rows.offsets[row + 1] - start):
            number = _number_of(_element(basket, place), objects)
            if not 0 <= number < 2**31:
                return row
            rows.items[np.uint64(start + place)] = number
    return -1


@kernel
def number_items(objects: Objects, rows: Rows) -> int:
    """Fill in a number for each item. Return the first row where that fails, or -1."""
    gil = _take_gil()
    failed = _number_rows(objects, rows)
    _clear_error()
    _release_gil(gil)
    return failed
