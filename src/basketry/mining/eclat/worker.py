"""A worker holds one thread's Eclat search: it sets it up, gives it room, and can split it."""

from itertools import pairwise
from typing import Any, Self

import numpy as np

from basketry.common.errors import InputError, option
from basketry.common.limits import NEVER
from basketry.data import Transactions
from basketry.data.selection import holding
from basketry.kernels.arrays import Counts, Flags, Records, grown, pooled
from basketry.kernels.eclat import state as s
from basketry.kernels.eclat.search import eclat
from basketry.kernels.eclat.state import ROOT
from basketry.kernels.eclat.targets import CLOSED, FREQUENT, GENERATORS, MAXIMAL, RULES, SURVEY
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.root import build_root

_MAX_DEPTH = 2**16 - 32
"""An entry has 16 bits for its depth, to which a table adds."""
_FIRST_ENTRIES = 1 << 10
"""Chunks start small, so that a cutoff rises early and a small result is listed on all threads."""
_MOST_ENTRIES = 1 << 16
_ROWS_PER_TASK = 120_000
_MOST_TASKS_PER_THREAD = 64


class Overflow(Exception):
    """There are more sets than 64 bits can count."""


class EclatWorker:
    def __init__(self, plan: Plan, search: s.Search) -> None:
        self.plan, self.search = plan, search
        self.state = search.state[0]
        self.state.pause_at = _FIRST_ENTRIES if plan.is_for_best else 8 * _FIRST_ENTRIES
        self._followed = (0, -np.inf)

    @classmethod
    def at_root(cls, plan: Plan, threads: int = 1) -> Self:
        """A worker that has visited the root, whose rows all its forks then share."""
        rows = plan.shard.rows if plan.shard else plan.scope.transactions
        data = holding(rows, plan.scope.codes[list(plan.required)], every=True)
        columns, candidates = _first_columns(plan, data)
        worker = cls(plan, _blank_search(plan, len(columns) // 3)._replace(columns=columns))
        above = worker.search.nodes[0]
        above.columns, above.next, above.stop = len(columns) // 3, candidates, candidates + 1
        above.length = above.path_end = len(plan.required)
        for position, item in enumerate(plan.required):
            worker.search.path[position] = (data.total, item, 0, s.FIXED, False)
        worker.advance(steps=1)
        if worker.search.nodes[ROOT].form != s.INPUT:
            memory, weights = build_root(worker.search, data, threads)
            worker.search = worker.search._replace(root=memory, weights=weights)
        if plan.shard:
            worker._confine_to(plan.shard.group)
        return worker

    def fork(self) -> Self:
        """An idle worker over the same root."""
        mine = self.search
        search = _blank_search(self.plan, int(mine.nodes[0].columns))
        return type(self)(self.plan, search._replace(root=mine.root, weights=mine.weights))

    def advance(self, steps: int = NEVER) -> bool:
        """Search until there are entries to drain or another thread asks. Return whether done."""
        self.state.steps = steps
        while True:
            self._follow_cutoff()
            status, wanted = eclat(self.search), int(self.state.wanted)
            if status == s.OVERFLOWED:
                raise Overflow
            if status == s.TOO_DEEP:
                raise InputError(
                    f"A search can branch on {_MAX_DEPTH - 2:,} items in a row, and no more. "
                    f"Raise the threshold, or set {option('max_length')}."
                )
            if status == s.NEEDS_MEMORY:
                self._grow("memory", wanted, self.search.nodes[self.state.depth].end)
            elif status == s.NEEDS_COLUMNS:
                self._grow("columns", wanted, len(self.search.columns))
            elif status == s.NEEDS_ENTRIES:
                self._grow("entries", max(wanted, self.state.pause_at), self.state.filled)
            else:
                self.search.signal[0] = 0  # No sooner, or a request made while growing is lost.
                return status == s.DONE

    def drain(self) -> Records:
        """The entries written so far. They start from the root, and so will the next."""
        entries, filled = self.search.entries, self.state.filled
        self.search = self.search._replace(entries=entries[filled:])
        if filled >= self.state.pause_at:
            self.state.pause_at = min(3 * self.state.pause_at // 2, _MOST_ENTRIES)
        self.state.filled = self.state.written = 0
        return entries[:filled]

    def is_full(self) -> bool:
        return bool(self.state.filled >= self.state.pause_at)

    def has_output(self) -> bool:
        return bool(self.state.filled)

    def pause(self) -> None:
        self.search.signal[0] = 1

    def tasks(self, threads: int) -> list[tuple[int, int]]:
        """Runs of the root's children, with about as many rows each."""
        root = self.search.nodes[ROOT]
        if self.state.depth != ROOT or root.next >= root.stop:
            return []
        counts = self.search.columns["count"][root.first + root.next : root.first + root.stop]
        rows = np.cumsum(counts, dtype=np.float64)
        runs = min(1 + int(rows[-1]) // _ROWS_PER_TASK, _MOST_TASKS_PER_THREAD * threads)
        if runs == 1:
            return [(int(root.next), int(root.stop))]
        cuts = root.next + np.searchsorted(rows, rows[-1] * np.arange(1, runs) / runs)
        return list(pairwise(np.union1d(cuts[cuts >= root.table], [root.next, root.stop]).tolist()))

    def take(self, donor: Self, task: tuple[int, int], depth: int = ROOT) -> None:
        """Start on a range of the children of the donor's node at `depth`."""
        theirs = donor.search
        node = theirs.nodes[depth]
        self._adopt("memory", theirs.memory[: node.end], 0)
        root = self.search.nodes[ROOT]  # Its columns never change, and may be a million.
        self._adopt(
            "columns", theirs.columns[: node.first + node.columns], root.first + root.columns
        )
        self._adopt("path", theirs.path[: node.path_end], 0)
        nodes = self.search.nodes
        nodes[: depth + 1] = theirs.nodes[: depth + 1]
        nodes["stop"][:depth] = 0
        (nodes[depth].next, nodes[depth].stop), self.state.depth = task, depth

    def share_with(self, idle: Self) -> bool:
        """Hand over the later half of the children left nearest the root, if there are any."""
        for depth in range(ROOT, self.state.depth + 1):
            node = self.search.nodes[depth]
            keep = max(node.next + (depth == self.state.depth), node.table)
            if keep < node.stop:
                middle = (keep + node.stop) // 2
                idle.take(self, (middle, node.stop), depth)
                node.stop = middle
                return True
        return False

    def _confine_to(self, group: Flags) -> None:
        """Forget what the root itself gave, and branch only on the group."""
        root = self.search.nodes[ROOT]
        items = self.search.columns["item"][root.first : root.first + root.stop]
        places = np.flatnonzero(group[items])
        root.next, root.stop = (places[0], places[-1] + 1) if len(places) else (0, 0)
        root.table = self.state.filled = self.search.by_length[:] = 0

    def _follow_cutoff(self) -> None:
        plan, query = self.plan, self.search.query[0]
        count, tie_length = plan.cutoff.count_and_length
        has_moved = self._followed != (count, plan.cutoff.leverage)
        self._followed = count, plan.cutoff.leverage
        query.bound = max(plan.min_count, count)
        query.tie_length = min(plan.max_length, tie_length)
        query.min_leverage = plan.cutoff.leverage
        query.floor = plan.floor
        if plan.consequent_floors is not None and count > 0 and has_moved:
            floors = self.search.consequents.floors
            floors[:] = np.maximum(plan.consequent_floors, _floors_to_gain(plan))

    def _grow(self, name: str, wanted: int, in_use: int) -> None:
        array: Any = grown(getattr(self.search, name), wanted, in_use)
        self.search = self.search._replace(**{name: array})

    def _adopt(self, name: str, values: Records, same: int) -> None:
        if len(getattr(self.search, name)) < len(values):
            self._grow(name, len(values), same)
        getattr(self.search, name)[same : len(values)] = values[same:]


def _floors_to_gain(plan: Plan) -> Counts:
    """No rule, however it grows, has more leverage than support * (1 - consequent's support)."""
    total, cutoff = plan.scope.data.total, plan.cutoff
    floors = max(cutoff.leverage, 0) * total * total / np.maximum(total - plan.scope.counts, 1)
    return np.maximum(np.minimum(floors, NEVER).astype(np.int64), cutoff.count)


def _first_columns(plan: Plan, data: Transactions) -> tuple[Records, int]:
    """The root is a branch like any other: candidates come before it, excluded items after.

    Two thirds of the array are room for the root's own columns.
    """
    counts = data.counts[plan.scope.codes]
    counts[plan.settled] = 0
    order = plan.scope.ranking[counts[plan.scope.ranking] >= plan.floor]
    if plan.required and not plan.shard:
        order = order[np.argsort(-counts[order], kind="stable")]
    allowed = np.ones(len(order), bool) if plan.allowed is None else plan.allowed[order]
    items = np.concatenate([order[allowed], order[~allowed]])
    columns, candidates = pooled(3 * len(items) + 3, s.COLUMN), int(allowed.sum())
    places = np.arange(len(items))
    places[candidates:] += 1
    columns["item"][places], columns["slot"][places] = items, plan.scope.codes[items]
    columns["count"][places] = counts[items]
    columns[candidates] = (s.NO_ITEM, 0, data.total)
    return columns, candidates


def _query_of(plan: Plan) -> Records:
    """All that follows from the target is decided here. `_follow_cutoff` adds the thresholds."""
    queries = np.zeros(1, s.QUERY)
    query, target, in_shard = queries[0], plan.target, plan.shard is not None
    query.target, query.min_count, query.total = target, plan.min_count, plan.scope.data.total
    query.min_length, query.max_length = plan.min_length, plan.max_length
    query.min_confidence, query.min_lift = plan.min_confidence, plan.min_lift
    query.counts_excluded = target in (CLOSED, MAXIMAL, RULES)
    query.takes_closure = target in (CLOSED, MAXIMAL)
    query.has_hierarchy = plan.ancestors.size > 0 or plan.categories is not None
    query.allows_masks = target in (FREQUENT, SURVEY, CLOSED) and not query.has_hierarchy
    query.generators_only = plan.generators_only
    # A shard's root has partial counts, and what the root implies of generators is judged later.
    query.keeps_root = in_shard or plan.generators_only
    first_exact = ROOT + 1 if in_shard else ROOT
    query.prunes_generators_at = first_exact if target == GENERATORS else NEVER
    return queries


def _blank_search(plan: Plan, columns: int) -> s.Search:
    floors = np.array(() if plan.consequent_floors is None else plan.consequent_floors, np.int64)
    categories = np.empty(0, np.int32) if plan.categories is None else plan.categories
    return s.Search(
        query=_query_of(plan),
        state=np.zeros(1, s.STATE),
        nodes=np.zeros(min(columns + 2, _MAX_DEPTH), s.NODE),
        columns=np.empty(0, s.COLUMN),
        path=np.empty(columns + len(plan.required) + 1, s.ENTRY),
        entries=np.empty(2 * _FIRST_ENTRIES, s.ENTRY),
        memory=pooled(1 << 16, np.uint64),
        root=np.empty(0, np.uint64),
        weights=np.empty(0, np.int64),
        # Tallies are scanned 64 places at a time. The narrow one ends in a place for headers.
        tally=np.zeros(columns + 2 * 64, np.uint32),
        wide_tally=np.zeros(columns + 64, np.int64),
        renumber=np.zeros(columns + 1, np.uint32),
        consequents=s.Consequents(plan.scope.counts, floors),
        hierarchy=s.Hierarchy(plan.ancestors, categories),
        thresholds=np.array(plan.thresholds, np.int64),
        by_length=np.zeros(len(plan.thresholds) * s.COUNTED_LENGTHS, np.int64),
        signal=np.zeros(1, np.int64),
    )
