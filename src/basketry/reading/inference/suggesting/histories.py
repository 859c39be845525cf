"""The columns that would make sequences of a table's rows: who, when and what."""

from collections.abc import Iterator, Sequence
from itertools import product

from basketry.reading.doubts import Options
from basketry.reading.inference.headings import ANY_ID, MOMENT, PERSON, hints
from basketry.reading.inference.lines import as_key, likely_lines, pairs_of
from basketry.reading.inference.profiles import Profile
from basketry.reading.job import Job

_TO_TRY = 2


def histories(columns: Sequence[Profile], item: Profile | None, job: Job) -> Iterator[Options]:
    """`columns` are those that have no use yet."""
    times = [one for one in columns if one.is_time]
    times += [one for one in columns if one.is_numeric and hints(one.name, MOMENT)]
    others = [one for one in columns if one not in times and not one.is_nested]
    owners = [one for one in others if not one.is_unique and _may_be_owner(one, times, others)]
    owners.sort(key=lambda one: (not hints(one.name, PERSON), -as_key(one)))
    for time, owner in product(
        [None] if job.has("time") else times[:_TO_TRY],
        [None] if job.has("customer") else owners[:_TO_TRY],
    ):
        named = {role: one for role, one in (("customer", owner), ("time", time)) if one}
        options: Options = {role: one.name for role, one in named.items()}
        lists = [one for one in columns if one.holds_lists] if item is None else []
        if not named:
            return
        items = (one for _, one in likely_lines(others, (next(iter(named.values())),), item))
        yield from (options | {"item": one.name} for one in (*lists, *items))


def _may_be_owner(column: Profile, times: Sequence[Profile], others: Sequence[Profile]) -> bool:
    """An order has one time, and so no history."""
    if hints(column.name, PERSON):
        return True
    is_id = hints(column.name, ANY_ID) or len(others) == 2
    return is_id and all(pairs_of(column, time) > 1.1 * column.variety for time in times[:1])
