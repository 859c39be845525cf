"""Which layout a table has, and what each of its columns is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from basketry.reading.tables import Batch


@dataclass(frozen=True)
class Plan:
    """Columns are given by position."""

    layout: str
    chosen: tuple[int, ...] = ()
    """The columns that hold items. With none, all do that have no other use."""
    keys: tuple[int, ...] = ()
    index: tuple[int, ...] = ()
    """The columns that give ids when there are no keys. Rows that share one stay apart."""
    roles: Mapping[str, int] = field(default_factory=dict)
    """The column of each option that names one, such as `quantity` or `time`."""
    evident: Mapping[str, int | None] = field(default_factory=dict)
    """A `quantity` and an `amount` that no option names. They only tell returns. One file of
    several may lack them."""
    ignored: tuple[int, ...] = ()
    decimal: str | None = None
    margin: str | None = None
    """What a cross-table calls its totals."""

    def items(self, batch: Batch) -> list[int]:
        taken = {*self.keys, *self.index, *self.ignored, *self.roles.values()}
        return [at for at in self.chosen or range(len(batch.names)) if at not in taken]

    def used(self, batch: Batch) -> set[int]:
        evident = (at for at in self.evident.values() if at is not None)
        return {*self.items(batch), *self.keys, *self.index, *self.roles.values(), *evident}

    @property
    def unnamed_measure(self) -> str | None:
        """The evident column that says how much a return takes back, if no named one does."""
        if "quantity" in self.evident:
            return "quantity"
        is_named = self.roles.keys() & {"quantity", "price", "amount"}
        return "amount" if self.evident and not is_named else None

    @property
    def lists_across(self) -> bool:
        """Whether a row lists its items in as many cells as it needs, even past the header."""
        return self.layout == "basket" and not self.chosen
