"""Optional libraries, imported only when used."""

from importlib import import_module
from typing import Any

from basketry.common.errors import BasketryError


class MissingExtra(BasketryError, ImportError):
    """A feature needs a library that is not installed."""


def require(module: str, extra: str) -> Any:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs {error.name}, which comes with Basketry's '{extra}' extra. "
            f'In a clone of Basketry, run: pip install ".[{extra}]"'
        ) from error
