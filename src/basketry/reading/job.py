"""One call of a reader: its options, checked, and its notes."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, option, spell, unknown
from basketry.reading.notes import Notes
from basketry.reading.text.files import Gauge
from basketry.transactions.vocabulary import Item, as_item

Column = str | int
"""A column's name, or its position from 0."""
Bins = int | Mapping[Column, int | Sequence[float]]

LAYOUTS = ("basket", "lines", "onehot", "table")
_COLUMN_OPTIONS = ("transaction", "item", "columns", "weight", "quantity", "price")


@dataclass(frozen=True)
class Marks:
    """The decimal marks in the batches of one column so far."""

    used: set[str] = field(default_factory=set)
    doubtful: list[str] = field(default_factory=list)
    """Some numbers, such as 1,200, whose value depended on the mark."""


@dataclass(frozen=True)
class Job:
    """`read` documents the options."""

    label: str
    """What messages call the source."""
    from_file: bool
    layout: str | None = None
    transaction: tuple[Column, ...] = ()
    item: Column | None = None
    split: str | None = None
    columns: tuple[Column, ...] = ()
    bins: Bins | None = None
    missing: frozenset[Item] | None = None
    fold_case: bool = False
    max_basket_size: int | None = None
    weight: Column | None = None
    quantity: Column | None = None
    price: Column | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: Column | None = None
    encoding: str | None = None
    notes: Notes = field(default_factory=Notes)
    gauge: Gauge = field(default_factory=Gauge)
    marks: dict[Column, Marks] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise unknown("layout", self.layout, LAYOUTS)
        for name in _COLUMN_OPTIONS:
            for column in several(getattr(self, name)):
                if not isinstance(column, str | Integral) or isinstance(column, bool):
                    raise _not(name, "a column's name or position", column)
        if isinstance(self.item, list | tuple):
            raise InputError(
                f"{option('item')} is one column. Give several as {option('columns')}."
            )
        for name in ("split", "separator"):
            text = getattr(self, name)
            if text is not None and (not isinstance(text, str) or not text.strip('"\r')):
                raise _not(name, "the text between items, such as ','", text)
        if self.decimal not in (None, ".", ","):
            raise _not("decimal", "'.' or ','", self.decimal)
        if self.header not in (None, True, False) or type(self.header) is int:
            raise _not("header", "True or False", self.header)
        if self.max_basket_size is not None:
            whole_number("max_basket_size", self.max_basket_size)
        if self.item is not None and self.layout in ("onehot", "table"):
            raise InputError(
                f"{option('item')} does not go with {spell(layout=self.layout)}, "
                f"whose items come from {option('columns')}."
            )
        if self.bins is not None and self.layout != "table":
            raise InputError(f"{option('bins')} needs {spell(layout='table')}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, TypeError):
            raise _not("encoding", "a name such as cp1252, utf-16 or gbk", self.encoding) from None

    @property
    def named_columns(self) -> list[Column]:
        """Every column that an option refers to."""
        return [column for name in _COLUMN_OPTIONS for column in several(getattr(self, name))]

    @property
    def column_names(self) -> list[str]:
        """Those that are given by name. On the command line a position is text too."""
        texts = [column for column in self.named_columns if isinstance(column, str)]
        return [text for text in texts if not (text.isdecimal() and len(text) <= 2)]

    @property
    def needs_columns(self) -> bool:
        """Whether the options treat the source as a table rather than as plain baskets."""
        return bool(self.named_columns) or self.layout not in (None, "basket")

    def forbid(self, *names: str, because: str) -> None:
        """Refuse options that would have no effect on this source."""
        for name in names:
            if getattr(self, name) not in (None, ()):
                raise InputError(f"{option(name)} does not apply, as {because}.")


def several(value: Any) -> tuple[Any, ...]:
    """An option that takes one value or many, as a tuple."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return tuple(value)
    return () if value is None else (value,)


def spellings_of(missing: object) -> frozenset[Item] | None:
    """The items to leave out. A number also stands for its text, which is what a file holds."""
    if missing is None:
        return None
    items = [item for item in map(as_item, several(missing)) if item is not None]
    return frozenset([*items, *map(str, items)])


def _not(name: str, expected: str, value: object) -> InputError:
    return InputError(f"{option(name)} takes {expected}, not {value!r:.60}.")
