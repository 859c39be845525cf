"""A source as a stream of chunks, and the steps that need all of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from basketry.common.threads import in_order
from basketry.reading.bins import binned
from basketry.reading.chunks import chunk_of
from basketry.reading.formats import open_source
from basketry.reading.job import Column, Job
from basketry.reading.joining import join
from basketry.reading.layouts.basket import basket_entries
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.onehot import onehot_entries
from basketry.reading.layouts.table import table_entries
from basketry.reading.plan import Plan, plan_for
from basketry.reading.shape import check_lone_items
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
    chunks: Iterator[Transactions]
    """Each has a vocabulary of its own."""
    by_key: bool = False
    """Whether transactions that share a key, in one chunk or in several, are parts of one."""
    finish: Callable[[Transactions], Transactions] = lambda data: data
    """Renames items in ways that depend on the counts of all of them."""

    def collect(self) -> Transactions:
        return self.finish(join(self.chunks, self.by_key))


def open_stream(source: object, job: Job) -> Stream:
    opened = open_source(source, job)
    if not isinstance(opened, Table):
        return Stream(opened)
    first = next((batch for batch in opened.batches if batch.height), None)
    if first is None or not first.names:
        return Stream(iter(()))
    plan = plan_for(opened, first, job)
    return table_stream(chain([first], opened.batches), plan, _LAYOUTS[plan.layout], job)


def table_stream(batches: Iterator[Batch], plan: Plan, layout: Layout, job: Job) -> Stream:
    names: dict[int, Column] = {}

    def convert(batch: Batch) -> Transactions:
        positions = plan.items(batch)
        if plan.layout == "table":
            names.update({position: batch.names[position] for position in positions})
        return chunk_of(batch, layout(batch, positions, job), plan, job)

    def finish(data: Transactions) -> Transactions:
        lone = plan.layout == "lines" and len(data.rows.items) == len(data) > 1
        if lone and data.names.type == pa.string():
            check_lone_items(data.names[:1000].to_pylist(), job, spaced=False)
        return binned(data, list(names.values()), job, plan.decimal) if names else data

    return Stream(in_order(convert, batches), bool(plan.keys), finish)
