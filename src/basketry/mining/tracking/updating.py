"""From one state to the next: by FUP2 where that decides, and else by mining the history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from basketry.common.errors import InputError, TooManyResults, counted, option, spell
from basketry.common.limits import MOST_WEIGHT
from basketry.common.memory import Budget
from basketry.data import Dataset
from basketry.mining.framework.resources import Resources
from basketry.mining.tracking import fup2
from basketry.mining.tracking.digests import MODULUS
from basketry.mining.tracking.history import after_update
from basketry.mining.tracking.intake import Batch, Intake, reading_of
from basketry.mining.tracking.items import Items
from basketry.mining.tracking.kept import Kept
from basketry.mining.tracking.labels import Votes, with_votes_of
from basketry.mining.tracking.seeding import seeded
from basketry.mining.tracking.state import State
from basketry.options.tracking import IntakeOptions

_MOST_MARKS = 20_000
_WORKING_ROOM = 10
"""An update may take this many times the memory of its sets."""


class Update:
    """Making one reads the added and the removed transactions."""

    def __init__(self, state: State, added: Any, removed: Any, options: IntakeOptions) -> None:
        self._state, self._resources = state, Resources.of(options)
        if options.max_memory is None:
            budget = Budget(self._resources.budget.limit // _WORKING_ROOM)
            self._resources = replace(self._resources, budget=budget)
        self._intake = Intake(state, reading_of(options, state.reading), options)
        self._items, (self._added, self._removed) = self._intake.batches(
            state.items, added, removed
        )
        self._total = state.kept.total + self._added.data.total - self._removed.data.total
        self._digest = (state.digest + self._added.digest - self._removed.digest) % MODULUS
        self.notes = self._added.source.notes

    def outcome(self, history: Any = None, again: bool = False) -> State:
        state, reads = self._state, 0
        marks = _marks_after(state.marks, self._added, self._removed, again)
        if self._total > MOST_WEIGHT:
            raise InputError(f"The weights add up to too much. Scale {option('weight')} down.")
        try:
            try:
                kept = self._without_history()
            except fup2.Undecided:
                kept, reads = self._mined(self._data_from(history)), 1
        except fup2.Impossible:
            raise InputError(
                f"Some of the transactions in {option('removed')} are not among those tracked: "
                "they were never added, are gone already, or were read in another way."
            ) from None
        items, kept = _without_absent(self._items, kept)
        return replace(
            state,
            reading=self._intake.reading,
            items=items,
            votes=self._votes_for(items),
            kept=kept,
            digest=self._digest,
            marks=marks if kept.total else {},
            updates=state.updates + 1,
            history_reads=state.history_reads + reads,
        )

    def _without_history(self) -> Kept:
        state, added, removed = self._state, self._added.data, self._removed.data
        if (self._total, self._digest) == (added.total, self._added.digest):  # All else is gone.
            return self._mined(added)
        if not state.kept.total:
            return self._mined(after_update([added], removed, self._items.keys))
        if not self._total:
            if self._digest:
                raise fup2.Impossible
            return self._mined(after_update([removed], removed, self._items.keys))
        try:
            return fup2.updated(
                state.kept, added, removed, state.min_count_of, state.longest, self._resources
            )
        except TooManyResults as error:
            raise TooManyResults(
                f"{error} Nothing has changed. Allow more, or track anew with a higher threshold "
                f"or a lower {option('max_length')}."
            ) from None

    def _data_from(self, history: Any) -> Dataset:
        """The transactions after the update."""
        before = counted(self._state.kept.total, "transaction")
        if history is None:
            raise InputError(
                "After this update a set may be frequent whose count was not kept. Nothing has "
                f"changed. Repeat it with {option('history')}, the {before} tracked so far."
            )
        source = history() if callable(history) else history
        items, (given,) = self._intake.batches(self._items, source, marked=False)
        found = given.data.total, given.digest
        if len(items.keys) == len(self._items.keys):
            if found == (self._total, self._digest):  # A folder may hold the new day already.
                return given.data
            if found == (self._state.kept.total, self._state.digest):
                parts = [given.data, self._added.data]
                return after_update(parts, self._removed.data, items.keys)
        fault = "other items in them" if found[0] == self._state.kept.total else f"{found[0]:,}"
        raise InputError(
            f"{option('history')} is not the tracked data: that is {before}, and this has {fault}. "
            "Give all that was added and not removed, read in the same way. A transaction must "
            "not span two updates, nor be changed by a later return."
        )

    def _votes_for(self, items: Items) -> Votes | None:
        votes, added = self._state.votes, self._added.source
        if not items.keys or (votes is None and not self._state.keys_in(added)):
            return None
        votes = with_votes_of(self._removed.source, with_votes_of(added, votes or {}, 1), -1)
        return {key: votes[key] for key in map(str, items.keys) if key in votes}

    def _mined(self, data: Dataset) -> Kept:
        state = self._state
        return seeded(data, state.min_count_of(data.total), state.longest, self._resources)


def _marks_after(
    marks: Mapping[str, int], added: Batch, removed: Batch, again: bool
) -> dict[str, int]:
    """Refuses what was added or removed before, unless that is meant."""
    after = dict(marks)
    for batch, step in ((added, 1), (removed, -1)):
        for mark, name in batch.marks.items():
            held = after.pop(mark, None)  # So that the latest come last.
            if not again and held is not None and (held > 0) == (step > 0):
                raise InputError(
                    f"Nothing has changed, as {name} was {'added' if held else 'removed'} already. "
                    f"If that is meant, use {spell(again=True)}."
                )
            after[mark] = max((held or 0) + step, 0)
    return dict(list(after.items())[-_MOST_MARKS:])


def _without_absent(items: Items, kept: Kept) -> tuple[Items, Kept]:
    """A table's items stay, since they tell where its numbers are cut."""
    if items.columns or (is_present := kept.item_counts > 0).all():
        return items, kept
    return items.among(is_present), kept.among(is_present)
