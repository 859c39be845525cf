"""The column and the row of totals that a cross-table may have, which are no item and no basket."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from basketry.data.vocabulary import clean
from basketry.kernels.arrays import Flags, Floats
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.items import among, decoded, is_text
from basketry.reading.encoding.keys import parts_of
from basketry.reading.encoding.numbers import readings_of
from basketry.reading.job import Job
from basketry.reading.layouts.onehot import counts_of
from basketry.reading.layouts.plan import Plan
from basketry.reading.notes import naming
from basketry.reading.tables import Batch, folded

TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt|gesamtergebnis"
    r"|итого|合计|总计|合計)\W*",
    re.IGNORECASE,
)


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
            job.notes.add(naming("Set aside the totals in the column $name.", name))
            return replace(plan, ignored=(*plan.ignored, position), margin=name)
    return plan


def total_rows(batch: Batch, keys: pa.Array | None, plan: Plan, job: Job) -> Flags:
    """The rows that go by the name of the column of totals, or else a last that sums the others."""
    found = np.zeros(batch.height, bool)
    if not batch.height or (keys is None and plan.layout != "table"):
        return found
    labels = batch.column(0) if keys is None else parts_of(keys)[0]
    if plan.margin is not None and labels.type == pa.string():
        found |= among(labels, {plan.margin})
    last = _last_text(labels) or ""
    if plan.layout == "onehot" and not found.any() and _names_total(last):
        # The total may be of earlier batches too, so it need only reach this one's sums.
        spare = np.zeros(len(batch.names))
        for rows, columns, values in batch.flags(plan.items(batch)):
            signs = np.where(rows == batch.height - 1, 1, -1)
            np.add.at(spare, columns, signs * counts_of(values, job))
        found[-1] = _cancel(spare.clip(max=0))
    elif plan.layout != "onehot" and TOTAL.fullmatch(last):
        cells = (batch.column(at)[-1:].to_pylist()[0] for at in plan.items(batch) if at)
        found[-1] = all(
            readings_of(text) or not text or text == last for text in map(text_of, cells)
        )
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
