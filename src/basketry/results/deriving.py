"""Rules from itemsets: the textbook's second step.

Each set starts as an antecedent, and its items move to the consequent one at a time, in ascending
order so that every rule arises once. A move can only lower the confidence, so a rule that fails
is not grown further. Batches are grown depth first, which bounds the memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from basketry.common.errors import InputError
from basketry.data.index.set_index import SetIndex
from basketry.data.rows import lengths_of, offsets_of, rows_of_matrix, slice_rows, take_rows
from basketry.kernels.arrays import Counts, Flags, RowIds, Rows
from basketry.kernels.rules.consequents import Sides, move_items
from basketry.results.filtering import flagged_in
from basketry.results.recounting import Recounter
from basketry.results.rules import Rules

if TYPE_CHECKING:
    from basketry.results.itemsets import Itemsets

_ITEMS_PER_BATCH = 1 << 19


def derive_rules(
    itemsets: "Itemsets",
    *,
    min_confidence: float = 0.0,
    min_lift: float | None = None,
    min_antecedent_count: int = 0,
    min_length: int = 2,
    max_consequent: int | None = 1,
    antecedent: Flags | None = None,
    consequent: Flags | None = None,
    threads: int | None = None,
    index: SetIndex | None = None,
) -> Iterator[Rules]:
    """The rules whose two sides make up one of the itemsets, in one or more bounded batches.

    `antecedent` and `consequent` flag, by code, the items that each side allows. `index` is that of
    the itemsets, if the caller has it.
    """
    anything = np.ones(len(itemsets.origin.names), bool)
    growth = _Growth(
        itemsets,
        index or SetIndex(itemsets.sets),
        min_confidence,
        shortest_antecedent=min(min_length - 1, 1),
        max_consequent=max_consequent or len(anything),
        antecedent=anything if antecedent is None else antecedent,
        consequent=anything if consequent is None else consequent,
        threads=threads,
    )
    stack = [growth.seeds(min_length)]
    yield growth.seed(0, 0)
    while stack:
        if (rules := next(stack[-1], None)) is None:
            stack.pop()
        elif len(rules):
            if len(rules.consequents.items):
                kept = rules.antecedent_counts >= min_antecedent_count
                if antecedent is not None:
                    kept &= flagged_in(rules.antecedents, ~antecedent) == 0
                found = growth.with_consequent_counts(rules.where(kept))
                yield found.where(found["lift"] >= min_lift) if min_lift else found
            if rules.consequents.offsets[1] < growth.max_consequent:
                stack.append(growth.children(rules))


@dataclass(frozen=True)
class _Growth:
    """Within a batch all consequents have one length, and their counts are filled in last."""

    itemsets: "Itemsets"
    index: SetIndex
    min_confidence: float
    shortest_antecedent: int
    max_consequent: int
    antecedent: Flags
    consequent: Flags
    threads: int | None

    def seed(self, start: int, stop: int) -> Rules:
        """These itemsets as antecedents, with nothing yet as the consequent."""
        counts = self.itemsets.counts[start:stop]
        nothing = _room_for(np.zeros(len(counts), np.int64))
        sets = slice_rows(self.itemsets.sets, start, stop)
        return Rules(self.itemsets.origin, sets, nothing, counts, counts, counts)

    def seeds(self, min_length: int) -> Iterator[Rules]:
        for start, stop in _batches(self.itemsets.sets.offsets):
            seeds = self.seed(start, stop)
            # Single items are left in, as they give no rule unless its antecedent may be empty.
            is_long = lengths_of(seeds.antecedents) >= min_length
            yield seeds.where(is_long) if min_length > 2 else seeds

    def children(self, rules: Rules) -> Iterator[Rules]:
        """The confident rules that have one more item in the consequent."""
        lengths, width = lengths_of(rules.antecedents), int(rules.consequents.offsets[1])
        parents = np.arange(len(rules)).repeat(lengths)
        subsets = self.index.find_subsets(rules.antecedents, self.threads)
        # A subset that is not among the itemsets gets the benefit of the doubt until it is counted.
        confident = rules.counts[parents] / self.itemsets.counts[subsets] >= self.min_confidence
        moves = np.flatnonzero((confident | (subsets < 0)) & self.movable(rules, parents))
        parents, subsets = parents[moves], subsets[moves]
        for start, stop in _batches(offsets_of(lengths[parents] + width)):
            of, counts = parents[start:stop], rules.counts[parents[start:stop]]
            sides = Sides(
                _room_for(lengths[of] - 1), rows_of_matrix(np.empty((len(of), width + 1), np.int32))
            )
            move_items(Sides(rules.antecedents, rules.consequents), of, moves[start:stop], sides)
            left = self.counts_of(sides.antecedents, subsets[start:stop])
            grown = Rules(rules.origin, *sides, counts, left, counts)
            yield grown.where(counts / left >= self.min_confidence)

    def movable(self, rules: Rules, parents: RowIds) -> Flags:
        """Which antecedent items may move next, and still lead to a rule that is allowed."""
        (offsets, items), width = rules.antecedents, int(rules.consequents.offsets[1])
        movable = (lengths_of(rules.antecedents) > self.shortest_antecedent)[parents]
        movable &= self.consequent.take(items)
        if width:
            movable &= items > rules.consequents.items[width - 1 :: width][parents]
        if not self.antecedent.all():
            # Items that must leave may not be passed over, and need room in the consequent.
            barred = offsets_of((~self.antecedent[items]).view(np.int8))
            movable &= barred[:-1] == barred[offsets[parents]]
            movable &= barred[offsets[parents + 1]] - barred[1:] < self.max_consequent - width
        return np.asarray(movable)

    def with_consequent_counts(self, rules: Rules) -> Rules:
        positions = self.index.find(rules.consequents, self.threads)
        return replace(rules, consequent_counts=self.counts_of(rules.consequents, positions))

    def counts_of(self, sets: Rows, positions: RowIds) -> Counts:
        """The counts of sets, from their positions among the itemsets or else from the data."""
        counts = self.itemsets.counts[positions]
        if len(absent := np.flatnonzero(positions < 0)):
            counts[absent] = self.itemsets.origin.transactions
            if len(lacking := absent[lengths_of(sets)[absent] > 0]):
                counts[lacking] = self.recounter.count(take_rows(sets, lacking), self.threads)
        return counts

    @cached_property
    def recounter(self) -> Recounter:
        origin = self.itemsets.origin
        if origin.source is None:
            raise InputError(
                "These itemsets lack subsets whose counts the rules need, and their transactions "
                "are not at hand. Pass those as data=, or call mine_rules on them."
            )
        return Recounter(origin.source, origin.names)


def _batches(offsets: Counts) -> Iterator[tuple[int, int]]:
    """Cut rows into runs of about the same number of items."""
    cuts = offsets.searchsorted(np.arange(0, offsets[-1], _ITEMS_PER_BATCH)).tolist()
    return pairwise(sorted({*cuts, len(offsets) - 1}))


def _room_for(lengths: Counts) -> Rows:
    offsets = offsets_of(lengths)
    return Rows(offsets, np.empty(offsets[-1], np.int32))
