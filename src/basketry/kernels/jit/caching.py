"""Numba's cache of machine code, made to notice edited steps, to survive races and to load fast."""

import contextlib
import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

from basketry.common.progress import has_audience


class KernelCache(FunctionCache):  # type: ignore[misc]
    _cache_file: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = _fingerprint()  # Now, since files may be edited before the first call.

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
        build = (codegen.magic_tuple(), numba.__version__, numba.config.BOUNDSCHECK)
        key = repr((self._sources, str(signature), build))
        # Numba numbers a function's files through one index, which two processes can both
        # rewrite. With an index of its own for each variant, they can only write the same thing.
        name = f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        self._cache_file = type(self._cache_file)(self._cache_path, name, self._sources)
        return key


@cache
def _fingerprint() -> str:
    """A digest of all kernel sources, since a kernel may be built from steps in any of them."""
    paths = sorted(filter(Path.is_file, Path(__file__).parents[1].rglob("*.py")))
    if not paths:
        raise RuntimeError("Without sources, as in a zip file, stale code would go unnoticed.")
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, paths))).hexdigest()


@cache
def _announce_compiling() -> None:
    if has_audience():
        print("Compiling what this job needs for your processor, once.", file=sys.stderr)
