"""Itemsets with their counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from basketry.common.errors import unknown
from basketry.common.memory import Budget
from basketry.data.vocabulary import Items
from basketry.kernels.arrays import Counts, Floats, Rows
from basketry.measures.contingency import ratio
from basketry.results.origin import Origin
from basketry.results.patterns import Patterns
from basketry.results.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets(Patterns):
    """Itemsets, with the columns `items`, `count` and `support`."""

    origin: Origin
    sets: Rows
    counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    noun = ("itemset", "itemsets")
    side_names = ("items",)
    tally_names = ("count",)
    usual_measures = all_measures = ("support",)

    @property
    def sides(self) -> tuple[Rows, ...]:
        return (self.sets,)

    @property
    def tallies(self) -> tuple[Counts, ...]:
        return (self.counts,)

    def measure(self, name: str) -> Floats:
        if name not in self.all_measures:
            raise unknown("measure of itemsets called", name, self.all_measures)
        return ratio(self.counts, self.origin.transactions)

    def rules(
        self,
        min_confidence: float = 0.0,
        *,
        min_lift: float | None = None,
        min_length: int = 2,
        max_consequent: int | None = 1,
        antecedent: Items | None = None,
        consequent: Items | None = None,
        data: Any = None,
        threads: int | None = None,
        max_memory: int | str | None = None,
    ) -> Rules:
        """The rules whose two sides make up one of these sets. Options are as in `mine_rules`.

        Subsets that are not among the sets are counted in the transactions. A loaded result no
        longer has those, so give them as `data`.
        """
        from basketry.results.itemset_rules import rules_of

        asked = {
            "min_confidence": min_confidence,
            "min_lift": min_lift,
            "min_length": min_length,
            "max_consequent": max_consequent,
            "antecedent": antecedent,
            "consequent": consequent,
        }
        return rules_of(self, asked, data, threads, Budget(max_memory))
