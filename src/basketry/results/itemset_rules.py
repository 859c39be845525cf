"""`Itemsets.rules`: its options, its memory budget and its summary."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from basketry.common.checks import fraction, number, whole_number
from basketry.common.errors import InputError, TooManyResults, counted, spell
from basketry.common.memory import Budget
from basketry.data.vocabulary import with_column_values
from basketry.kernels.arrays import Flags
from basketry.results.deriving import derive_rules
from basketry.results.filtering import as_list, codes_in
from basketry.results.recounting import Recounter, read_or_scanned
from basketry.results.rules import Rules

if TYPE_CHECKING:
    from basketry.results.itemsets import Itemsets

_LEAST_BYTES_PER_RULE = 48


def rules_of(
    itemsets: "Itemsets", asked: dict[str, Any], data: Any, threads: int | None, budget: Budget
) -> Rules:
    if data is not None:
        itemsets = _with_data(itemsets, data)
    lift, longest = asked["min_lift"], asked["max_consequent"]
    limits: dict[str, Any] = {
        "min_confidence": fraction("min_confidence", asked["min_confidence"]),
        "min_lift": None if lift is None else number("min_lift", lift),
        "min_length": whole_number("min_length", asked["min_length"]),
        "max_consequent": None if longest is None else whole_number("max_consequent", longest),
    }
    sides = {side: as_list(asked[side]) for side in Rules.side_names if asked[side] is not None}
    coded: dict[str, Any] = limits | {
        side: _flags(itemsets, items) for side, items in sides.items()
    }
    batches = derive_rules(itemsets, **coded, threads=threads)
    rules = collect(batches, budget, parts_pass=not lift and "antecedent" not in sides)

    origin = itemsets.origin
    notes = [f"Derived from {counted(len(itemsets), *itemsets.noun)}."]
    if not len(rules):
        notes.append(_why_none(itemsets, coded))
    settings = {**origin.settings, **limits, **sides}
    return replace(rules, origin=replace(origin, settings=settings, notes=(*origin.notes, *notes)))


def collect(batches: Iterable[Rules], budget: Budget, parts_pass: bool) -> Rules:
    """All batches as one, unless they would pass the budget.

    If `parts_pass`, each part of a rule's consequent is known to make a rule too. One long
    consequent then proves that there are too many, well before they have been listed.
    """
    held = []
    try:
        for batch in batches:
            budget.spend(2 * batch.nbytes)  # Joining the batches copies them.
            if parts_pass and len(batch):
                budget.check((2 ** int(batch.consequents.offsets[1]) - 1) * _LEAST_BYTES_PER_RULE)
            held.append(batch)
    except TooManyResults as error:
        raise TooManyResults(
            f"{error} Ask for a higher confidence or for {spell(max_consequent=1)}, "
            "or start from fewer itemsets."
        ) from None
    return Rules.concat(held)


def _flags(itemsets: "Itemsets", items: list[object]) -> Flags:
    names = itemsets.origin.names
    codes = codes_in(itemsets.origin, list(with_column_values(names, items)))
    return np.isin(np.arange(len(names)), codes)


def _with_data(itemsets: "Itemsets", data: Any) -> "Itemsets":
    source, origin = read_or_scanned(data), itemsets.origin
    counts = Recounter(source, origin.names).count(itemsets.sets)
    if source.total != origin.transactions or not np.array_equal(counts, itemsets.counts):
        raise InputError(
            "The itemsets were not mined from this data, as their counts in it differ. "
            "Pass the same transactions, read with the same options."
        )
    return replace(itemsets, origin=replace(origin, source=source))


def _why_none(itemsets: "Itemsets", limits: dict[str, Any]) -> str:
    loosest: dict[str, Any] = limits | {"min_confidence": 0, "min_lift": None, "max_consequent": 1}
    bests = [
        (batch["confidence"].max(), batch["lift"].max())
        for batch in derive_rules(itemsets, **loosest)
        if len(batch)
    ]
    if not bests:
        return "No itemset is long enough, or has the items, to make such a rule."
    confidence, lift = np.max(bests, axis=0)
    return f"No rule passes. The best confidence is {confidence}, and the best lift {lift}."
