"""Recounting rules on other data."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.common.errors import InputError, counted, phrase
from basketry.common.notes import Note
from basketry.judging.adjusting import united
from basketry.judging.recount import Recounter, read_related
from basketry.measures import MEASURES
from basketry.patterns.tables import RuleTable

RECOUNTED = "Recounted on $data; the columns named mined_ hold the figures from mining."


def evaluate(rules: RuleTable, data: Any, threads: int | None) -> RuleTable:
    other, old = read_related(data, rules.origin), rules.origin
    measured = [name for name in rules.extra if name in MEASURES]
    note = Note(RECOUNTED, data=counted(other.total, "transaction"))
    origin = replace(
        old,
        transactions=other.total,
        distinct_items=len(other.names),
        notes=(*(one for one in old.notes if getattr(one, "fact", "") != RECOUNTED), note),
        source=other,
        size_check=None,
    )
    recounter = Recounter.by_name(other, old.names)
    sets = united(*rules.sides), *rules.sides
    tallies = [recounter.count(rows, threads) for rows in sets]
    recounted = rules.assemble(origin, rules.sides, tallies, _old_columns(rules))
    return recounted.with_measures(*measured) if measured else recounted


def _old_columns(rules: RuleTable) -> dict[str, NDArray[Any]]:
    """Whatever is not recounted, under names that say so."""
    old = {name: values for name, values in rules.extra.items() if name.startswith("mined_")}
    added = [name for name in rules.extra if name not in old]
    if rules.is_evaluated:  # A second evaluation still compares with the mining.
        names = [name for name in added if name not in MEASURES]
    else:
        names = list(dict.fromkeys([*rules.tally_names, *rules.usual_measures, *added]))
    for name in names:
        prefixed = f"mined_{name}"
        while prefixed in old:  # The column was added anew after an evaluation.
            prefixed += "_again"
        old[prefixed] = rules[name]
    return old


def with_data(rules: RuleTable, data: Any) -> RuleTable:
    """The rules with the transactions that they were counted in, if those are given."""
    if data is None:
        return rules
    again = evaluate(rules, data, None)
    is_same = again.origin.transactions == rules.origin.transactions
    if not (is_same and all(map(np.array_equal, again.tallies, rules.tallies))):
        raise InputError(
            "The rules were not counted in this data, as their counts in it differ. Give the same "
            f"transactions, read with the same options, or recount with {phrase('evaluate_call')}."
        )
    return rules.described(source=again.origin.source)
