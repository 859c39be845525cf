"""A query is a miner's call with its options checked. This answers one, whole or in batches."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import Generic, ParamSpec, TypeVar, get_args

from basketry.common.errors import TooManyResults
from basketry.kernels.arrays import Flags
from basketry.mining.eclat.plan import Data
from basketry.mining.framework import advice
from basketry.mining.framework.resources import Resources
from basketry.mining.options import DEFAULT_TOP
from basketry.results.display import FeeTally
from basketry.results.patterns import Patterns

Options = ParamSpec("Options")
Answer = TypeVar("Answer", bound=Patterns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Query(ABC, Generic[Answer]):
    data: Data
    min_count: int | None
    """None asks for the best, with no threshold."""
    min_length: int
    max_length: int
    included: Flags
    usable: Flags
    top: int | None = None
    algorithm: str = "auto"

    def ways_out(self) -> dict[str, object]:
        """Options that would shrink this result, with an example of each."""
        ways: dict[str, object] = {}
        if self.top is None and self.algorithm != "apriori":  # Apriori finds all, and then cuts.
            ways["top"] = DEFAULT_TOP
        if self.min_length <= 3 < self.max_length:
            ways["max_length"] = 3
        return ways

    @abstractmethod
    def whole(self, resources: Resources) -> Answer:
        """The result, or `TooManyResults`."""

    @abstractmethod
    def batches(self, resources: Resources) -> Iterator[Answer]:
        """The same rows in one or more batches, without holding them all where that is possible."""

    @abstractmethod
    def why_empty(self, resources: Resources) -> str:
        """Why there is no result, and what would give one."""


def collect(batches: Iterable[Answer], resources: Resources) -> Answer:
    """One or more batches as a whole, within the budget."""
    parts = []
    for batch in batches:
        resources.budget.spend(batch.nbytes)
        parts.append(batch)
    return parts[0].concat(parts)


@dataclass(frozen=True)
class Call(Generic[Answer]):
    """A query, the resources to answer it, and how to describe the answer."""

    query: Query[Answer]
    resources: Resources
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    def whole(self) -> Answer:
        try:
            result = self.query.whole(self.resources)
        except TooManyResults as error:
            refusal = str(error)
        else:
            return self._described(result, is_empty=len(result) == 0)
        # Outside the handler, so that the abandoned rows are freed first.
        raise advice.too_many(self.query, self.resources, refusal)

    def batches(self) -> Iterator[Answer]:
        rows, fees = 0, None
        try:
            for batch in self.query.batches(self.resources):
                rows += len(batch)
                if len(batch):
                    batch = self._described(batch, is_empty=False)
                    # The last batch speaks for all, so it tells of the fees in earlier ones.
                    fees = FeeTally(batch.origin) if fees is None else fees
                    fees.add(batch)
                    yield batch.with_note(fees.note(f"the {batch.noun[1]}")) if fees else batch
        except TooManyResults as error:
            refusal = str(error)
        else:
            if rows == 0:
                yield self._described(batch, is_empty=True)
            return
        raise advice.too_many(self.query, self.resources, refusal)

    def _described(self, result: Answer, is_empty: bool) -> Answer:
        notes = (*self.notes, self.query.why_empty(self.resources)) if is_empty else self.notes
        origin = replace(result.origin, settings=self.settings, notes=notes)
        return result.assemble(origin, result.sides, result.tallies, result.extra)


def whole(ask: Callable[Options, Call[Answer]], name: str) -> Callable[Options, Answer]:
    """The miner that takes the options of `ask`, and returns the whole result."""

    @wraps(ask)
    def mine(*data: Options.args, **options: Options.kwargs) -> Answer:
        return ask(*data, **options).whole()

    asked = inspect.signature(ask)
    mine.__signature__ = asked.replace(return_annotation=get_args(asked.return_annotation)[0])  # type: ignore[attr-defined]
    mine.__module__ = "basketry"
    mine.__name__ = mine.__qualname__ = ask.__qualname__ = name
    return mine


def in_batches(ask: Callable[Options, Call[Answer]]) -> Callable[Options, Iterator[Answer]]:
    """The same, with the result in one or more batches, so that it may be larger than memory."""
    return lambda *data, **options: ask(*data, **options).batches()
