"""The items and rules that may differ: those that either side has."""

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import TooManyResults, option
from basketry.data import Transactions
from basketry.data.index.set_index import distinct
from basketry.data.rows import join_rows, lengths_of, take_rows
from basketry.data.vocabulary import recode
from basketry.judging.adjusting import united
from basketry.kernels.arrays import RowIds, Rows
from basketry.mining.framework.resources import Resources
from basketry.mining.rules.miner import rule_run
from basketry.options.comparing import CompareOptions
from basketry.options.mining import RuleOptions
from basketry.results import Rules

STRONGEST = 2000
LONGEST = 4
_FEW_ENOUGH_TO_GROW = 5000


class Candidates(NamedTuple):
    antecedents: Rows
    consequents: Rows

    def take(self, positions: RowIds) -> "Candidates":
        return Candidates(*(take_rows(side, positions) for side in self))

    @property
    def wholes(self) -> Rows:
        """Each antecedent, followed by its consequent."""
        return united(*self)


def joined(parts: list[Candidates]) -> Candidates:
    """Each candidate once."""
    every = Candidates(*map(join_rows, zip(*parts, strict=True)))
    wholes, lengths = distinct(every.wholes)[1], lengths_of(every.antecedents)
    keys = wholes * (lengths.max(initial=0) + 1) + lengths
    return every.take(np.unique(keys, return_index=True)[1])


def has_threshold(options: CompareOptions) -> bool:
    return options.min_count is not None or options.min_support is not None


class Search:
    """Mines one side after another.

    Attributes:
        stopped_at: The least length at which rules became too many to try longer ones, if any.
    """

    def __init__(self, options: CompareOptions) -> None:
        shared = {one.name: getattr(options, one.name) for one in fields(RuleOptions)}
        own: dict[str, Any] = {"by": None, "top": None, "redundant": options.redundant or None}
        self._options = RuleOptions(**shared | own)
        self._has_threshold, self._resources = has_threshold(options), Resources.of(options)
        self.strongest = max(STRONGEST, options.top or 0)
        self.stopped_at: int | None = None

    def check(self, data: Transactions) -> None:
        """Refuse what the miner would, even if no side is ever mined."""
        least = self._options.min_length or 1
        rule_run(data, replace(self._options, min_length=least))

    def in_side(self, side: Transactions) -> Iterator[Candidates]:
        for rules in chain(self._items(side), self._rules(side)):
            code_of = recode(rules.origin.names, side.names)
            yield Candidates(*(Rows(offsets, code_of[items]) for offsets, items in rules.sides))

    def _items(self, side: Transactions) -> Iterator[Rules]:
        """Floors on confidence and lift are meant for rules, and would hide every item."""
        if (self._options.min_length or 1) == 1:
            least = {} if self._has_threshold else {"min_count": 1}
            plain = {"min_confidence": None, "min_lift": None, "redundant": True}
            yield self._mined(side, min_length=1, max_length=1, **plain, **least)

    def _rules(self, side: Transactions) -> Iterator[Rules]:
        shortest, longest = max(self._options.min_length or 2, 2), self._options.max_length
        if longest == 1:
            return
        if not self._has_threshold:
            yield self._mined(side, min_length=shortest, top=self.strongest)
        elif longest:
            yield self._mined(side, min_length=shortest)
        else:
            for length in range(shortest, max(shortest, LONGEST) + 1):
                yield (rules := self._mined(side, min_length=length, max_length=length))
                if len(rules) > _FEW_ENOUGH_TO_GROW:
                    self.stopped_at = min(length, self.stopped_at or length)
                    return

    def _mined(self, side: Transactions, **changes: Any) -> Rules:
        """The query alone, as a run would spend time on saying why a side has no rules."""
        query = rule_run(side, replace(self._options, **changes)).query
        try:
            return query.whole(self._resources.afresh())
        except TooManyResults as error:
            raise TooManyResults(
                f"There are too many rules to compare. {error} Raise the threshold, or lower "
                f"{option('max_length')}."
            ) from None
