"""A source as a stream of chunks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from basketry.common.threads import in_order
from basketry.data import Transactions
from basketry.options.reading import Column
from basketry.reading.job import Job
from basketry.reading.layouts.basket import basket_entries, line_entries
from basketry.reading.layouts.chunks import chunk_of, sequences_of
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.onehot import onehot_entries
from basketry.reading.layouts.plan import Plan
from basketry.reading.layouts.table import table_entries
from basketry.reading.tables import Batch

Layout = Callable[[Batch, Sequence[int], Job], Entries]

_LAYOUTS: dict[str, Layout] = {
    "basket": basket_entries,
    "lines": line_entries,
    "onehot": onehot_entries,
    "table": table_entries,
}


@dataclass(frozen=True)
class Stream:
    chunks: Iterator[Transactions]
    """Each has a vocabulary of its own."""
    plan: Plan | None = None
    """None if the format itself says what the baskets are."""
    header: Sequence[Column] | None = None
    separator: str | None = None
    columns: dict[Column, None] = field(default_factory=dict)
    """Those of a table that have given items so far."""

    @property
    def layout(self) -> str:
        return self.plan.layout if self.plan else "basket"

    @property
    def by_key(self) -> bool:
        """Whether transactions that share a key, in one chunk or in several, are parts of one."""
        return bool(self.plan and self.plan.keys)


def table_stream(
    batches: Iterator[Batch], plan: Plan, job: Job, layout: Layout | None = None
) -> Stream:
    columns: dict[Column, None] = {}
    entries_in = layout or _LAYOUTS[plan.layout]
    if plan.crosses:
        job = replace(job, missing=frozenset([*plan.crosses, *(job.missing or ())]))

    def placed() -> Iterator[tuple[Batch, int]]:
        start = job.first_position
        for batch in batches:
            if plan.layout == "table":
                columns.update({batch.names[position]: None for position in plan.items(batch)})
            yield batch, start
            start += batch.height

    def convert(task: tuple[Batch, int]) -> Transactions:
        if job.keeps_order:
            return sequences_of(task[0], plan, job)
        return chunk_of(*task, entries_in(task[0], plan.items(task[0]), job), plan, job)

    return Stream(in_order(convert, placed()), plan, columns=columns)
