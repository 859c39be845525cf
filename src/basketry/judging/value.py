"""What rules bring in."""

import numpy as np

from basketry.common.errors import InputError, option
from basketry.common.threads import run_all, spans
from basketry.data import Dataset, Transactions
from basketry.data.rows import lengths_of, offsets_of
from basketry.judging.bitmaps import batches_of, work_for
from basketry.kernels.arrays import Floats, RowIds
from basketry.kernels.bitmaps import words_for
from basketry.kernels.rules.strata import Values, add_revenues
from basketry.measures.contingency import ratio
from basketry.patterns.tables import RuleTable

OVERLAPPING = "Rules share transactions, so their revenues do not add up."
_WORDS_PER_TASK = 1 << 22


def value_columns(rules: RuleTable, data: Dataset, expected: Floats) -> dict[str, Floats]:
    revenue = np.zeros(len(rules))
    for chunk in data.chunks():
        if "revenue" not in chunk.amounts:
            raise InputError(
                f"Value needs money: read the order lines with {option('price')} and "
                f"{option('quantity')}, or with {option('amount')}."
            )
        for batch in batches_of(rules, np.arange(len(rules)), words_for(len(chunk))):
            revenue[batch] += _revenues(rules, batch, chunk)
    audience = rules.antecedent_counts - rules.counts
    return {
        "revenue": revenue,
        "extra_revenue": revenue * (1 - expected / np.maximum(rules.counts, 1)),
        "audience": audience,
        "opportunity": audience * np.nan_to_num(ratio(revenue, rules.antecedent_counts)),
    }


def _revenues(rules: RuleTable, batch: RowIds, chunk: Transactions) -> Floats:
    width, revenues = words_for(len(chunk)), np.zeros(len(batch))
    work, slots = work_for(rules, batch, [(chunk, np.arange(len(chunk)))], width)
    is_sold = np.zeros(len(work.bitmaps), bool)
    is_sold[work.consequents.items] = True
    entries = np.flatnonzero(is_sold[slots][chunk.rows.items])
    items = slots[chunk.rows.items[entries]]
    amounts = chunk.amounts["revenue"] * chunk.row_weights.repeat(lengths_of(chunk.rows))
    values = Values(
        offsets_of(np.bincount(items, minlength=len(is_sold))),
        amounts[entries[np.argsort(items, kind="stable")]],
    )
    run_all(
        lambda span: add_revenues(
            work, np.arange(*span), values, np.empty(width, np.uint64), revenues
        ),
        spans(len(batch), _WORDS_PER_TASK // max(width, 1) + 1),
    )
    return revenues
