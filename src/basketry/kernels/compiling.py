"""How kernels are compiled and cached.

Kernels never allocate: their Python callers hand them every array. That lets them run without
reference counting, which is faster to compile and to run. So a kernel or step cannot return a
bare array (a tuple of views is fine), or assign one slice to another.
"""

import contextlib
import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_KERNEL_IMPORT = re.compile(r"^from basketry\.kernels\.([\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable, so run uncached.
        dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function))


def inlined(function: Function) -> Function:
    """A small step in a hot loop, where a call would cost more than the work."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))


@cache
def _fingerprint(module: str) -> str:
    """A digest of a kernel module's source and of the kernel modules that it imports."""
    path = Path(__file__).parent.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_text(encoding="utf-8")
    imported = "".join(map(_fingerprint, _KERNEL_IMPORT.findall(source)))
    return hashlib.sha256((source + imported).encode()).hexdigest()


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made to notice edited steps in other files and to survive a race."""

    _cache_file: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._source = _fingerprint(function.__module__.removeprefix("basketry.kernels."))

    def _index_key(self, signature: Any, codegen: Any) -> str:
        build = (codegen.magic_tuple(), numba.__version__, numba.config.BOUNDSCHECK)
        key = repr((self._source, str(signature), build))
        # Numba numbers a function's files through one index, which two processes can both
        # rewrite. With an index of its own for each variant, they can only write the same thing.
        self._cache_file = type(self._cache_file)(
            self._cache_path,
            f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}",
            self._source,
        )
        return key

    def save_overload(self, signature: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs only the next start.
            super().save_overload(signature, data)
