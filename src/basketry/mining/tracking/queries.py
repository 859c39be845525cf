"""The miners' queries, answered from kept counts in place of transactions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from basketry.common.errors import InputError, option, spell
from basketry.common.limits import NEVER
from basketry.common.notes import Note
from basketry.data.arrow import from_numpy
from basketry.data.catalogue import Catalogue
from basketry.data.index.set_index import SetIndex
from basketry.data.rows import join_rows, lengths_of, rows_of_matrix
from basketry.data.selection import sorted_rows
from basketry.data.transactions import SetStatistics
from basketry.kernels.arrays import Counts, Rows
from basketry.mining.eclat.plan import Plan
from basketry.mining.framework.query import Answer, Run, collect
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.scope import Scope
from basketry.mining.framework.thresholds import least_count, searched
from basketry.mining.itemsets.query import AprioriItemsetQuery
from basketry.mining.rules.miner import rule_run
from basketry.mining.rules.query import AprioriRuleQuery
from basketry.mining.tracking.kept import in_rank_order, ranking_of, recoded
from basketry.mining.tracking.state import State
from basketry.options.mining import SearchOptions
from basketry.options.tracking import TrackedItemsetOptions, TrackedRuleOptions
from basketry.results import Itemsets, Rules

Asked = TypeVar("Asked", bound=SearchOptions)

_NONE_TRACKED = Note(
    "None of the tracked sets gives a result within the limits.",
    "Ask for less, or track with a lower $min_support.",
)


class Frequent(SetStatistics):
    """The sets that meet a tracker's threshold, and the counts of all items."""

    def __init__(self, state: State) -> None:
        is_present = state.kept.item_counts > 0
        kept, names = state.kept.among(is_present), state.names.filter(from_numpy(is_present))
        super().__init__(names, kept.item_counts, kept.total)
        self.catalogue = Catalogue(state.items.columns)
        self.min_count = state.min_count_of(kept.total)
        self._levels = [level.where(level.counts >= self.min_count) for level in kept.levels]

    def __len__(self) -> int:
        return sum(len(level.counts) for level in self._levels)

    def levels(self, scope: Scope, min_count: int, max_length: int) -> Iterator[Itemsets]:
        """What Apriori would find in the transactions, in the same order."""
        code_of, ranking, origin = scope.own_codes(), ranking_of(scope.counts), scope.origin
        for level in self._levels[:max_length]:
            level = level._replace(sets=code_of[level.sets])
            level = level.where((level.counts >= min_count) & (level.sets >= 0).all(axis=1))
            sets, counts, _ = in_rank_order(level, ranking)
            yield Itemsets(origin, rows_of_matrix(recoded(sets, ranking)), counts)
        yield Itemsets(origin, rows_of_matrix(sets[:0]), counts[:0])

    def count(self, sets: Rows, threads: int | None) -> Counts:
        """Each set must be frequent, as the parts of a rule are."""
        index, counts = self._index
        found = index.find(sorted_rows(sets, np.arange(len(self.names), dtype=np.int32)), threads)
        return np.where(lengths_of(sets) > 0, counts[found], self.total)

    @cached_property
    def _index(self) -> tuple[SetIndex, Counts]:
        sets = join_rows([rows_of_matrix(level.sets) for level in self._levels])
        return SetIndex(sets), np.concatenate([level.counts for level in self._levels])


@dataclass(frozen=True, eq=False, kw_only=True)
class _ItemsetQuery(AprioriItemsetQuery):
    data: Frequent

    def why_empty(self, resources: Resources) -> str:
        return _NONE_TRACKED

    def _frequent(self, plan: Plan, longest: int, resources: Resources) -> Iterator[Itemsets]:
        return self.data.levels(plan.scope, plan.min_count, longest)


@dataclass(frozen=True, eq=False, kw_only=True)
class _RuleQuery(AprioriRuleQuery):
    data: Frequent

    def why_empty(self, resources: Resources) -> str:
        return _NONE_TRACKED

    def _frequent_sets(self, scope: Scope, floor: int, resources: Resources) -> Itemsets:
        return collect(self.data.levels(scope, floor, self.max_length), resources)


def itemsets_of(state: State, options: TrackedItemsetOptions) -> Itemsets:
    data, asked = Frequent(state), _within(state, options)
    if asked.kind in ("closed", "maximal") and (asked.max_length or NEVER) == state.max_length:
        raise InputError(
            f"Whether a set is {asked.kind} shows in longer ones, which are not tracked. "
            f"Ask for a {option('max_length')} below {state.max_length}."
        )
    query = _ItemsetQuery(kind=asked.kind, **searched(data, asked, shortest=1))
    return _answer(Run.of(query, asked))


def rules_of(state: State, options: TrackedRuleOptions) -> Rules:
    return _answer(rule_run(Frequent(state), _within(state, options), _RuleQuery))


def _answer(run: Run[Answer]) -> Answer:
    """With the counts of all items, by which `recommend` fills its lists."""
    return run.whole().described(best_sellers=run.query.data.item_counts())


def _within(state: State, options: Asked) -> Asked:
    """The tracker's limits fill in for those not given, which may only be stricter."""
    if options.min_support is None and options.min_count is None:
        options = replace(options, min_support=state.min_support, min_count=state.min_count)
    total = state.kept.total
    asked = options.min_count or least_count(options.min_support or 0, total)
    if asked < (least := state.min_count_of(total)):
        raise InputError(
            f"Only sets with a count of {least:,} or more are tracked, and this asks for "
            f"{asked:,}. Track anew with the lower threshold, or mine the transactions."
        )
    if (options.max_length or 0) > state.longest:
        raise InputError(
            f"The sets are tracked with {spell(max_length=state.max_length)}. "
            "For longer ones, track anew."
        )
    return replace(options, max_length=options.max_length or state.max_length)
