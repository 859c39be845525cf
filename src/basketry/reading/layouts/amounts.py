"""The quantity and the money on each row, and which rows are returns."""

from typing import NamedTuple

import numpy as np

from basketry.common.errors import InputError, option
from basketry.common.limits import MOST_WEIGHT
from basketry.data.arrow import from_numpy
from basketry.kernels.arrays import Counts, Flags, Floats
from basketry.reading.encoding.numbers import numbers_in, numbers_of
from basketry.reading.job import Job
from basketry.reading.layouts.plan import Plan
from basketry.reading.notes import naming
from basketry.reading.tables import Batch

UNITS = "units"
"""What a return takes from a sale, where that is neither the quantity nor the revenue."""


class Amounts(NamedTuple):
    columns: dict[str, Floats]
    """Without their signs, and with NaN where one is missing."""
    is_return: Flags


def amounts_of(batch: Batch, kept: Flags, plan: Plan, job: Job) -> Amounts:
    named = {
        role: numbers_at(batch, plan.roles[role], kept, plan, job)
        for role in ("quantity", "price", "amount")
        if role in plan.roles
    }
    is_return = np.zeros(batch.height, bool)
    for numbers in named.values():
        is_return |= numbers < 0
    for at in (at for at in plan.evident.values() if at is not None):
        rows = batch.signed_rows(at)
        rows = rows[kept[rows] & ~is_return[rows]]
        if len(rows) and (is_negative := numbers_in(batch.excerpt(rows).column(at)) < 0).any():
            job.notes.add(
                naming("Took the negative numbers in $name for returns.", batch.names[at])
            )
            is_return[rows] = is_negative

    columns = {}
    if "quantity" in named:
        columns["quantity"] = abs(named["quantity"])
    if "amount" in named:
        columns["revenue"] = abs(named["amount"])
    elif "price" in named:
        columns["revenue"] = abs(named["price"]) * columns.get("quantity", 1)
    if (measure := plan.unnamed_measure) and (job.keeps_units or job.has("customer")):
        column = plan.evident[measure]
        units = np.ones(batch.height) if column is None else abs(numbers_in(batch.column(column)))
        columns[UNITS] = np.where(np.isnan(units), 1, units)
    return Amounts(columns, is_return & kept)


def numbers_at(batch: Batch, position: int, kept: Flags, plan: Plan, job: Job) -> Floats:
    """The numbers of the rows still kept. What the others hold does not matter."""
    found, cells = np.ones(batch.height), batch.column(position).filter(from_numpy(kept))
    found[kept] = numbers_of(cells, batch.names[position], job, plan.decimal)
    return found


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
