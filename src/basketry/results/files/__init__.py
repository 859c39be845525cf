"""Results in files. A writer takes one or more batches, and holds one at a time."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from basketry.common.errors import InputError, phrase
from basketry.common.files import FilePath
from basketry.results.files.batches import Batches

Writer = Callable[[Batches, BinaryIO], None]

_MODULES = {
    "csv": "text",
    "jsonl": "text",
    "parquet": "parquet",
    "pmml": "pmml.writing",
    "xlsx": "excel",
}


def writer(kind: str) -> Writer:
    """The writer of a format, which is loaded only now, as each needs libraries of its own."""
    write: Writer = getattr(import_module(f"{__name__}.{_MODULES[kind]}"), f"write_{kind}")
    return write


def format_of(path: FilePath, default: str) -> str:
    """The format that a file's extension names, or `default` if it has none."""
    kind = Path(path).suffix.lower().removeprefix(".") or default
    if kind not in _MODULES:
        choices = ", ".join(f".{known}" for known in _MODULES)
        raise InputError(
            f"Cannot tell how to write {path}. End its name with one of {choices}. "
            f"A result of rules or itemsets can also become an .html report{phrase('report_call')}."
        )
    return kind


def not_for_pmml(what: str) -> InputError:
    return InputError(
        f"PMML holds only rules or itemsets, not {what}. Write a .parquet or .csv file instead."
    )
