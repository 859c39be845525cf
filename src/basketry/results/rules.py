"""Association rules with their counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from basketry.kernels.arrays import Counts, Rows
from basketry.results.origin import Origin


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Association rules, each with three counts and the measures derived from them."""

    origin: Origin
    antecedents: Rows
    consequents: Rows
    counts: Counts
    antecedent_counts: Counts
    consequent_counts: Counts
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.counts)
