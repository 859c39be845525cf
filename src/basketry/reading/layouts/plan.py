"""Which layout a table has, and what each of its columns is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from basketry.options.reading import Column
from basketry.reading.tables import Batch, folded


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
    kept: Mapping[str, int] = field(default_factory=dict)
    """The columns of `keep`, by the names that their attributes take."""
    evident: Mapping[str, int | None] = field(default_factory=dict)
    """A `quantity` and an `amount` that no option names. They only tell returns. One file of
    several may lack them."""
    ignored: tuple[int, ...] = ()
    decimal: str | None = None
    margin: str | None = None
    """What a cross-table calls its totals."""
    names: Sequence[Column] = ()
    """The columns of the table for which the plan was made."""
    crosses: frozenset[str] = frozenset()
    """The marks that mean no in this one-hot table, though they often mean yes."""

    def moved_to(self, names: Sequence[Column], is_headed: bool) -> "Plan | None":
        """The plan for another file, if that has the same columns in some order.

        Without a header, a file is only as wide as its longest row.
        """
        if list(names) == list(self.names):
            return self
        places = {folded(name): at for at, name in enumerate(names)}
        new = {at: places.get(folded(name)) for at, name in enumerate(self.names)}
        needed = (*self.chosen, *self.keys, *self.index, *self.roles.values(), *self.kept.values())
        is_alike = len(set(new.values()) - {None}) == len(self.names) == len(names)
        if not is_alike and (is_headed or any(new[at] is None for at in needed)):
            return None

        def moved(positions: Sequence[int]) -> tuple[int, ...]:
            return tuple(place for at in positions if (place := new[at]) is not None)

        return replace(
            self,
            chosen=moved(self.chosen),
            keys=moved(self.keys),
            index=moved(self.index),
            roles=dict(zip(self.roles, moved([*self.roles.values()]), strict=True)),
            kept=dict(zip(self.kept, moved([*self.kept.values()]), strict=True)),
            evident={role: None if at is None else new[at] for role, at in self.evident.items()},
            ignored=moved(self.ignored),
            names=names,
        )

    def with_evident(self, columns: Mapping[str, Column]) -> "Plan":
        """With these roles too, as all files must measure their returns alike."""
        places = {folded(name): at for at, name in enumerate(self.names)}
        evident = dict(self.evident)
        for role, name in columns.items():
            evident[role] = places.get(folded(name), evident.get(role))
        return replace(self, evident=evident)

    @property
    def evident_names(self) -> dict[str, Column]:
        return {role: self.names[at] for role, at in self.evident.items() if at is not None}

    def items(self, batch: Batch) -> list[int]:
        taken = {*self.keys, *self.index, *self.ignored, *self.roles.values()}
        taken |= set(self.kept.values()) - set(self.chosen)
        return [at for at in self.chosen or range(len(batch.names)) if at not in taken]

    def used(self, batch: Batch) -> set[int]:
        evident = (at for at in self.evident.values() if at is not None)
        labels = self.keys or self.index or [0] * (self.layout == "table")  # They show totals.
        named = (*self.roles.values(), *self.kept.values())
        return {*self.items(batch), *labels, *self.index, *named, *evident}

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
