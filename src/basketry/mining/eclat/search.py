"""Running a search wherever its transactions are: as they stand in memory, or shard by shard."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from basketry.common.limits import NEVER
from basketry.data import Dataset
from basketry.data.disk.scanned import Scanned
from basketry.data.rows import join_rows
from basketry.data.selection import holding
from basketry.mining.eclat import output
from basketry.mining.eclat.output import BATCH_ROWS, Found
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.shards import shards_of
from basketry.mining.framework.resources import Resources


def search_in(data: Dataset, resources: Resources) -> "Search":
    return _OnDisk(resources, data) if isinstance(data, Scanned) else Search(resources)


@dataclass(frozen=True)
class Search:
    """In memory."""

    resources: Resources

    def parts(self, plan: Plan) -> Iterator[Plan]:
        """Searches in memory that add up to this one. Finish each before taking the next."""
        return iter([_near_consequents(plan)])

    def all(self, plans: Iterable[Plan]) -> Found:
        """Every result, in arrays of the final size."""
        with closing(part for plan in plans for part in self.parts(plan)) as parts:
            return output.find_all(parts, self.resources)

    def batches(self, plan: Plan) -> Iterator[Found]:
        """Every result, in one or more batches."""
        return output.find_in_batches(_near_consequents(plan), self.resources)

    def feed(self, plan: Plan, consider: Callable[[Found], None]) -> None:
        """Pass results to `consider` in any order and thread, so that it can raise the cutoff."""
        output.feed(_near_consequents(plan), self.resources, consider)


@dataclass(frozen=True)
class _OnDisk(Search):
    data: Scanned
    in_waves: bool = False

    def parts(self, plan: Plan) -> Iterator[Plan]:
        # The shards decide the order of rows, so they must not follow every change in free memory.
        room = 1 << self.data.room_within(self.resources.budget.limit).bit_length() >> 1
        return shards_of(plan, self.data, room, self.resources, self.in_waves)

    def batches(self, plan: Plan) -> Iterator[Found]:
        """Judging a batch may take passes over the disk, so those of many shards are joined."""
        held = [self.all([])]
        for number, part in enumerate(self.parts(plan), 1):
            for found in output.find_in_batches(part, self.resources):
                held.append(found)
                if sum(len(one.counts) for one in held) >= BATCH_ROWS:
                    yield _drained(held)
            if self.in_waves and number.bit_count() == 1:
                yield _drained(held)
        yield _drained(held)

    def feed(self, plan: Plan, consider: Callable[[Found], None]) -> None:
        for found in replace(self, in_waves=True).batches(plan):
            consider(found)


def _near_consequents(plan: Plan) -> Plan:
    """If the consequents are rare, only items that are frequent beside one can be antecedents."""
    scope, floors = plan.scope, plan.consequent_floors
    if (
        floors is None
        or plan.allowed is None
        or scope.counts[floors < NEVER].sum() >= scope.data.total
    ):
        return plan
    near = holding(scope.transactions, scope.codes[floors < NEVER], every=False)
    return replace(plan, allowed=plan.allowed & (near.counts[scope.codes] >= floors.min()))


def _drained(held: list[Found]) -> Found:
    """All as one. Only the first, which is empty, stays behind."""
    sets, *columns = zip(*held, strict=True)
    del held[1:]
    return Found(join_rows(sets), *map(np.concatenate, columns))
