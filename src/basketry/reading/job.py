"""One call of a reader: its options, checked, and what it gathers on the way."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, option, spell, unknown
from basketry.reading.doubts import Options
from basketry.reading.encoding.items import Caseless
from basketry.reading.notes import Notes
from basketry.reading.text.files import Gauge
from basketry.transactions import Transactions
from basketry.transactions.vocabulary import Item, as_item

Column = str | int
"""A column's name, or its position from 0."""
Bins = int | Mapping[Column, int | Sequence[float]]

LAYOUTS = ("basket", "lines", "onehot", "table")
NUMBERS = ("weight", "quantity", "price", "amount")
ATTRIBUTES = ("customer", "time")
COLUMN_OPTIONS = ("transaction", "item", "columns", "skip_columns", *NUMBERS, *ATTRIBUTES)
_RETURNS = ("cancel", "drop")


@dataclass(frozen=True)
class Marks:
    """The decimal marks in the batches of one column so far."""

    used: set[str] = field(default_factory=set)
    doubtful: list[str] = field(default_factory=list)
    """Some numbers, such as 1,200, whose value depended on the mark."""


@dataclass
class Ledger:
    """What the chunks of a source leave aside, for when all of them have been read."""

    returns: list[Transactions] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    """In a trial, how many cells of each chunk held an item, repeats included."""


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
    skip_columns: tuple[Column, ...] = ()
    bins: Bins | None = None
    missing: frozenset[Item] | None = None
    fold_case: bool = False
    max_basket_size: int | None = None
    weight: Column | None = None
    quantity: Column | None = None
    price: Column | None = None
    amount: Column | None = None
    customer: Column | None = None
    time: Column | None = None
    time_format: str | None = None
    returns: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: Column | None = None
    encoding: str | None = None
    proposed: frozenset[str] = frozenset()
    """The options that are on trial. The user gave the others."""
    keeps_units: bool = False
    """Whether sales carry a quantity that no option names. That is slow, and seldom needed."""
    evident: Mapping[str, Column] = field(default_factory=dict)
    """The columns that tell returns unasked in other files of the source, by their roles."""
    from_paths: frozenset[str] = frozenset()
    """The columns that the files' paths give, and so no header has. They are folded."""
    first_position: int = 0
    """Where this file's rows start, among those of all files."""
    ledger: Ledger = field(default_factory=Ledger)
    notes: Notes = field(default_factory=Notes)
    gauge: Gauge = field(default_factory=Gauge)
    marks: dict[Column, Marks] = field(default_factory=dict)

    @classmethod
    def of(cls, label: str, from_file: bool, options: Options) -> "Job":
        """The job for options as `read` takes them."""
        return cls(label, from_file, **_as_fields(options))

    def afresh(self, **options: Any) -> "Job":
        """The job for another attempt, with these options too."""
        anew: Any = {"ledger": Ledger(), "notes": Notes(), "gauge": Gauge(), "marks": {}}
        return replace(self, **anew, **_as_fields(options))

    def __post_init__(self) -> None:
        self._check_values()
        self._check_together()
        if self.fold_case and self.missing:
            object.__setattr__(self, "missing", Caseless(self.missing))

    def _check_values(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise unknown("layout", self.layout, LAYOUTS)
        if self.returns not in (None, *_RETURNS):
            raise unknown("way to treat returns called", self.returns, _RETURNS)
        for name in COLUMN_OPTIONS:
            for column in several(getattr(self, name)):
                if not isinstance(column, str | Integral) or isinstance(column, bool):
                    raise _not(name, "a column's name or position", column)
        if isinstance(self.item, list | tuple):
            raise InputError(
                f"{option('item')} is one column. Give several as {option('columns')}."
            )
        for name in (*NUMBERS, *ATTRIBUTES):
            if isinstance(getattr(self, name), list | tuple):
                raise _not(name, "one column", getattr(self, name))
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
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, TypeError):
            raise _not("encoding", "a name such as cp1252, utf-16 or gbk", self.encoding) from None

    def _check_together(self) -> None:
        if self.item is not None and self.layout in ("onehot", "table"):
            raise InputError(
                f"{option('item')} does not go with {spell(layout=self.layout)}, "
                f"whose items come from {option('columns')}."
            )
        if self.item is not None:
            self.forbid("columns", because=f"{option('item')} names the column of items")
        if self.amount is not None:
            self.forbid("price", because=f"{option('amount')} gives each line's total")
        if self.time is None:
            self.forbid("time_format", because=f"no column is named as {option('time')}")
        if self.bins is not None and self.layout != "table":
            raise InputError(f"{option('bins')} needs {spell(layout='table')}.")

    def is_given(self, *names: str) -> bool:
        """Whether the user chose any of these options, and so has answered a doubt about it."""
        return any(self.has(name) and name not in self.proposed for name in names)

    def has(self, name: str) -> bool:
        value = getattr(self, name)
        return value is not None and value != ()

    @property
    def is_by_visit(self) -> bool:
        """Whether one customer's rows at one time are a transaction."""
        return not self.transaction and self.has("customer") and self.has("time")

    @property
    def named_columns(self) -> list[Column]:
        """Every column that an option refers to."""
        return [column for name in COLUMN_OPTIONS for column in several(getattr(self, name))]

    @property
    def column_names(self) -> list[str]:
        """Those that are given by name. On the command line a position is text too."""
        texts = [column for column in self.named_columns if isinstance(column, str)]
        texts = [text for text in texts if text.casefold() not in self.from_paths]
        return [text for text in texts if not (text.isdecimal() and len(text) <= 2)]

    @property
    def needs_columns(self) -> bool:
        """Whether the options treat the source as a table rather than as plain baskets."""
        return bool(self.named_columns) or self.layout not in (None, "basket")

    def forbid(self, *names: str, because: str) -> None:
        """Refuse options that would have no effect on this source."""
        for name in names:
            if self.has(name):
                raise InputError(f"{option(name)} does not apply, as {because}.")


def several(value: Any) -> tuple[Any, ...]:
    """An option that takes one value or many, as a tuple."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return tuple(value)
    return () if value is None else (value,)


def _as_fields(options: Options) -> Options:
    lists = ("transaction", "columns", "skip_columns")
    fields = options | {name: several(options[name]) for name in lists if name in options}
    if "missing" in options:
        fields["missing"] = _spellings_of(options["missing"])
    return fields


def _spellings_of(missing: object) -> frozenset[Item] | None:
    """The items to leave out. A number also stands for its text, which is what a file holds."""
    if missing is None:
        return None
    items = [item for item in map(as_item, several(missing)) if item is not None]
    return frozenset([*items, *map(str, items)])


def _not(name: str, expected: str, value: object) -> InputError:
    return InputError(f"{option(name)} takes {expected}, not {value!r:.60}.")
