"""One call of a reader: its options, checked, and what it gathers on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from basketry.common.checks import several
from basketry.common.errors import InputError, option, spell
from basketry.data import Transactions
from basketry.data.vocabulary import Item, as_item
from basketry.options.reading import Column, ReadOptions
from basketry.reading.encoding.item_labels import LabelCounts
from basketry.reading.encoding.items import Caseless
from basketry.reading.notes import Notes
from basketry.reading.text.files import Gauge

NUMBERS = ("weight", "quantity", "price", "amount")
COLUMN_OPTIONS = tuple(
    name for name, one in ReadOptions.declarations().items() if "COLUMN" in (one.metavar or "")
)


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
    labels: LabelCounts = field(default_factory=LabelCounts)


@dataclass(frozen=True, kw_only=True)
class Job(ReadOptions):
    source: str
    """What messages call the source."""
    from_file: bool
    transaction: tuple[Column, ...] = ()
    columns: tuple[Column, ...] = ()
    skip_columns: tuple[Column, ...] = ()
    keep: tuple[Column, ...] = ()
    missing: frozenset[Item] | None = None
    weight: Column | None = None
    proposed: frozenset[str] = frozenset()
    """The options that are on trial. The user gave the others."""
    for_sequences: bool = False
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

    def afresh(self, **options: Any) -> "Job":
        """The job for another attempt, with these options too."""
        anew: Any = {"ledger": Ledger(), "notes": Notes(), "gauge": Gauge(), "marks": {}}
        return replace(self, **anew, **options)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_together()
        if self.missing is not None:
            kind = Caseless if self.fold_case else frozenset
            object.__setattr__(self, "missing", kind(_spellings_of(self.missing)))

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
    def keeps_order(self) -> bool:
        """Whether each row is a sequence, in which the order and repeats of items matter."""
        return self.for_sequences and self.time is None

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


def _spellings_of(missing: object) -> list[Item]:
    """The items to leave out. A number also stands for its text, which is what a file holds."""
    items = [item for item in map(as_item, several(missing)) if item is not None]
    return [*items, *map(str, items)]
