"""The options of the readers."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from typing import Any

from basketry.common.checks import one_of, several, whole_number
from basketry.common.errors import InputError, option
from basketry.options.declaration import Options, declared

Column = str | int
"""A column's name, or its position from 0."""
Bins = int | Mapping[Column, int | Sequence[float]]

DATA = "Reading the data (basketry inspect shows the outcome)"
DOCUMENTS = "Reading documents as baskets of terms"
LAYOUTS = ("basket", "lines", "onehot", "table")


def is_listed(weight: object) -> bool:
    return isinstance(weight, Iterable) and not isinstance(weight, str)


def _taking(expected: str, accepts: Callable[[Any], object]) -> Callable[[str, Any], Any]:
    def check(name: str, value: Any) -> Any:
        if not accepts(value):
            raise InputError(f"{option(name)} takes {expected}, not {value!r:.60}.")
        return value

    return check


def _is_encoding(name: Any) -> bool:
    try:
        return bool(io.TextIOWrapper(io.BytesIO(), name or "utf-8"))
    except (LookupError, TypeError):
        return False


_name = _taking(
    "a column's name or position",
    lambda value: isinstance(value, str | Integral) and not isinstance(value, bool),
)
_single = _taking("one column", lambda value: not isinstance(value, list | tuple))
_between = _taking(
    "the text between items, such as ','", lambda text: isinstance(text, str) and text.strip('"\r')
)


def _one_column(name: str, value: Any) -> Any:
    if name == "item" and isinstance(value, list | tuple):
        raise InputError(f"{option('item')} is one column. Give several as {option('columns')}.")
    return value if name == "weight" and is_listed(value) else _name(name, _single(name, value))


def _column(help: str, group: str = DATA) -> Any:
    return declared(help, group, check=_one_column, metavar="COLUMN")


def _columns(help: str) -> Any:
    def check(name: str, values: Any) -> tuple[Column, ...]:
        return tuple(_name(name, value) for value in several(values))

    return declared(help, DATA, check=check, metavar="COLUMN...")


def _typed_bins(specs: list[str]) -> Any:
    """A lone number is a count of ranges. Numbers with commas, even one as in `18,`, are edges."""
    bins: dict[str, int | list[float]] = {}
    try:
        for spec in specs:
            name, _, numbers = spec.rpartition("=")
            edges = [float(edge) for edge in numbers.split(",") if edge]
            bins[name] = edges if "," in numbers else int(numbers)
    except ValueError:
        raise InputError(f"--bins takes 4, age=4 or age=18,65, not {spec!r}.") from None
    if "" in bins and len(specs) > 1:
        raise InputError("Give --bins once for all columns, or once for each, as in age=4.")
    return bins.get("", bins)


@dataclass(frozen=True, kw_only=True)
class _SourceOptions(Options):
    transaction: Column | Sequence[Column] | None = _columns(
        "Rows that agree in these columns are one transaction."
    )
    encoding: str | None = declared(
        "The encoding of a text file that is not UTF-8, such as cp1252 or gbk.",
        DATA,
        check=_taking("a name such as cp1252, utf-16 or gbk", _is_encoding),
        metavar="NAME",
    )


@dataclass(frozen=True, kw_only=True)
class ReadOptions(_SourceOptions):
    layout: str | None = declared(
        "basket (a row lists its items), lines (a row holds a key and an item), onehot (a column "
        "is an item) or table (a cell becomes column=value). Often inferred.",
        DATA,
        check=one_of(*LAYOUTS),
        metavar="NAME",
    )
    item: Column | None = _column("The column that holds an item, a list, or text to split.")
    label: Column | None = _column(
        "The column of names for the codes in the item column. Each code takes its commonest."
    )
    split: str | None = declared("What separates the items within a cell.", DATA, check=_between)
    columns: Sequence[Column] | None = _columns("The columns to take items from.")
    skip_columns: Column | Sequence[Column] | None = _columns("The columns to ignore.")
    bins: Bins | None = declared(
        "For a table, how many equally full ranges to cut each numeric column into; or such a "
        "number, or edges, for each column. A command takes 4, age=4 or age=18,65.",
        DATA,
        metavar="SPEC...",
        parse=_typed_bins,
    )
    missing: str | int | Iterable[str | int | bytes] | None = declared(
        "Spellings that are not items, such as NA.", DATA, metavar="WORD..."
    )
    fold_case: bool = declared(
        "Put names in lower case, which merges those that differ only by case.", DATA, False
    )
    max_basket_size: int | None = declared(
        "Drop transactions with more items than this.", DATA, check=whole_number
    )
    weight: Column | Iterable[int] | None = _column(
        "How many times each transaction counts: a column or, in Python, a number for each."
    )
    quantity: Column | None = _column("The column of units bought. A negative one is a return.")
    price: Column | None = _column("The column of unit prices, for utility mining.")
    amount: Column | None = _column(
        "The column of each line's total, in place of a price. A negative one is a return."
    )
    customer: Column | None = _column(
        "The column that says who bought. A return cancels that customer's earlier sale."
    )
    time: Column | None = _column(
        "The column that says when. With a customer and no transaction, one customer's lines at "
        "one time are a transaction."
    )
    keep: Column | Sequence[Column] | None = _columns(
        "More columns to keep for each transaction, such as its store."
    )
    time_format: str | None = declared(
        "Such as %d/%m/%Y, where day and month cannot be told apart.", DATA, metavar="FORMAT"
    )
    returns: str | None = declared(
        "cancel (the default), by which a return also cancels its sale; or drop, which leaves it.",
        DATA,
        check=one_of("cancel", "drop"),
        metavar="HOW",
    )
    separator: str | None = declared(
        "What separates the cells of a text file. Usually inferred.", DATA, check=_between
    )
    decimal: str | None = declared(
        "The decimal mark, for numbers such as 1,234 that could be read either way.",
        DATA,
        check=_taking("'.' or ','", lambda mark: mark in (".", ",")),
    )
    header: bool | None = declared(
        "Whether the file has a row of column names.",
        DATA,
        check=_taking("True or False", lambda is_: is_ in (True, False) and type(is_) is not int),
        flags=("--header/--no-header",),
    )
    sheet: Column | None = declared(
        "The sheet of a workbook, by name or position.", DATA, metavar="NAME"
    )


@dataclass(frozen=True, kw_only=True)
class SpillOptions(Options):
    temp_dir: str | PathLike[str] | None = declared(
        "The folder for a scan's temporary files. By default, the system's.", DATA, metavar="FOLDER"
    )


@dataclass(frozen=True, kw_only=True)
class ScanOptions(SpillOptions, ReadOptions):
    max_memory: float | str | None = declared(
        "The most that transactions may take at a time, here and while they are mined: bytes, or "
        "text such as 2GB. By default, half of what is available.",
        None,
    )
    progress: bool = declared("Show a bar on a terminal or in a notebook.", None, True)


@dataclass(frozen=True, kw_only=True)
class DocumentOptions(_SourceOptions):
    column: Column | None = _column("The column whose cells are the documents.", DOCUMENTS)
    language: str | None = declared(
        "en, which leaves Chinese uncut, or zh. By default both are recognised.",
        DOCUMENTS,
        metavar="NAME",
    )
    stop_words: Iterable[str] | str | PathLike[str] | None = declared(
        "The words to leave out, or a file of them, in place of the built-in lists.",
        DOCUMENTS,
        metavar="FILE",
    )
    min_term_length: int = declared(
        "The fewest characters in a term, 2 by default.", DOCUMENTS, 2, check=whole_number
    )
