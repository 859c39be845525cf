"""Recounting rules on other data."""

from dataclasses import replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from basketry.common.errors import InputError, counted
from basketry.common.notes import Note
from basketry.judging.adjusting import united
from basketry.judging.categories import at_level_of
from basketry.judging.recount import Recounter, dataset_of, read_related
from basketry.measures import MEASURES
from basketry.patterns.tables import PatternTable, RuleTable

Table = TypeVar("Table", bound=PatternTable)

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


def with_data(patterns: Table, data: Any) -> Table:
    """The patterns with the transactions that they were counted in, if those are given."""
    if data is None:
        return patterns
    origin, wholes = patterns.origin, reduce(united, patterns.sides)
    source = at_level_of(origin, dataset_of(data))
    counts = Recounter.by_name(source, origin.names).count(wholes)
    if source.total != origin.transactions or not np.array_equal(counts, patterns.counts):
        raise InputError(
            f"The {patterns.noun[1]} were not mined from this data, as their counts in it differ. "
            "Pass the same transactions, read with the same options."
        )
    return patterns.described(source=source)
