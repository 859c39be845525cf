"""A batch's entries, with its keys, weights and amounts, as one chunk of transactions."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import quoted, spell
from basketry.common.notes import Note, joined
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, spread
from basketry.data.attributes import POSITION
from basketry.data.rows import flagged_in, offsets_of
from basketry.kernels.arrays import Counts, Flags, Floats, Rows
from basketry.reading.doubts import Doubt
from basketry.reading.encoding.columns import as_text
from basketry.reading.encoding.items import Coded, among, decoded, distinct, encode
from basketry.reading.encoding.keys import are_null_words, keys_of, lacking, run_starts
from basketry.reading.job import Job
from basketry.reading.layouts.amounts import amounts_of, numbers_at, whole_weights
from basketry.reading.layouts.basket import basket_entries
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.events import column_chunk, row_chunk, unordered
from basketry.reading.layouts.margins import total_rows
from basketry.reading.layouts.plan import Plan
from basketry.reading.notes import naming
from basketry.reading.tables import Batch


class _Lines(NamedTuple):
    """A batch's rows, before any is dropped or merged. Each column has a value for each row."""

    entries: Entries
    keys: pa.Array | None
    weights: Counts | None
    amounts: dict[str, Floats]
    row_columns: dict[str, pa.Array]

    def where(self, kept: Flags) -> "_Lines":
        if kept.all():
            return self
        (offsets, items), mask = self.entries, from_numpy(kept)
        lengths = np.diff(offsets)
        values = items.values[kept.repeat(lengths)]
        return _Lines(
            Entries(offsets_of(lengths[kept]), items._replace(values=values)),
            None if self.keys is None else self.keys.filter(mask),
            None if self.weights is None else self.weights[kept],
            {name: each[kept] for name, each in self.amounts.items()},
            {name: each.filter(mask) for name, each in self.row_columns.items()},
        )

    def as_chunk(self, merge_runs: bool) -> Transactions:
        (offsets, items), keys, weights, amounts, columns = self
        if amounts and not np.all((lengths := np.diff(offsets)) == 1):
            amounts = {name: each.repeat(lengths) for name, each in amounts.items()}
        if keys is not None and merge_runs and weights is None:
            starts = run_starts(keys, *(each for name, each in columns.items() if name != POSITION))
            mask = from_numpy(starts)
            offsets, keys = offsets[np.append(starts, True)], keys.filter(mask)
            columns = {name: each.filter(mask) for name, each in columns.items()}
        else:  # Copies, or editing the frame would change them.
            keys = None if keys is None else pa.concat_arrays([keys])
            columns = {name: pa.concat_arrays([each]) for name, each in columns.items()}
        return Transactions.from_lists(
            offsets, *items, keys=keys, weights=weights, amounts=amounts, row_columns=columns
        )


def chunk_of(batch: Batch, start: int, entries: Entries, plan: Plan, job: Job) -> Transactions:
    """Neighbouring rows with one key become one transaction. `join` merges the rest.

    `start` is the position of the first row in the source. Returns go to the job's ledger.
    """
    _refuse_overflow(batch, plan, job)
    kept = np.ones(batch.height, bool)

    def drop(faulty: Flags, reason: str) -> None:
        noun = "line" if plan.layout == "lines" else "row"
        job.notes.dropped(int(np.count_nonzero(kept & faulty)), noun, reason)
        kept[faulty] = False

    labels = plan.keys or plan.index
    names = [batch.names[at] for at in labels]
    keys = keys_of(list(map(batch.column, labels)), names) if labels else None
    if (totals := total_rows(batch, keys, plan, job)).any():
        drop(totals, "of totals")
        if labels:
            keys = keys_of([batch.column_ignoring(at, totals) for at in labels], names)
    if plan.keys:
        reason = joined((naming("no $name", name) for name in names), " or ")
        drop(lacking(keys, job), Note("with $reason", reason=reason))
    if plan.layout == "lines":
        drop(_without_items(entries), "with no item")
    item_labels = _labels_at(batch, plan.roles["label"]) if "label" in plan.roles else None
    if item_labels and job.missing:  # Users know the items by these names.
        is_absent = np.append(among(item_labels.names, job.missing), False)
        drop(is_absent[item_labels.codes()], "with no item")
    weights = None
    if "weight" in plan.roles:
        weights = whole_weights(numbers_at(batch, plan.roles["weight"], kept, plan, job))
        drop(weights == 0, "of weight 0")

    amounts, is_return = amounts_of(batch, kept, plan, job)
    lines = _Lines(entries, keys, weights, amounts, _row_columns(batch, start, plan, job))
    if is_return.any():
        job.ledger.returns.append(lines.where(is_return).as_chunk(merge_runs=False))
        kept &= ~is_return
    if "quantity" in amounts:
        drop(~(amounts["quantity"] > 0), "whose quantity is 0 or missing")
    if "revenue" in amounts:
        drop(np.isnan(amounts["revenue"]), f"with no {'price' if job.amount is None else 'amount'}")
    if item_labels:
        _count_labels(entries, item_labels, kept, job)
    sales = lines.where(kept)
    sales.entries.count_in(job)
    return sales.as_chunk(merge_runs=bool(plan.keys))


def sequences_of(batch: Batch, plan: Plan, job: Job) -> Transactions:
    """A sequence for each row, whose id is its customer or its index."""
    if plan.layout != "basket" or plan.keys:
        raise unordered(job)
    _refuse_overflow(batch, plan, job)
    first, *others = positions = plan.items(batch)
    chunk = (
        row_chunk(basket_entries(batch, positions, job), job)
        if others
        else column_chunk(batch.column(first), job)
    )
    labels = [plan.roles["customer"]] if "customer" in plan.roles else plan.index
    names = [batch.names[at] for at in labels]
    keys = keys_of(list(map(batch.column, labels)), names) if labels else None
    return chunk.with_columns(keys=None if keys is None else pa.concat_arrays([keys]))


def _refuse_overflow(batch: Batch, plan: Plan, job: Job) -> None:
    if row := not plan.lists_across and batch.overflow():
        raise Doubt(
            f"{job.source} has a row with more cells than its header: {quoted(row, 12)}.",
            otherwise="Quote cells that hold the separator. "
            f"If rows list their items, use {spell(layout='basket')}.",
        )


def _row_columns(batch: Batch, start: int, plan: Plan, job: Job) -> dict[str, pa.Array]:
    """Times stay as they are written until all have been seen, as one date can settle the rest."""
    columns = {}
    if "customer" in plan.roles:
        columns["customer"] = _values_at(batch, plan.roles["customer"], job)
        columns[POSITION] = from_numpy(start + np.arange(batch.height))
    if "time" in plan.roles:
        times = decoded(batch.column(plan.roles["time"]))
        columns["time"] = times.cast(pa.string()) if times.type == pa.string_view() else times
    return columns | {name: _values_at(batch, at, job) for name, at in plan.kept.items()}


def _values_at(batch: Batch, position: int, job: Job) -> pa.Array:
    """A column that describes transactions, with a null for each way of writing none."""
    values = keys_of([batch.column(position)], [batch.names[position]])
    known = ~lacking(values, job)
    return spread(values.filter(from_numpy(known)), np.flatnonzero(known), batch.height)


def _labels_at(batch: Batch, position: int) -> Coded:
    """As text, and without the words that stand for no name."""
    cells, values = distinct(batch.column(position))
    coded = encode(as_text(values))
    return Coded(cells, coded.without(are_null_words(coded.names)).codes(), coded.names)


def _count_labels(entries: Entries, labels: Coded, kept: Flags, job: Job) -> None:
    lengths = np.diff(entries.offsets)
    codes, names = entries.items.codes(), np.where(kept, labels.codes(), -1).repeat(lengths)
    if (are_named := (codes >= 0) & (names >= 0)).any():
        job.ledger.labels.add(
            (codes[are_named], entries.items.names), (names[are_named], labels.names)
        )


def _without_items(entries: Entries) -> Flags:
    offsets, items = entries
    empty: Flags = offsets[1:] == offsets[:-1]
    if items.code_of.min(initial=0) < 0:
        empty = flagged_in(Rows(offsets, items.values), items.code_of >= 0) == 0
    return empty
