"""Which transactions are set against which."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import InputError, counted, option, spell, unknown
from basketry.common.notes import Note, Quote
from basketry.data import Transactions
from basketry.data.attributes import ordered_values
from basketry.data.disk.chunk_store import stacked
from basketry.data.vocabulary import recode, vocabulary_of
from basketry.kernels.arrays import Flags, ItemCodes, Rows
from basketry.options.comparing import CompareOptions
from basketry.reading import read
from basketry.reading.assembly.ranges import Ranges

_PERIODS = ("year", "quarter", "month", "week")
_MOST_GROUPS = 1000


class Sides(NamedTuple):
    group: str | int
    own: Flags
    other: Flags
    before: Flags
    """What is new or gone is so since these: the other side, or for a period the earlier ones."""


class Grouping(NamedTuple):
    data: Transactions
    labels: list[Any]
    """The groups, in ascending order."""
    codes: ItemCodes
    """Each transaction's group, or -1."""
    described: list[int]
    """The groups that get rows."""
    against: int | None
    """The group that those are set against, if it is not the rest."""
    is_timeline: bool = False

    @property
    def compared(self) -> Flags:
        """The transactions that are on either side, which are the same for every group."""
        if self.against is None:
            return self.codes >= 0
        return np.isin(self.codes, [self.against, *self.described])

    def sides(self) -> Iterator[Sides]:
        for code in self.described:
            own = self.codes == code
            other = self.compared & ~own
            before = other & (self.codes < code) if self.is_timeline else other
            yield Sides(self.labels[code], own, other, before)

    @property
    def comparisons(self) -> int:
        """Two groups against each other are one comparison, seen from both sides."""
        return 1 if len(self.labels) == 2 else max(len(self.described), 1)

    def notes(self) -> Iterator[str]:
        if len(self.described) == 1:
            (sides,) = self.sides()
            own, other = (int(self.data.row_weights[on].sum()) for on in (sides.own, sides.other))
            yield Note(
                f"Each row says how $group ({counted(own, 'transaction')}) differs from "
                f"$other ({other:,}).",
                group=Quote([sides.group]),
                other="the rest" if self.against is None else Quote([self.labels[self.against]]),
            )
        elif self.described:
            yield f"Each row says how one of {len(self.labels):,} groups differs from the rest."
        if missing := int(self.data.row_weights[self.codes < 0].sum()):
            yield f"Left out {counted(missing, 'transaction')} in no group."


def grouping_of(data: Any, options: CompareOptions) -> Grouping:
    if options.other is not None:
        if options.by is not None or options.groups is not None:
            raise InputError(
                f"Two data sets are the two groups, so {option('by')} and {option('groups')} do "
                "not apply."
            )
        return _of_two(read(data), read(options.other))
    if options.by is None:
        raise InputError(
            f"Say what to compare: two data sets, or groups, as in {spell(by='quarter')}."
        )
    return _by_attribute(read(data), options.by, options.groups)


def _of_two(first: Transactions, second: Transactions) -> Grouping:
    second = Ranges(first.names, first.catalogue.columns).cut(second)
    if len(first.names) and len(second.names) and (recode(second.names, first.names) < 0).all():
        raise InputError("The two data sets share no item. Read both with the same options.")
    names, code_of = vocabulary_of([*first.names.to_pylist(), *second.names.to_pylist()])
    shared = first.row_columns.keys() & second.row_columns.keys() & {"customer"}
    parts = [
        Transactions(
            Rows(part.rows.offsets, code_of[start + part.rows.items]),
            names,
            part.weights,
            row_columns={name: part.row_columns[name] for name in shared},
        )
        for part, start in ((first, 0), (second, len(first.names)))
    ]
    notes = tuple(dict.fromkeys([*first.notes, *second.notes]))
    later = second.catalogue.levels
    levels = {name: {**later.get(name, {}), **of} for name, of in first.catalogue.levels.items()}
    both = replace(stacked(parts), notes=notes, catalogue=replace(first.catalogue, levels=levels))
    return Grouping(both, ["first", "second"], np.repeat([0, 1], [len(first), len(second)]), [1], 0)


def _by_attribute(data: Transactions, by: str, groups: Any) -> Grouping:
    values, codes = ordered_values(data.attribute(by))
    derived = None if by.casefold() in map(str.casefold, data.row_columns) else by.casefold()
    if derived == "size":
        raise InputError(
            f"Only baskets of like size are compared, so {spell(by=by)} leaves nothing to compare."
        )
    labels = [one if type(one) in (int, str) else str(one) for one in values]
    by_text = {str(label): code for code, label in enumerate(labels)}
    for group in groups or ():
        if str(group) not in by_text:
            raise unknown(f"group of {by} called", group, labels)
    chosen = [by_text[str(group)] for group in groups or ()]
    if len(set(chosen)) < len(chosen):
        raise InputError(
            f"{option('groups')} names {groups[0]!r} twice. Name two different groups."
        )
    if not chosen and len(labels) > _MOST_GROUPS:
        raise InputError(
            f"{by} has {len(labels):,} values, and at most {_MOST_GROUPS:,} can be compared. "
            f"Pick one or two with {option('groups')}."
        )
    if len(chosen) == 2:
        return Grouping(data, labels, codes, chosen[1:], chosen[0])
    described = chosen or list(range(len(labels)))
    return Grouping(data, labels, codes, described, None, is_timeline=derived in _PERIODS)
