"""Recounting rules on other data."""

from collections.abc import Container
from dataclasses import replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from basketry.common.errors import InputError, counted
from basketry.common.notes import Note
from basketry.data import Dataset
from basketry.judging.adjusting import united
from basketry.judging.categories import at_level_of
from basketry.judging.recount import Recounter, dataset_of, read_related
from basketry.kernels.arrays import Counts
from basketry.measures import MEASURES
from basketry.patterns.tables import PatternTable, RuleColumns, RuleTable

Table = TypeVar("Table", bound=PatternTable)
AnyRules = TypeVar("AnyRules", bound=RuleColumns)

RECOUNTED = "Recounted on $data; the columns named mined_ hold the figures from mining."


def evaluate(rules: RuleTable, data: Any, threads: int | None) -> RuleTable:
    other = read_related(data, rules.origin)
    recounter = Recounter.by_name(other, rules.origin.names)
    sets = united(*rules.sides), *rules.sides
    return recounted(rules, other, [recounter.count(rows, threads) for rows in sets])


def recounted(rules: AnyRules, other: Dataset, tallies: list[Counts], **more: Counts) -> AnyRules:
    """The rules with their counts in other data, and with any `more` columns that were counted."""
    old = rules.origin
    measured = [name for name in rules.extra if name in MEASURES]
    note = Note(RECOUNTED, data=counted(other.total, other.unit))
    origin = replace(
        old,
        transactions=other.total,
        distinct_items=len(other.names),
        notes=(*(one for one in old.notes if getattr(one, "fact", "") != RECOUNTED), note),
        source=other,
        size_check=None,
        kept_values={},
    )
    made = rules.assemble(origin, rules.stored_sides, tallies, more | _old_columns(rules, more))
    return made.with_measures(*measured) if measured else made


def _old_columns(rules: RuleColumns, anew: Container[str]) -> dict[str, NDArray[Any]]:
    """Whatever is not recounted, under names that say so."""
    old = {name: values for name, values in rules.extra.items() if name.startswith("mined_")}
    added = [name for name in rules.extra if name not in old]
    if rules.is_evaluated:  # A second evaluation still compares with the mining.
        names = [name for name in added if name not in MEASURES and name not in anew]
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
        raise not_mined_from(patterns)
    return patterns.described(source=source)


def not_mined_from(patterns: PatternTable) -> InputError:
    return InputError(
        f"The {patterns.noun[1]} were not mined from this data, as their counts in it differ. "
        f"Pass the same {patterns.origin.unit}s, read with the same options."
    )
