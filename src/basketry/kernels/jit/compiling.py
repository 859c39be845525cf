"""How kernels are compiled: through `internals` on a tested Numba, or else by plain `numba.njit`.

Kernels never allocate: their Python callers hand them every array. That lets them run without
reference counting, which is faster to compile and to run. So a kernel or step cannot return a
bare array (a tuple of views is fine), or assign one slice to another.

A kernel returns only numbers, or a plain tuple of them. To return a named tuple Numba runs Python
code, and crashes if Ctrl-C arrives there.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic, overload

from basketry.kernels.jit.caching import CACHE_ERRORS, announce_compiling, fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

NEWEST_TESTED = (0, 68)
IS_PLAIN = (
    os.environ.get("BASKETRY_PLAIN_NUMBA", "0") not in ("", "0")
    or tuple(map(int, numba.__version__.split(".")[:2])) > NEWEST_TESTED
)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, _compile_kernel(function, nogil=True, error_model="numpy"))


def step(function: Function) -> Function:
    """Let kernels call a function."""
    _register_step(function, forceinline=False, error_model="numpy")
    return function


def inlined(function: Function) -> Function:
    """A step in a hot loop, where a call would cost more than the work."""
    _register_step(function, forceinline=True, error_model="numpy")
    return function


@intrinsic  # type: ignore[untyped-decorator]
def _borrowed(_: Any, values: Any) -> Any:
    """The same values, with arrays that have no owner, so that no reference to them is counted."""

    def borrow(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, numba.types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        for place, member in enumerate(kind if isinstance(kind, numba.types.BaseTuple) else ()):
            part = borrow(context, builder, member, builder.extract_value(value, place))
            value = builder.insert_value(value, part, place)
        return value

    return values(values), lambda context, builder, _, got: borrow(context, builder, values, *got)


def _entry(*arguments: Any) -> Any:
    return _body(*_borrowed(arguments))  # type: ignore[name-defined]  # noqa: F821


def _plain_kernel(function: Any, **options: Any) -> Any:
    _plain_step(function, forceinline=True, error_model="numpy")
    names = {"__name__": __name__, "_body": function, "_borrowed": _borrowed}
    entry = FunctionType(_entry.__code__, names)  # A closure would defeat the cache.
    compiled = uncached = numba.njit(**options)(entry)
    with suppress(RuntimeError):  # With no writable folder or no sources, run uncached.
        # Numba checks only one source file, but names its cache after the function.
        entry.__qualname__ = f"{function.__module__}.{function.__name__}_{fingerprint()}"
        compiled = numba.njit(cache=True, **options)(entry)

    @wraps(compiled, updated=())
    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except CACHE_ERRORS:  # These come before the kernel starts.
            return uncached(*arguments)

    return call


def _plain_step(function: Any, **options: Any) -> None:
    @overload(function, jit_options=options, strict=False)  # type: ignore[untyped-decorator]
    def implementation(*types: Any) -> Any:
        announce_compiling()
        return function


if IS_PLAIN:
    _compile_kernel, _register_step = _plain_kernel, _plain_step
else:
    from basketry.kernels.jit import internals

    _compile_kernel, _register_step = internals.compile_kernel, internals.register_step
