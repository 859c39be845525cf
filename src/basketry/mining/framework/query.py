"""A query says what a miner is to find. A run answers it, whole or in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from basketry.common.errors import TooManyResults, spell
from basketry.common.limits import NEVER
from basketry.common.notes import worded
from basketry.data import Dataset
from basketry.data.levels.hierarchy import level_of
from basketry.judging.fees import FeeTally
from basketry.kernels.arrays import Flags
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.thresholds import names_of
from basketry.options.mining import DEFAULT_TOP, GROUPS, ResourceOptions
from basketry.patterns.tables import PatternTable

Answer = TypeVar("Answer", bound=PatternTable)

_RESOURCES = ResourceOptions.declarations().keys()


@dataclass(frozen=True, eq=False, kw_only=True)
class Query(ABC, Generic[Answer]):
    data: Dataset
    min_count: int | None
    """None asks for the best, with no threshold."""
    min_length: int
    max_length: int
    included: Flags
    usable: Flags
    top: int | None = None
    top_saves_memory: ClassVar[bool] = True

    @abstractmethod
    def whole(self, resources: Resources) -> Answer:
        """The result, or `TooManyResults`."""

    def batches(self, resources: Resources) -> Iterator[Answer]:
        """The same rows in one or more batches, without holding them all where that is possible."""
        yield self.whole(resources)

    @abstractmethod
    def why_empty(self, resources: Resources) -> str:
        """Why there is no result, and what would give one."""

    def remarks_on(self, result: Answer, resources: Resources) -> list[str]:
        """What a reader should know about a whole result that has rows."""
        return []

    def settings(self) -> dict[str, object]:
        """The options that defaults or the data have filled in."""
        return {
            "min_count": self.min_count,
            "top": self.top,
            "level": level_of(self.data.catalogue),
            "min_length": self.min_length,
            "max_length": None if self.max_length == NEVER else self.max_length,
            "include": names_of(self.data, self.included) or None,
            "exclude": names_of(self.data, ~self.usable) or None,
        }

    def sure_count(self, kind: str) -> int:
        """A count that single items alone show the most frequent patterns of a kind to reach."""
        counts = np.sort(self.data.counts[self.usable])
        if kind != "frequent" or self.min_length > 1 or self.included.any():
            return 1
        return max(int(counts[-self.top]), 1) if self.top and self.top <= len(counts) else 1

    def ways_out(self) -> dict[str, object]:
        """Options that would shrink this result, with an example of each."""
        offers_top = self.top_saves_memory and not self.top
        ways: dict[str, object] = {"top": DEFAULT_TOP} if offers_top else {}
        return ways | ({"max_length": 3} if self.min_length <= 3 < self.max_length else {})

    def what_fits(self, resources: Resources) -> tuple[str, int | None]:
        """Advice for a result that is too large, and the `min_count` in it."""
        if self.min_count is None:
            return "Ask for fewer or shorter results, or set a threshold.", None
        commonest = int(self.data.counts.max(initial=0))
        count, rows = advice.fitting_count(
            lambda count: replace(self, min_count=count).whole, self.min_count, commonest, resources
        )
        fitting = f"{spell(min_count=count)} fits, but leaves nothing."
        if rows:
            fitting = (
                f"{worded(advice.as_threshold(count, self.data.total))} fits, with {rows:,} rows."
            )
        return fitting + advice.or_try(self.ways_out()), count

    def best(self, resources: Resources, **changes: Any) -> Answer | None:
        """The one best result of a changed query, if there is one and it is found quickly."""
        return advice.quickly(replace(self.for_hints(), top=1, **changes).whole, resources) or None

    def for_hints(self) -> "Query[Answer]":
        """The same query, by the algorithm that finds the best soonest."""
        return self


def collect(batches: Iterable[Answer], resources: Resources) -> Answer:
    """One or more batches as a whole, within the budget."""
    parts = []
    for batch in batches:
        resources.budget.spend(batch.nbytes)
        parts.append(batch)
    return parts[0].concat(parts)


@dataclass(frozen=True)
class Run(Generic[Answer]):
    query: Query[Answer]
    resources: Resources
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, query: Query[Answer], options: ResourceOptions, *notes: str) -> Self:
        declared = options.declarations().items()
        listed = (name for group in GROUPS for name, one in declared if one.group == group)
        given = {name: getattr(options, name) for name in listed if name not in _RESOURCES}
        filled = {k: v for k, v in query.settings().items() if k in given or k == "kind"}
        return cls(query, Resources.of(options), given | filled, notes)

    def whole(self) -> Answer:
        try:
            result = self.query.whole(self.resources)
        except TooManyResults as error:
            refusal = str(error)
        else:
            if len(result):
                return self._described(result, *self.query.remarks_on(result, self.resources))
            return self._described(result, self._why_empty())
        raise self._with_advice(refusal)  # Outside the handler, so that the rows are freed first.

    def batches(self) -> Iterator[Answer]:
        fees = None
        try:
            for batch in self.query.batches(self.resources):
                if len(batch):
                    batch = self._described(batch)
                    # The last batch speaks for all, so it tells of the fees in earlier ones.
                    fees = FeeTally(batch.origin) if fees is None else fees
                    fees.add(batch)
                    yield batch.described(fees.note(f"the {batch.noun[1]}")) if fees else batch
        except TooManyResults as error:
            refusal = str(error)
        else:
            if fees is None:
                yield self._described(batch, self._why_empty())
            return
        raise self._with_advice(refusal)

    def _why_empty(self) -> str:
        if not self.query.data.total:
            return f"There are no {self.query.data.unit}s to mine."
        return self.query.why_empty(self.resources)

    def _described(self, result: Answer, *notes: str) -> Answer:
        return result.described(*self.notes, *notes, settings=self.settings)

    def _with_advice(self, refusal: str) -> TooManyResults:
        what_fits, count = self.query.what_fits(self.resources)
        return TooManyResults(f"{refusal} {what_fits}", count)
