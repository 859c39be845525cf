"""Whether a finding rests on one customer, or on one order."""

from collections.abc import Sequence

import numpy as np

from basketry.data import Transactions
from basketry.data.attributes import ordered_values
from basketry.data.rows import flagged_in, lengths_of
from basketry.data.vocabulary import recode
from basketry.patterns.origin import Origin
from basketry.reporting.findings.card import percent

_LARGE_SHARE, _OUTSIZE = 0.25, 1.5


def concentration(origin: Origin, items: Sequence[int], paying: Sequence[int] = ()) -> list[str]:
    """A warning about the transactions with all these items, or about what some of them paid."""
    if not isinstance(data := origin.source, Transactions):
        return []
    code_of, codes = recode(origin.names.take(list(items)), data.names), np.arange(len(data.names))
    holds = flagged_in(data.rows, np.isin(codes, code_of)) == len(items)
    amounts, what = data.row_weights * holds, "these"
    if paying and "revenue" in data.amounts:
        is_paying = np.isin(codes, code_of[np.isin(items, paying)])[data.rows.items]
        owners = np.arange(len(data)).repeat(lengths_of(data.rows))[is_paying]
        amounts, what = (
            amounts * np.bincount(owners, data.amounts["revenue"][is_paying], len(data)),
            "this money",
        )
    elif "customer" not in data.row_columns:
        return []
    sources = {"order": amounts[holds]} if paying else {}
    if "customer" in data.row_columns:
        customers = ordered_values(data.row_columns["customer"].filter(holds))[1]
        sources["customer"] = np.bincount(customers[customers >= 0], amounts[holds][customers >= 0])
    for source, parts in sources.items():
        share = parts.max(initial=0) / (amounts.sum() or 1)
        if share >= max(_LARGE_SHARE, _OUTSIZE / max(holds.sum(), 1)):
            return [f"One {source} accounts for {percent(share)} of {what}."]
    return []
