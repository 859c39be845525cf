"""mlxtend's `association_rules`."""

import math
from array import array
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from basketry.common.errors import InputError, quoted, unknown
from basketry.common.garbage import without_collection
from basketry.common.limits import NEVER
from basketry.common.memory import Budget
from basketry.data.arrow import from_numpy
from basketry.data.index.set_index import SetIndex
from basketry.data.rows import offsets_of
from basketry.judging.deriving import RuleLimits, collect, derive_rules, splits_of
from basketry.kernels.arrays import Floats, Rows
from basketry.measures import Contingency, lookup
from basketry.mlxtend.reloading import as_frozensets
from basketry.results import Itemsets, Origin

Sets = list[frozenset[Any]]

METRICS = (
    "antecedent support",
    "consequent support",
    "support",
    "confidence",
    "lift",
    "representativity",
    "leverage",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
)
_RENAMED = {
    "antecedent support": "coverage",
    "consequent support": "prior",
    "zhangs_metric": "zhang",
}
_SIDES = ["antecedents", "consequents"]
_MOST_TRANSACTIONS = 1 << 26
_MOST_COLUMNS = 1 << 16
_LOST_IN_TEXT = 1e-15
"""A support may be this far off after `read_csv`, or a spreadsheet's 15 digits."""


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = METRICS,
) -> pd.DataFrame:
    """The rules over a frame of `support` and `itemsets` whose `metric` reaches the threshold."""
    if isinstance(num_itemsets, str):
        raise InputError(f"The second argument is num_itemsets. Write metric={num_itemsets!r}.")
    if null_values and df_orig is None:
        raise TypeError("null_values=True needs the one-hot frame, as df_orig.")
    if null_values and pd.isna(df_orig).any(axis=None):
        raise InputError("null_values=True is not supported. Fill the gaps before mining.")
    if not len(df):
        raise InputError("No rules can come from an empty frame. Mine with a lower min_support.")
    if not {"support", "itemsets"} <= set(df.columns):
        raise InputError("Pass what a miner returned: a frame of 'support' and 'itemsets'.")
    for name in [*return_metrics] if support_only else [metric, *return_metrics]:
        if name not in METRICS:
            raise unknown("metric", name, METRICS)
    sets = as_frozensets(df["itemsets"].tolist())
    supports = df["support"].to_numpy(np.float64)
    if support_only:
        splits = _splits(dict(zip(sets, supports.tolist(), strict=True)), min_threshold)
        rules = splits.reindex(columns=list(dict.fromkeys([*_SIDES, *return_metrics, "support"])))
    else:
        rules = _measured_rules(sets, supports, metric, min_threshold, return_metrics)
    return rules if len(rules) else pd.DataFrame(columns=[*_SIDES, *return_metrics])


def _splits(supports: dict[frozenset[Any], float], least: float) -> pd.DataFrame:
    sets = [whole for whole, support in supports.items() if support >= least]
    itemsets, labels = _as_itemsets(sets, np.array([supports[whole] for whole in sets]))
    rules = collect(splits_of(itemsets, _any_rule(itemsets)), Budget(), parts_pass=True)
    with without_collection():
        sides = {
            name: [frozenset(labels[items[a:b]]) for a, b in pairwise(offsets.tolist())]
            for name, (offsets, items) in zip(_SIDES, rules.sides, strict=True)
        }
    return pd.DataFrame(
        sides | {"support": [supports[a | c] for a, c in zip(*sides.values(), strict=True)]}
    )


def _any_rule(itemsets: Itemsets) -> RuleLimits:
    every = np.ones(len(itemsets.origin.names), bool)
    return RuleLimits(every, every, max_consequent=NEVER)


def _measured_rules(
    sets: Sets, supports: Floats, metric: str, least: float, metrics: Sequence[str]
) -> pd.DataFrame:
    itemsets, _ = _as_itemsets(sets, supports)
    index, given = SetIndex(itemsets.sets), np.fromiter(sets, object, len(sets))
    if (index.firsts != np.arange(len(sets))).any():  # As in mlxtend, a set's last row counts.
        last = dict(zip(sets, supports, strict=True))
        return _measured_rules(list(last), np.array(list(last.values())), metric, least, metrics)
    limits = _any_rule(itemsets).with_floors(confidence=least if metric == "confidence" else 0)
    batches = derive_rules(itemsets, limits, index=index)
    if metric != "confidence":
        batches = (batch.where(_metric(metric, batch.contingency) >= least) for batch in batches)
    try:
        rules = collect(batches, Budget(), parts_pass=metric in ("confidence", "support"))
    except InputError:  # A subset is missing, and there are no transactions to count it in.
        raise KeyError(_lacking(sets)) from None
    table = rules.contingency
    sides = {name: given[index.find(side)] for name, side in zip(_SIDES, rules.sides, strict=True)}
    return pd.DataFrame(sides | {name: _metric(name, table) for name in metrics}, copy=False)


def _lacking(sets: Sets) -> str:
    known = {frozenset(), *sets}
    parts = (whole - {item} for whole in sets for item in whole)
    absent = next(part for part in parts if part not in known)
    return (
        f"Rules need the support of every subset of an itemset, but the frame has no row for "
        f"{{{quoted(sorted(absent, key=repr))}}}. fpmax leaves subsets out, as does filtering the "
        "rows. Mine with fpgrowth and filter the rules, or pass support_only=True."
    )


def _metric(name: str, table: Contingency) -> Floats:
    if name == "representativity":  # The share of rows with no gap, which is all of them.
        return np.ones(table.shape)
    values = lookup(_RENAMED.get(name, name))(table)
    if name == "conviction":  # In mlxtend, also when the consequent is in every transaction.
        values[table.both == table.antecedent] = np.inf
    return values


def _as_itemsets(sets: Sets, supports: Floats) -> tuple[Itemsets, NDArray[np.object_]]:
    """The sets under codes, and the label of each code."""
    lengths = np.fromiter(map(len, sets), np.int64, len(sets))
    codes, labels = _codes_of(list(chain.from_iterable(sets)))
    keys = np.arange(0, len(sets) << 32, 1 << 32).repeat(lengths) | codes
    keys.sort()
    counts, total = _as_counts(supports)
    origin = Origin(from_numpy(np.arange(len(labels))), total, len(labels))
    return Itemsets(origin, Rows(offsets_of(lengths), keys.astype(np.int32)), counts), labels


def _codes_of(items: list[Any]) -> tuple[NDArray[Any], NDArray[np.object_]]:
    """Column numbers, which the miners give by default, are their own codes."""
    with suppress(TypeError, OverflowError):
        numbers = np.frombuffer(array("I", items), np.uint32)
        if numbers.max(initial=0) < _MOST_COLUMNS:
            return numbers, np.arange(int(numbers.max(initial=0)) + 1).astype(object)
    codes, labels = pd.factorize(np.fromiter(items, object, len(items)), use_na_sentinel=False)
    return np.asarray(codes), labels


def _as_counts(supports: Floats) -> tuple[NDArray[Any], int]:
    """The counts and total behind the supports, which make thresholds exact; else shares of 1."""
    if not np.isfinite(supports).all():
        return supports, 1
    total = 1
    while len(unexplained := supports[~_are_shares(supports, total)]):
        needed = Fraction(unexplained[0]).limit_denominator(_MOST_TRANSACTIONS).denominator
        if total % needed == 0 or (total := math.lcm(total, needed)) > _MOST_TRANSACTIONS:
            return supports, 1
    return np.rint(supports * total).astype(np.int64), total


def _are_shares(supports: Floats, total: int) -> NDArray[np.bool_]:
    return np.isclose(np.rint(supports * total) / total, supports, rtol=0, atol=_LOST_IN_TEXT)
