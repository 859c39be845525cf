"""What a search may use: threads, memory and time."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from basketry.common.memory import Budget
from basketry.common.threads import usable_cores
from basketry.data import Dataset, ItemStatistics
from basketry.data.disk.scanned import Scanned
from basketry.data.levels.rolling import at_level
from basketry.options.mining import Level, ResourceOptions
from basketry.reading import read

Step = TypeVar("Step")

_MOST_THREADS = 1024


class OutOfTime(Exception):
    """A search that only served a hint passed its deadline."""


@dataclass(frozen=True)
class Resources:
    threads: int = field(default_factory=usable_cores)
    budget: Budget = field(default_factory=Budget)
    progress: bool = False
    deadline: float = float("inf")

    @classmethod
    def of(cls, options: ResourceOptions) -> "Resources":
        threads = min(options.threads or usable_cores(), _MOST_THREADS)
        return cls(threads, Budget(options.max_memory), bool(options.progress))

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


def at_hand(data: Any, options: ResourceOptions) -> Dataset:
    """What a miner was given, at its `level`, and in memory unless it is known not to fit."""
    if isinstance(options, Level) and options.level is not None:
        data = at_level(data if isinstance(data, Dataset) else read(data), options.level)
    if isinstance(data, Scanned) and data.cells > data.room_within(
        Budget(options.max_memory).limit
    ):
        return data
    return data if isinstance(data, ItemStatistics) else read(data)
