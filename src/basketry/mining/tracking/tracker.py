"""The public `track` and `Tracker`."""

from dataclasses import replace
from typing import Any, Self

import pyarrow as pa

from basketry.common.errors import InputError, counted, option, printable, spell
from basketry.common.files import FilePath
from basketry.common.notes import worded
from basketry.mining.tracking.queries import Frequent, itemsets_of, rules_of
from basketry.mining.tracking.state import State
from basketry.mining.tracking.updating import Update
from basketry.options.declaration import takes
from basketry.options.tracking import (
    TrackedItemsetOptions,
    TrackedRuleOptions,
    TrackOptions,
    UpdateOptions,
)
from basketry.results import Itemsets, Rules


class Tracker:
    """Frequent itemsets and their rules, kept current. Make one with `track`.

    Attributes:
        notes: What the reader had to say of the transactions that were added last.
    """

    def __init__(self, state: State, notes: tuple[str, ...] = ()) -> None:
        self._state, self.notes = state, notes

    @property
    def total(self) -> int:
        """The number of tracked transactions, each counted as often as its weight says."""
        return self._state.kept.total

    @property
    def names(self) -> pa.Array:
        """The tracked items, as an Arrow array."""
        return self._state.names

    @property
    def updates(self) -> int:
        """How many updates there have been."""
        return self._state.updates

    @property
    def history_reads(self) -> int:
        """How many of them needed the history."""
        return self._state.history_reads

    def update(
        self, added: Any = None, removed: Any = None, history: Any = None, **options: Any
    ) -> None:
        """Add and remove transactions. If this fails or is interrupted, nothing has changed.

        Files and frames are read with the options that `track` was given.

        Args:
            added: Anything that `read` takes, or what `read` or `scan` gave.
            removed: The same, for transactions that were added before.
            history: The same for all tracked transactions, before this update or after it, or a
                function that returns them. It is opened only if the kept counts cannot decide.
            **options: `again=True` takes a file or ids that were added or removed already.
                `threads`, `max_memory` and `progress` are as in mining. An option of `read`
                applies from now on.

        Raises:
            InputError: The history is needed and is missing or wrong, or the data cannot be used.
            TooManyResults: The frequent sets would not fit.
        """
        asked = UpdateOptions(**options)
        if added is None and removed is None:
            raise InputError(f"Give the transactions as {option('added')} or {option('removed')}.")
        update = Update(self._state, added, removed, asked)
        self._state, self.notes = update.outcome(history, asked.again), update.notes

    def itemsets(self, **options: Any) -> Itemsets:
        """What `mine_itemsets` would find now, with its options and the tracker's threshold."""
        return itemsets_of(self._state, TrackedItemsetOptions(**options))

    def rules(self, min_confidence: float | None = None, **options: Any) -> Rules:
        """What `mine_rules` would find now, with its options and the tracker's threshold."""
        return rules_of(self._state, TrackedRuleOptions(min_confidence=min_confidence, **options))

    def save(self, path: FilePath) -> None:
        """Write a .parquet file, whole or not at all. It holds counts, and no transactions."""
        from basketry.mining.tracking.saving import save

        save(self._state, path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a file that `save` or the command wrote."""
        from basketry.mining.tracking.saving import load

        return cls(load(path))

    def __repr__(self) -> str:
        state, frequent = self._state, Frequent(self._state)
        limits = {name: getattr(state, name) for name in ("min_support", "min_count", "max_length")}
        lines = [
            f"{spell(**{name: one for name, one in limits.items() if one})}: the least count is "
            f"{frequent.min_count:,}, and {len(state.kept) - len(frequent):,} rarer sets are kept.",
            f"{counted(self.updates, 'update')}, of which {self.history_reads:,} read the history.",
            *(printable(worded(note)) for note in self.notes),
        ]
        sizes = counted(len(frequent), "frequent itemset"), counted(self.total, "transaction")
        return "\n  ".join(["<Tracker: {} in {}>".format(*sizes), *lines])


@takes(TrackOptions)
def track(data: Any, options: TrackOptions) -> Tracker:
    """Mine frequent itemsets, and keep enough to update them without these transactions.

    The options of `read` apply to this data and to that of every update, unless it is read already.

    Args:
        data: Anything that `read` takes, or what `read` or `scan` gave. It may be empty.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The frequent sets would not fit. The message names a threshold that does.
    """
    if (options.min_support is None) == (options.min_count is None):
        raise InputError(
            f"Tracking needs either {option('min_support')} or {option('min_count')}. "
            "A survey shows what each threshold yields."
        )
    empty = State(options.min_support, options.min_count, options.max_length)
    first = Update(empty, data, None, options)
    return Tracker(replace(first.outcome(), updates=0), first.notes)
