"""What one search is asked to find."""

from dataclasses import dataclass, field

import numpy as np

from basketry.common.limits import NEVER
from basketry.data import Transactions
from basketry.data.levels.hierarchy import above, below
from basketry.kernels.arrays import Counts, Flags, ItemCodes
from basketry.kernels.eclat.targets import CLOSED, MAXIMAL
from basketry.mining.framework.scope import Scope


@dataclass(eq=False)
class Cutoff:
    """What a result must reach to be among the best. It rises while the search runs."""

    count_and_length: tuple[int, int] = (0, NEVER)
    """The least count, and the longest set that can enter with just that. Threads swap the pair."""
    leverage: float = -np.inf

    @property
    def count(self) -> int:
        return self.count_and_length[0]


@dataclass(frozen=True, eq=False)
class Shard:
    """A part of a search: the sets whose last item in `Scope.ranking` belongs to a group.

    Required items aside, a set has just one such item, so shards are independent. The set of only
    the required items is in none.
    """

    group: Flags
    """By the scope's codes. The items are neighbours in the ranking."""
    rows: Transactions
    """Every transaction with an item of the group, in the data's codes. Frequent sets, generators
    and the census need none of the items ranked after the group."""


@dataclass(frozen=True, eq=False)
class Plan:
    """One search. Items are given in the scope's codes; for rules, its sets are the antecedents."""

    scope: Scope
    target: int
    min_count: int
    min_length: int = 1
    max_length: int = NEVER
    required: tuple[int, ...] = ()
    """Items that every set holds."""
    allowed: Flags | None = None
    """Items that a set may hold, if not all may."""
    generators_only: bool = False
    consequent_floors: Counts | None = None
    """For rules, the least count with each item as the head; NEVER where it may not be."""
    categories: ItemCodes | None = None
    """For rules, each item's category or -1, if the two sides may not share one."""
    min_confidence: float = 0.0
    min_lift: float = 0.0
    thresholds: tuple[int, ...] = ()
    """For a census, the least counts to count sets for."""
    is_for_best: bool = False
    quota: int = NEVER
    """How many sets of one family can matter."""
    cutoff: Cutoff = field(default_factory=Cutoff)
    shard: Shard | None = None

    @property
    def ancestors(self) -> ItemCodes:
        """Those that no set may hold with their item. A closure takes them in, so it has none."""
        ancestors = self.scope.ancestors
        return ancestors[:, :0].copy() if self.target in (CLOSED, MAXIMAL) else ancestors

    @property
    def settled(self) -> list[int]:
        """The items that can be no column: the required ones, and those above or below them."""
        required, ancestors = list(self.required), self.ancestors
        if not (required and ancestors.size):
            return required
        is_related = above(ancestors, np.array(required)) | below(ancestors, required)
        return required + np.flatnonzero(is_related).tolist()

    @property
    def bound(self) -> int:
        """The least count of a set that is still worth visiting."""
        return max(self.min_count, self.cutoff.count)

    @property
    def floor(self) -> int:
        """The least count at which an item still matters in a set's rows."""
        if self.consequent_floors is not None:
            return max(int(self.consequent_floors.min(initial=self.min_count)), self.cutoff.count)
        return self.min_count if self.target == MAXIMAL else self.bound
