"""A source as a stream of chunks, and the steps that need all of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import pyarrow as pa

from basketry.common.threads import in_order
from basketry.reading.assembly.capacity import while_fitting
from basketry.reading.assembly.joining import join
from basketry.reading.formats import open_source
from basketry.reading.inference.header import check_lone_items
from basketry.reading.inference.roles import Plan, plan_for
from basketry.reading.job import Column, Job
from basketry.reading.layouts.basket import basket_entries
from basketry.reading.layouts.bins import binned
from basketry.reading.layouts.chunks import chunk_of
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.margins import with_margin
from basketry.reading.layouts.onehot import onehot_entries
from basketry.reading.layouts.table import table_entries
from basketry.reading.tables import Batch, Table
from basketry.transactions import Transactions

Layout = Callable[[Batch, Sequence[int], Job], Entries]

_LAYOUTS: dict[str, Layout] = {
    "basket": basket_entries,
    "lines": basket_entries,
    "onehot": onehot_entries,
    "table": table_entries,
}


@dataclass(frozen=True)
class Stream:
    job: Job
    chunks: Iterator[Transactions]
    """Each has a vocabulary of its own."""
    plan: Plan | None = None
    columns: dict[Column, None] = field(default_factory=dict)
    """Those of a table that have given items so far."""

    @classmethod
    def across(cls, streams: Sequence["Stream"], job: Job) -> "Stream":
        """What is left to do for several files, once their chunks have been taken."""
        plan = next((stream.plan for stream in streams if stream.plan), None)
        return cls(job, iter(()), plan, {name: None for one in streams for name in one.columns})

    @property
    def by_key(self) -> bool:
        """Whether transactions that share a key, in one chunk or in several, are parts of one."""
        return bool(self.plan and self.plan.keys)

    def collect(self) -> Transactions:
        chunks = while_fitting(self.chunks, self.job) if self.job.from_file else self.chunks
        data = join(chunks, self.by_key)
        self.check(data.names, is_lone=len(data.rows.items) == len(data) > 1)
        return self.binned(data)

    def check(self, names: pa.Array, is_lone: bool) -> None:
        """If no order has two items, its cells may be lists that were not split."""
        if is_lone and self.plan and self.plan.layout == "lines" and names.type == pa.string():
            check_lone_items(names[:1000].to_pylist(), self.job, spaced=False)

    def binned(self, data: Transactions) -> Transactions:
        """Rename items in ways that depend on the counts of all of them."""
        if not (self.plan and self.columns):
            return data
        return binned(data, list(self.columns), self.job, self.plan.decimal)


def open_stream(source: object, job: Job) -> Stream:
    opened = open_source(source, job)
    if not isinstance(opened, Table):
        return Stream(job, opened)
    first = next((batch for batch in opened.batches if batch.height), None)
    if first is None or not first.names:
        return Stream(job, iter(()))
    plan = plan_for(opened, first, job)
    if plan.layout == "onehot":
        plan = with_margin(plan, first, job)
    return table_stream(chain([first], opened.batches), plan, _LAYOUTS[plan.layout], job)


def table_stream(batches: Iterator[Batch], plan: Plan, layout: Layout, job: Job) -> Stream:
    columns: dict[Column, None] = {}

    def convert(batch: Batch) -> Transactions:
        positions = plan.items(batch)
        if plan.layout == "table":
            columns.update({batch.names[position]: None for position in positions})
        return chunk_of(batch, layout(batch, positions, job), plan, job)

    return Stream(job, in_order(convert, batches), plan, columns)
