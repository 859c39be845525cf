"""A question is a miner's call with its options checked. This answers one, whole or in batches."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import Generic, ParamSpec, TypeVar, get_args

from basketry.common.errors import TooManyResults
from basketry.kernels.arrays import Flags
from basketry.mining import advice
from basketry.mining.options import DEFAULT_TOP
from basketry.mining.plans import Data, Means
from basketry.results.display import FeeTally
from basketry.results.patterns import Patterns

Options = ParamSpec("Options")
Answer = TypeVar("Answer", bound=Patterns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Question(ABC, Generic[Answer]):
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
    def whole(self, means: Means) -> Answer:
        """The result, or `TooManyResults`."""

    @abstractmethod
    def batches(self, means: Means) -> Iterator[Answer]:
        """The same rows in one or more batches, without holding them all where that is possible."""

    @abstractmethod
    def why_empty(self, means: Means) -> str:
        """Why there is no result, and what would give one."""


def collect(batches: Iterable[Answer], means: Means) -> Answer:
    """One or more batches as a whole, within the budget."""
    parts = []
    for batch in batches:
        means.budget.spend(batch.nbytes)
        parts.append(batch)
    return parts[0].concat(parts)


@dataclass(frozen=True)
class Call(Generic[Answer]):
    """A question, the means to answer it, and how to describe the answer."""

    question: Question[Answer]
    means: Means
    settings: Mapping[str, object]
    notes: tuple[str, ...]

    def whole(self) -> Answer:
        try:
            result = self.question.whole(self.means)
        except TooManyResults as error:
            refusal = str(error)
        else:
            return self._described(result, is_empty=len(result) == 0)
        # Outside the handler, so that the abandoned rows are freed first.
        raise advice.too_many(self.question, self.means, refusal)

    def batches(self) -> Iterator[Answer]:
        rows, fees = 0, None
        try:
            for batch in self.question.batches(self.means):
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
        raise advice.too_many(self.question, self.means, refusal)

    def _described(self, result: Answer, is_empty: bool) -> Answer:
        notes = (*self.notes, self.question.why_empty(self.means)) if is_empty else self.notes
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
