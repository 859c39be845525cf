"""Association rules with their counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Floats, Rows
from basketry.measures import MEASURES, Contingency, lookup
from basketry.results import pairing
from basketry.results.display import Preview
from basketry.results.origin import Origin
from basketry.results.patterns import Patterns


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Patterns):
    """Association rules, each with three counts and the measures derived from them."""

    origin: Origin
    antecedents: Rows
    consequents: Rows
    counts: Counts
    antecedent_counts: Counts
    consequent_counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    noun = ("rule", "rules")
    side_names = ("antecedent", "consequent")
    tally_names = ("count", "antecedent_count", "consequent_count")
    usual_measures = ("support", "confidence", "lift")
    all_measures = MEASURES.keys()

    @property
    def sides(self) -> tuple[Rows, ...]:
        return self.antecedents, self.consequents

    @property
    def tallies(self) -> tuple[Counts, Counts, Counts]:
        return self.counts, self.antecedent_counts, self.consequent_counts

    @property
    def contingency(self) -> Contingency:
        return Contingency(*self.tallies, self.origin.transactions)

    def measure(self, name: str) -> Floats:
        return lookup(name)(self.contingency)

    def with_measures(self, *names: str) -> Self:
        """The same rules with a column for each of these measures, or for all if none is named."""
        table = self.contingency
        wanted = [lookup(name) for name in names or MEASURES if name not in self.usual_measures]
        return replace(self, extra={**self.extra, **{one.name: one(table) for one in wanted}})

    def preview(self, rows: int) -> Preview:
        return pairing.paired_preview(self, rows)
