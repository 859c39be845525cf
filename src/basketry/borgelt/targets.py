"""Each target as a query to the library, and the figures that its lines show."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from basketry.borgelt.appearances import Appearances, Side
from basketry.borgelt.arguments import Settings
from basketry.borgelt.equal_rows import EqualRows
from basketry.borgelt.lines import Figure, Lines
from basketry.common.limits import NEVER
from basketry.data import Dataset
from basketry.data.rows import lengths_of
from basketry.judging.deriving import RuleLimits
from basketry.kernels.arrays import Counts, Flags
from basketry.mining.framework.resources import Resources
from basketry.mining.framework.thresholds import least_count
from basketry.mining.itemsets.hyperedges import HyperedgeQuery
from basketry.mining.itemsets.query import AprioriItemsetQuery, ItemsetQuery
from basketry.mining.rules.query import AprioriRuleQuery, RuleQuery
from basketry.results import Itemsets, Rules

_LEVELWISE = (AprioriItemsetQuery, AprioriRuleQuery)


def share(percent: Fraction) -> float:
    """Converted exactly, so that 11 of 1,000 meets 1.1%."""
    return float(percent / 100)


def min_count_of(settings: Settings, total: int) -> int:
    if settings.support < 0:
        return min(math.ceil(-settings.support), NEVER)
    return least_count(share(settings.support), total)


def rarest_needed(settings: Settings, total: int) -> int:
    """The least count of an item in any result. A head may be rarer than -s, unless -o is given."""
    min_count = min_count_of(settings, total)
    if settings.target != "rules" or settings.original_support:
        return min_count
    return least_count(share(settings.confidence), min_count)


def find(
    settings: Settings,
    data: Dataset,
    whole: Dataset,
    appearances: Appearances,
    resources: Resources,
) -> Iterator[Lines]:
    """The results in batches. `whole` is the data with its infrequent items too."""
    usable = appearances.allowed(data.names, Side.EITHER)
    shared: dict[str, Any] = {
        "data": data,
        "min_count": min_count_of(settings, data.total),
        "min_length": min(settings.min_length, NEVER),
        "max_length": min(settings.max_length, NEVER),
        "included": np.zeros(len(usable), bool),
        "usable": usable,
    }
    confidence = share(settings.confidence)
    of_itemsets, of_rules = _LEVELWISE if settings.on_disk else (ItemsetQuery, RuleQuery)
    if settings.target == "rules":
        body, head = (appearances.allowed(data.names, side) for side in (Side.BODY, Side.HEAD))
        limits = RuleLimits(body, head).with_floors(confidence=confidence)
        support_of = "rule" if settings.original_support else "antecedent"
        for rules in of_rules(limits=limits, support_of=support_of, **shared).batches(resources):
            yield _rule_lines(settings, rules)
    elif settings.target == "hyperedges":
        query = HyperedgeQuery(min_confidence=confidence, of_itemsets=of_itemsets, **shared)
        for sets in query.batches(resources):
            yield _set_lines(settings, sets, [Figure(shares=sets["confidence"])])
    else:
        equal_rows = None
        if settings.both_supports:
            bounds = shared["min_count"], shared["max_length"]
            equal_rows = EqualRows(whole, usable, *bounds, on_disk=settings.on_disk)
        for sets in of_itemsets(kind=settings.target, within_length=True, **shared).batches(
            resources
        ):
            equal = [_support(settings, equal_rows.count(sets), data.total)] if equal_rows else []
            yield _set_lines(settings, sets, equal)


def _set_lines(settings: Settings, sets: Itemsets, more: list[Figure]) -> Lines:
    total = sets.origin.transactions
    figures = [_support(settings, sets.counts, total), *more]
    return Lines(
        sets.origin.names, sets.sets, None, figures, _is_rare_enough(settings, sets.counts, total)
    )


def _rule_lines(settings: Settings, rules: Rules) -> Lines:
    total = rules.origin.transactions
    support = rules.counts if settings.original_support else rules.antecedent_counts
    supports = [rules.counts, rules.antecedent_counts] if settings.both_supports else [support]
    figures = [_support(settings, counts, total) for counts in supports]
    figures.append(Figure(shares=rules["confidence"]))
    if settings.print_lift:
        figures.append(Figure(shares=rules["lift"]))
    is_kept = _is_rare_enough(settings, support, total)
    if settings.measure:
        has_body = lengths_of(rules.antecedents) > 0
        values = np.where(has_body, rules[settings.measure], 0.0)
        is_kept &= ~has_body | (values >= share(settings.least_value))
        if settings.print_measure:
            figures.append(Figure(shares=values))
    return Lines(rules.origin.names, rules.antecedents, rules.consequents.items, figures, is_kept)


def _support(settings: Settings, counts: Counts, total: int) -> Figure:
    if settings.support < 0:
        return Figure(counts=counts)
    return Figure(counts / total, counts if settings.absolute else None)


def _is_rare_enough(settings: Settings, counts: Counts, total: int) -> Flags:
    if settings.max_support < 0:
        return counts <= min(math.floor(-settings.max_support), total)
    return counts / total <= share(settings.max_support)
