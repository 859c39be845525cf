"""Numba's cache of machine code, made to notice edited steps, to survive races and to load fast."""

import contextlib
import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

from basketry.common.progress import has_audience

_KERNEL_IMPORT = re.compile(r"^from basketry\.kernels\.([\w.]+) import", re.MULTILINE)


class KernelCache(FunctionCache):  # type: ignore[misc]
    _cache_file: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._module = function.__module__.removeprefix("basketry.kernels.")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, SciPy included. Kernels need none of it.
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            if (loaded := self._load_overload(signature, context)) is not None:
                return loaded
        _announce_compiling()
        return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, data)  # A full disk costs only the next start.

    def _index_key(self, signature: Any, codegen: Any) -> str:
        source = _fingerprint(self._module)
        build = (codegen.magic_tuple(), numba.__version__, numba.config.BOUNDSCHECK)
        key = repr((source, str(signature), build))
        # Numba numbers a function's files through one index, which two processes can both
        # rewrite. With an index of its own for each variant, they can only write the same thing.
        name = f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        self._cache_file = type(self._cache_file)(self._cache_path, name, source)
        return key


@cache
def _fingerprint(module: str) -> str:
    """A digest of a kernel module's source and of the kernel modules that it imports."""
    path = Path(__file__).parent.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_text(encoding="utf-8")
    imported = "".join(map(_fingerprint, _KERNEL_IMPORT.findall(source)))
    return hashlib.sha256((source + imported).encode()).hexdigest()


@cache
def _announce_compiling() -> None:
    if has_audience():
        print("Compiling what this job needs for your processor, once.", file=sys.stderr)
