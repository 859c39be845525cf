"""A Python list of lists, walked through CPython's stable C API. Objects go by their `id`.

Only exact lists, strings and integers are touched, and nothing is made that the garbage collector
tracks. So no Python code can run during a walk and free an object that it has borrowed.
That rests on the GIL: where Python is `FREE_THREADED`, walk only lists that no other thread has.
"""

import sysconfig
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from basketry.kernels.arrays import Counts, Offsets, Rows
from basketry.kernels.jit.compiling import inlined, kernel

# The build is asked, as `sys._is_gil_enabled()` is also true while any thread imports an extension.
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
_TYPE_FIELD = object.__basicsize__ - np.dtype(np.intp).itemsize  # An object's header ends with it.


class Objects(NamedTuple):
    baskets: int
    list_type: int
    int_type: int
    str_type: int
    numbering: int
    """A dict from each string to its number, or 0 if items are their own numbers."""
    recent: Counts
    """By hash, rows of a string and its number. Being sparse, it is faster than the dict."""


def _api(name: str, result: Any, *arguments: Any) -> Callable[..., int]:
    function: Callable[..., int] = types.ExternalFunction(name, result(*arguments))
    return function


_take_gil = _api("PyGILState_Ensure", types.intc)
_release_gil = _api("PyGILState_Release", types.void, types.intc)
_length = _api("PyList_Size", types.intp, types.intp)
_element = _api("PyList_GetItem", types.intp, types.intp, types.intp)
_look_up = _api("PyDict_GetItem", types.intp, types.intp, types.intp)
_enter = _api("PyDict_SetItem", types.intc, types.intp, types.intp, types.intp)
_entries = _api("PyDict_Size", types.intp, types.intp)
_box = _api("PyLong_FromSsize_t", types.intp, types.intp)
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
def _ask_dict(item: int, numbering: int) -> int:
    boxed = _look_up(numbering, item)
    if boxed:
        return _integer(boxed)
    number = _entries(numbering)
    boxed = _box(number)
    is_entered = boxed != 0 and _enter(numbering, item, boxed) == 0
    _release(boxed)
    return number if is_entered else -1


@inlined
def _number_of(item: int, objects: Objects) -> int:
    """A number from 0 for the item, or a negative one if it cannot be had this way."""
    if objects.numbering == 0:
        return _integer(item) if _is(item, objects.int_type) else -1
    if not _is(item, objects.str_type):
        return -1
    slot = np.uint64(_hash(item) & (len(objects.recent) - 1))
    seen = objects.recent[slot, 0]
    if seen == 0 or _compare(seen, item):
        objects.recent[slot, 0], objects.recent[slot, 1] = item, _ask_dict(item, objects.numbering)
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
def _number_rows(objects: Objects, rows: Rows) -> bool:
    for row in range(len(rows.offsets) - 1):
        basket = _element(objects.baskets, row)
        start = rows.offsets[row]
        if not _is(basket, objects.list_type) or start + _length(basket) != rows.offsets[row + 1]:
            return False  # Another thread has changed it since it was measured.
        for place in range(rows.offsets[row + 1] - start):
            number = _number_of(_element(basket, place), objects)
            if not 0 <= number < 2**31:
                return False
            rows.items[start + place] = number
    return True


@kernel
def number_items(objects: Objects, rows: Rows) -> bool:
    """Fill in a number for each item. Return whether all of them have one."""
    gil = _take_gil()
    is_done = _number_rows(objects, rows)
    _clear_error()
    _release_gil(gil)
    return is_done
