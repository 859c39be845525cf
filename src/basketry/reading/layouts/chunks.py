"""A batch's entries, with its keys, weights and amounts, as one chunk of transactions."""

from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, quoted, spell
from basketry.common.limits import MOST_WEIGHT
from basketry.kernels.arrays import Counts, Flags, Floats
from basketry.reading.encoding.keys import keys_of, lacking, run_starts
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.inference.roles import Plan
from basketry.reading.job import Job
from basketry.reading.layouts.entries import Entries
from basketry.reading.layouts.margins import total_rows
from basketry.reading.tables import Batch
from basketry.transactions import Transactions
from basketry.transactions.arrow import from_numpy
from basketry.transactions.rows import offsets_of


def chunk_of(batch: Batch, entries: Entries, plan: Plan, job: Job) -> Transactions:
    """Neighbouring rows with one key become one transaction. `join` merges the rest."""
    if row := plan.fixed_width and batch.overflow():
        raise InputError(
            f"{job.label} has a row with more cells than its header: {quoted(row, 12)}. "
            "Quote cells that hold the separator. "
            f"If rows list their items, use {spell(layout='basket')}."
        )
    offsets, items = entries
    kept = np.ones(batch.height, bool)

    def drop(faulty: Flags, reason: str) -> None:
        noun = "line" if plan.layout == "lines" else "row"
        job.notes.dropped(int(np.count_nonzero(kept & faulty)), noun, reason)
        kept[faulty] = False

    def numbers(position: int) -> Floats:
        """Those of the rows still kept. What the others hold does not matter."""
        found, cells = np.ones(batch.height), batch.column(position).filter(from_numpy(kept))
        found[kept] = numbers_of(cells, batch.names[position], job, plan.decimal)
        return found

    keys = None
    if labels := plan.keys or plan.index:
        names = [batch.names[at] for at in labels]
        keys = keys_of(list(map(batch.column, labels)), names)
        if plan.layout == "onehot" and (totals := total_rows(batch, keys, plan, job)).any():
            drop(totals, "of totals")
            keys = keys_of([batch.column_ignoring(at, totals) for at in labels], names)
    if plan.keys:
        drop(
            lacking(keys, job), f"with no {' or no '.join(repr(batch.names[at]) for at in labels)}"
        )
    if plan.layout == "lines":
        drop(_without_items(entries), "with no item")
    amounts = {}
    if plan.quantity is not None:
        amounts["quantity"] = numbers(plan.quantity)
        drop(~(amounts["quantity"] > 0), "whose quantity is not positive")
    if plan.price is not None:
        prices = numbers(plan.price)
        drop(~(prices >= 0), "whose price is negative or missing")
        amounts["revenue"] = prices * amounts.get("quantity", 1)
    weights = None
    if plan.weight is not None:
        weights = whole_weights(numbers(plan.weight))
        drop(weights == 0, "of weight 0")

    lengths = np.diff(offsets)
    others: dict[str, Any] = {name: each.repeat(lengths) for name, each in amounts.items()}
    if not kept.all():
        cells = kept.repeat(lengths)
        offsets, items = offsets_of(lengths[kept]), items._replace(values=items.values[cells])
        others = {name: each[cells] for name, each in others.items()}
        keys = None if keys is None else keys.filter(from_numpy(kept))
        weights = None if weights is None else weights[kept]
    if keys is not None and plan.keys and weights is None:
        starts = run_starts(keys)
        offsets, keys = offsets[np.append(starts, True)], keys.filter(from_numpy(starts))
    elif keys is not None:
        keys = pa.concat_arrays([keys])  # A copy, or editing the frame would change the ids.
    return Transactions.from_lists(offsets, *items, keys=keys, weights=weights, amounts=others)


def whole_weights(weights: Floats) -> Counts:
    faulty = ~((weights >= 0) & (weights <= MOST_WEIGHT) & (weights == np.floor(weights)))
    if faulty.any():
        one = "missing" if np.isnan(weights).any() else weights[faulty][0]
        raise InputError(
            f"{option('weight')} says how many times a transaction counts, so it is a whole number "
            f"from 0 to under 2^53, but one is {one}. Scale and round fractions. "
            "To weigh by value, mine utility itemsets."
        )
    return weights.astype(np.int64)


def _without_items(entries: Entries) -> Flags:
    offsets, items = entries
    empty: Flags = offsets[1:] == offsets[:-1]
    if items.code_of.min(initial=0) < 0:
        empty = np.diff(offsets_of(items.filled().view(np.int8))[offsets]) == 0
    return empty
