"""What a search may use: threads, memory and time."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from basketry.common.memory import Budget
from basketry.common.threads import usable_cores

Step = TypeVar("Step")


class OutOfTime(Exception):
    """A search that only served a hint passed its deadline."""


@dataclass(frozen=True)
class Resources:
    threads: int = field(default_factory=usable_cores)
    budget: Budget = field(default_factory=Budget)
    progress: bool = False
    deadline: float = float("inf")

    def afresh(self) -> "Resources":
        """The same with nothing spent, for a step whose memory is freed again."""
        return replace(self, budget=self.budget.afresh())

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def timed(self, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            self.check_time()
            yield step
