"""Rules from itemsets: the textbook's second step.

Each set starts as an antecedent, and its items move to the consequent one at a time, in ascending
order so that every rule arises once. A move can only lower the confidence, so a rule that fails
is not grown further. Batches are grown depth first, which bounds the memory.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np

from basketry.common.errors import InputError, TooManyResults, spell
from basketry.common.limits import NEVER
from basketry.common.memory import Budget
from basketry.data.index.set_index import SetIndex
from basketry.data.rows import (
    lengths_of,
    offsets_of,
    rows_of_matrix,
    slice_rows,
    take_rows,
)
from basketry.judging.recount import Recounter
from basketry.kernels.arrays import Counts, Flags, ItemCodes, RowIds, Rows
from basketry.kernels.rules.consequents import Sides, move_items
from basketry.measures import MEASURES
from basketry.options.mining import RuleFilters
from basketry.patterns.tables import ItemsetTable, RuleTable

Table = TypeVar("Table", bound=RuleTable)

_ITEMS_PER_BATCH = 1 << 19
_LEAST_BYTES_PER_RULE = 48


@dataclass(frozen=True, eq=False)
class RuleLimits:
    """Which rules are wanted."""

    antecedent: Flags
    """The items that this side allows, by code."""
    consequent: Flags
    floors: Mapping[str, float] = field(default_factory=dict)
    """The least value of some measures or counts."""
    min_length: int = 2
    max_consequent: int = 1
    categories: ItemCodes | None = None
    """Each item's category or -1, if the two sides may not share one."""

    @classmethod
    def of(cls, filters: RuleFilters, flags_of: Callable[[object], Flags]) -> Self:
        """`flags_of` takes the items that an option names, or None for all."""
        floors = {name: least for name in MEASURES if (least := getattr(filters, f"min_{name}", 0))}
        floors.pop("support", None)  # The itemsets meet that one.
        sides = flags_of(filters.antecedent), flags_of(filters.consequent)
        return cls(*sides, floors, filters.min_length or 2, filters.max_consequent or NEVER)

    @property
    def min_confidence(self) -> float:
        return self.floors.get("confidence", 0.0)

    def among(self, codes: ItemCodes) -> Self:
        """The same for the items that have these codes, numbered in that order."""
        categories = None if self.categories is None else self.categories[codes]
        sides = {"antecedent": self.antecedent[codes], "consequent": self.consequent[codes]}
        return replace(self, categories=categories, **sides)  # type: ignore[arg-type]

    def with_floors(self, **floors: float) -> Self:
        """A floor of 0 is none."""
        return replace(self, floors={k: v for k, v in {**self.floors, **floors}.items() if v})


def above_floors(rules: Table, floors: Mapping[str, float], met: Iterable[str]) -> Table:
    for name in floors.keys() - met:
        rules = rules.where(rules[name] >= floors[name])
    return rules


def derive_rules(
    itemsets: ItemsetTable,
    limits: RuleLimits,
    threads: int | None = None,
    index: SetIndex | None = None,
) -> Iterator[RuleTable]:
    """The rules whose two sides make up one of the itemsets, in one or more bounded batches.

    `index` is that of the itemsets, if the caller has it.
    """
    growth = _CountedGrowth(itemsets, limits, index or SetIndex(itemsets.sets), threads)
    counted = map(growth.with_consequent_counts, growth.batches())
    return (above_floors(rules, limits.floors, met=["confidence"]) for rules in counted)


def splits_of(itemsets: ItemsetTable, limits: RuleLimits) -> Iterator[RuleTable]:
    """The same where the sides' counts are not at hand, so no floor applies. Only `count` holds."""
    return _Growth(itemsets, limits).batches()


def collect(batches: Iterable[RuleTable], budget: Budget, parts_pass: bool) -> RuleTable:
    """All batches as one, unless they would pass the budget.

    If `parts_pass`, each part of a rule's consequent is known to make a rule too. One long
    consequent then proves that there are too many, well before they have been listed.
    """
    held = []
    try:
        for batch in batches:
            budget.spend(2 * batch.nbytes)  # Joining the batches copies them.
            if parts_pass and len(batch):
                budget.check((2 ** int(batch.consequents.offsets[1]) - 1) * _LEAST_BYTES_PER_RULE)
            held.append(batch)
    except TooManyResults as error:
        raise TooManyResults(
            f"{error} Ask for a higher confidence or for {spell(max_consequent=1)}, "
            "or start from fewer itemsets."
        ) from None
    return RuleTable.concat(held)


@dataclass(frozen=True)
class _Growth:
    """Within a batch all consequents have one length."""

    itemsets: ItemsetTable
    limits: RuleLimits

    def batches(self) -> Iterator[RuleTable]:
        yield self._seed(0, 0)
        stack = [self._seeds()]
        while stack:
            if (rules := next(stack[-1], None)) is None:
                stack.pop()
            elif len(rules):
                if len(rules.consequents.items):
                    yield self._allowed(rules)
                if rules.consequents.offsets[1] < self.limits.max_consequent:
                    stack.append(self._children(rules))

    def _allowed(self, rules: RuleTable) -> RuleTable:
        """The rules whose antecedent has no item that must still move."""
        if (is_barred := self._must_move(rules)) is None:
            return rules
        barred = offsets_of(is_barred.view(np.int8))[rules.antecedents.offsets]
        return rules.where(np.diff(barred) == 0)

    def _must_move(self, rules: RuleTable) -> Flags | None:
        """Which antecedent items that side bars, or share a category with the consequent."""
        limits, items = self.limits, rules.antecedents.items
        if limits.categories is None:
            return None if limits.antecedent.all() else ~limits.antecedent[items]
        own = limits.categories[items]
        facing = limits.categories[rules.consequents.items].reshape(len(rules), -1)
        is_shared = (facing.repeat(lengths_of(rules.antecedents), axis=0) == own[:, None]).any(1)
        return np.asarray(~limits.antecedent[items] | (is_shared & (own >= 0)))

    def _seed(self, start: int, stop: int) -> RuleTable:
        """These itemsets as antecedents, with nothing yet as the consequent."""
        counts = self.itemsets.counts[start:stop]
        nothing = _room_for(np.zeros(len(counts), np.int64))
        sets = slice_rows(self.itemsets.sets, start, stop)
        return RuleTable(self.itemsets.origin, sets, nothing, counts, counts, counts)

    def _seeds(self) -> Iterator[RuleTable]:
        shortest = self.limits.min_length
        for start, stop in _runs(self.itemsets.sets.offsets):
            seeds = self._seed(start, stop)
            # Single items are left in, as they give no rule unless its antecedent may be empty.
            yield seeds.where(lengths_of(seeds.antecedents) >= shortest) if shortest > 2 else seeds

    def _children(self, rules: RuleTable) -> Iterator[RuleTable]:
        """The rules that have one more item in the consequent."""
        parents = np.arange(len(rules)).repeat(lengths_of(rules.antecedents))
        moves = np.flatnonzero(self._movable(rules, parents))
        return (grown for grown, _ in self._moved(rules, parents[moves], moves))

    def _moved(
        self, rules: RuleTable, parents: RowIds, moves: RowIds
    ) -> Iterator[tuple[RuleTable, RowIds]]:
        lengths, width = lengths_of(rules.antecedents), int(rules.consequents.offsets[1])
        for start, stop in _runs(offsets_of(lengths[parents] + width)):
            of, counts = parents[start:stop], rules.counts[parents[start:stop]]
            longer = rows_of_matrix(np.empty((len(of), width + 1), np.int32))
            sides = Sides(_room_for(lengths[of] - 1), longer)
            move_items(Sides(rules.antecedents, rules.consequents), of, moves[start:stop], sides)
            yield RuleTable(rules.origin, *sides, counts, counts, counts), moves[start:stop]

    def _movable(self, rules: RuleTable, parents: RowIds) -> Flags:
        """Which antecedent items may move next, and still lead to a rule that is allowed."""
        (offsets, items), width = rules.antecedents, int(rules.consequents.offsets[1])
        limits = self.limits
        movable = (lengths_of(rules.antecedents) > min(limits.min_length - 1, 1))[parents]
        movable &= limits.consequent.take(items)
        if width:
            movable &= items > rules.consequents.items[width - 1 :: width][parents]
        if (is_barred := self._must_move(rules)) is not None:
            # Items that must leave may not be passed over, and need room in the consequent.
            barred = offsets_of(is_barred.view(np.int8))
            movable &= barred[:-1] == barred[offsets[parents]]
            movable &= barred[offsets[parents + 1]] - barred[1:] < limits.max_consequent - width
        return np.asarray(movable)


@dataclass(frozen=True)
class _CountedGrowth(_Growth):
    """Grows only the confident rules. The consequents' counts are filled in last."""

    index: SetIndex
    threads: int | None

    def _children(self, rules: RuleTable) -> Iterator[RuleTable]:
        least = self.limits.min_confidence
        parents = np.arange(len(rules)).repeat(lengths_of(rules.antecedents))
        subsets = self.index.find_subsets(rules.antecedents, self.threads)
        # A subset that is not among the itemsets gets the benefit of the doubt until it is counted.
        confident = rules.counts[parents] / self.itemsets.counts[subsets] >= least
        chosen = np.flatnonzero((confident | (subsets < 0)) & self._movable(rules, parents))
        for grown, moves in self._moved(rules, parents[chosen], chosen):
            left = self._counts_of(grown.antecedents, subsets[moves])
            yield replace(grown, antecedent_counts=left).where(grown.counts / left >= least)

    def with_consequent_counts(self, rules: RuleTable) -> RuleTable:
        positions = self.index.find(rules.consequents, self.threads)
        return replace(rules, consequent_counts=self._counts_of(rules.consequents, positions))

    def _counts_of(self, sets: Rows, positions: RowIds) -> Counts:
        """The counts of sets, from their positions among the itemsets or else from the data."""
        counts = self.itemsets.counts[positions]
        if len(absent := np.flatnonzero(positions < 0)):
            counts[absent] = self.itemsets.origin.transactions
            if len(lacking := absent[lengths_of(sets)[absent] > 0]):
                counts[lacking] = self._recounter.count(take_rows(sets, lacking), self.threads)
        return counts

    @cached_property
    def _recounter(self) -> Recounter:
        origin = self.itemsets.origin
        if origin.source is None:
            raise InputError(
                "These itemsets lack subsets whose counts the rules need, and their transactions "
                "are not at hand. Pass those as data=, or call mine_rules on them."
            )
        return Recounter.by_name(origin.source, origin.names)


def _runs(offsets: Counts) -> Iterator[tuple[int, int]]:
    """Cut rows into runs of about the same number of items."""
    cuts = offsets.searchsorted(np.arange(0, offsets[-1], _ITEMS_PER_BATCH)).tolist()
    return pairwise(sorted({*cuts, len(offsets) - 1}))


def _room_for(lengths: Counts) -> Rows:
    offsets = offsets_of(lengths)
    return Rows(offsets, np.empty(offsets[-1], np.int32))
