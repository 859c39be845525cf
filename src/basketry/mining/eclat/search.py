"""Running a search wherever its transactions are: as it stands in memory, or shard by shard."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from basketry.data import Transactions
from basketry.data.disk.chunk_store import room_in
from basketry.data.disk.scanned import Scanned
from basketry.data.rows import join_rows
from basketry.mining.eclat import output as listing
from basketry.mining.eclat.on_disk import Partitioner
from basketry.mining.eclat.output import BATCH_ROWS, Found
from basketry.mining.eclat.plan import Plan
from basketry.mining.framework.resources import Resources
from basketry.reading import read


def at_hand(data: Any, resources: Resources) -> Transactions | Scanned:
    """What a miner was given, in memory unless it is known not to fit."""
    return (
        data if isinstance(data, Scanned) and data.cells > room_for(data, resources) else read(data)
    )


def parts_of(plan: Plan, resources: Resources, in_waves: bool = False) -> Iterator[Plan]:
    """Searches in memory that add up to this one. Finish each before taking the next."""
    data = plan.scope.data
    if not isinstance(data, Scanned):
        return iter([plan])
    # The shards decide the order of rows, so they should not follow every change in free memory.
    room = 1 << room_for(data, resources).bit_length() >> 1
    return Partitioner(room, data.spool.folder, resources, in_waves).cut(plan, data)


def search_all(plans: Iterable[Plan], resources: Resources) -> Found:
    """Every result, in arrays of the final size."""
    with closing(part for plan in plans for part in parts_of(plan, resources)) as parts:
        return listing.find_all(parts, resources)


def search_in_batches(plan: Plan, resources: Resources, in_waves: bool = False) -> Iterator[Found]:
    """Every result, in one or more batches.

    Judging a batch may take passes over the disk, so the small ones of many shards are joined.
    """
    if isinstance(plan.scope.data, Transactions):
        yield from listing.find_in_batches(plan, resources)
        return
    held = [listing.find_all([], resources)]
    for number, part in enumerate(parts_of(plan, resources, in_waves), 1):
        for found in listing.find_in_batches(part, resources):
            held.append(found)
            if sum(len(one.counts) for one in held) >= BATCH_ROWS:
                yield _drained(held)
        if in_waves and number.bit_count() == 1:
            yield _drained(held)
    yield _drained(held)


def search_for_best(plan: Plan, resources: Resources, consider: Callable[[Found], None]) -> None:
    """Pass results to `consider` in any order and thread, so that it can raise the cutoff."""
    if isinstance(plan.scope.data, Transactions):
        listing.feed(plan, resources, consider)
    else:
        for found in search_in_batches(plan, resources, in_waves=True):
            consider(found)


def room_for(data: Scanned, resources: Resources) -> int:
    return min(data.room, room_in(resources.budget.limit))


def _drained(held: list[Found]) -> Found:
    """All as one. Only the first, which is empty, stays behind."""
    sets, *columns = zip(*held, strict=True)
    del held[1:]
    return Found(join_rows(sets), *map(np.concatenate, columns))
