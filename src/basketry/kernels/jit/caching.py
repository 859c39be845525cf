"""What both ways of compiling need to keep machine code on disk."""

import hashlib
import pickle
import sys
from functools import cache
from pathlib import Path

import numba

from basketry.common.progress import has_audience

CACHE_ERRORS = (OSError, EOFError, pickle.UnpicklingError)
"""What a full disk or a damaged file raises. Either should cost only time."""


@cache
def fingerprint() -> str:
    """A hash of all kernel sources, since a kernel may be built from steps in any of them."""
    paths = sorted(filter(Path.is_file, Path(__file__).parents[1].rglob("*.py")))
    if not paths:
        raise RuntimeError("Without sources, as in a zip file, stale code would go unnoticed.")
    build = f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    return hashlib.sha256(b"\0".join([build, *map(Path.read_bytes, paths)])).hexdigest()[:16]


@cache
def announce_compiling() -> None:
    if has_audience():
        print("Compiling what this job needs for your processor, once.", file=sys.stderr)
