"""The column and the row of totals that a cross-table may have, which are no item and no basket."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from basketry.common.errors import quoted
from basketry.kernels.arrays import Flags, Floats
from basketry.reading.encoding.items import among, decoded, is_text
from basketry.reading.encoding.keys import parts_of
from basketry.reading.inference.header import TOTAL
from basketry.reading.inference.roles import Plan
from basketry.reading.job import Job
from basketry.reading.layouts.onehot import counts_of
from basketry.reading.tables import Batch, folded
from basketry.transactions.vocabulary import clean


def with_margin(plan: Plan, first: Batch, job: Job) -> Plan:
    """Set aside a column of totals. Its name is not enough: All and Total are brands too."""
    items = replace(plan, chosen=()).items(first)
    labels = plan.keys or plan.index
    last_label = _last_text(first.column(labels[0])) if labels else None
    for position in items:
        name = clean(str(first.names[position]))
        is_named, is_corner = _names_total(name), position == items[-1] and name == last_label
        # With both signs the margins may also be means or maxima, which cannot be checked.
        if (is_named and is_corner) or (
            (is_named or is_corner) and _sums_the_others(first, position, items, job)
        ):
            if position in plan.chosen or len(items) == 1:
                return replace(plan, margin=name)
            job.notes.add(f"Set aside the totals in the column {quoted([name])}.")
            return replace(plan, ignored=(*plan.ignored, position), margin=name)
    return plan


def total_rows(batch: Batch, keys: pa.Array, plan: Plan, job: Job) -> Flags:
    """The rows that go by the name of the column of totals, or else a last that sums the others."""
    labels = parts_of(keys)[0]
    found = np.zeros(batch.height, bool)
    if labels.type != pa.string() or not batch.height:
        return found
    if plan.margin is not None:
        found |= among(labels, {plan.margin})
    if not found.any() and batch.height > 2 and _names_total(_last_text(labels) or ""):
        differences = np.zeros(len(batch.names))
        for rows, columns, values in batch.flags(plan.items(batch)):
            signs = np.where(rows == batch.height - 1, -1, 1)
            np.add.at(differences, columns, signs * counts_of(values, job))
        found[-1] = _cancel(differences)
    return found


def _last_text(labels: pa.Array) -> str | None:
    last = decoded(labels[-1:])
    return clean(last[0].as_py()) if is_text(last.type) and not last.null_count else None


def _names_total(name: str) -> bool:
    return folded(name) == "all" or bool(TOTAL.fullmatch(name))


def _sums_the_others(batch: Batch, position: int, items: Sequence[int], job: Job) -> bool:
    differences = np.zeros(batch.height)
    for rows, columns, values in batch.flags(items):
        np.add.at(differences, rows, np.where(columns == position, -1, 1) * counts_of(values, job))
    return len(items) > 2 and _cancel(differences)


def _cancel(differences: Floats) -> bool:
    """Sums of fractions are rounded."""
    return bool(np.allclose(differences, 0, atol=1e-6))
