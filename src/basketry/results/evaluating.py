"""Recounting rules on other data."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from basketry.common.errors import counted
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Rows
from basketry.measures import MEASURES
from basketry.results.recounting import Recounter, read_related

if TYPE_CHECKING:
    from basketry.results.rules import Rules

_RECOUNTED = "Recounted on"


def evaluate(rules: "Rules", data: Any, threads: int | None) -> "Rules":
    other, old = read_related(data, rules.origin), rules.origin
    measured = [name for name in rules.extra if name in MEASURES]
    note = (
        f"{_RECOUNTED} {counted(other.total, 'transaction')}; "
        "the columns named mined_ hold the figures from mining."
    )
    origin = replace(
        old,
        transactions=other.total,
        distinct_items=len(other.names),
        notes=(*(one for one in old.notes if not one.startswith(_RECOUNTED)), note),
        source=other,
    )
    recounter = Recounter(other, old.names)
    sets = _unite(rules.antecedents, rules.consequents), *rules.sides
    tallies = [recounter.count(rows, threads) for rows in sets]
    recounted = rules.assemble(origin, rules.sides, tallies, _old_columns(rules))
    return recounted.with_measures(*measured) if measured else recounted


def _old_columns(rules: "Rules") -> dict[str, NDArray[Any]]:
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


def _unite(left: Rows, right: Rows) -> Rows:
    """Each row of `left`, followed by the same row of `right`."""
    places = left.offsets[1:].repeat(lengths_of(right))
    return Rows(left.offsets + right.offsets, np.insert(left.items, places, right.items))
