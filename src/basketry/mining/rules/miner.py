"""The public miner of rules."""

from dataclasses import replace
from functools import partial
from typing import Any

from basketry.common.notes import Call, Note
from basketry.data.levels.hierarchy import categories_at
from basketry.judging.deriving import RuleLimits
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import at_hand
from basketry.mining.framework.thresholds import named, ranking_measure, searched
from basketry.mining.rules.query import AprioriRuleQuery, RuleQuery
from basketry.options.declaration import takes
from basketry.options.mining import RuleOptions
from basketry.results import Rules

_BEST_RULE_LENGTH = 4


@takes(RuleOptions)
def mine_rules(data: Any, options: RuleOptions) -> Rules:
    """Find association rules: baskets that hold the antecedent tend to hold the consequent.

    With a support threshold, every rule that meets the thresholds is returned. With none, the 1,000
    of highest leverage are, among those that have a lift above 1, have at most four items, and are
    more confident than every simpler rule for their consequent.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    return rule_run(data, options).whole()


def rule_run(data: Any, options: RuleOptions, kind: type[RuleQuery] = RuleQuery) -> Run[Rules]:
    fields = searched(data := at_hand(data, options), options, shortest=2)
    is_open = fields["min_count"] is None
    if is_open and options.max_length is None:
        fields["max_length"] = max(_BEST_RULE_LENGTH, fields["min_length"])
    limits = RuleLimits.of(options, partial(named, data))
    if options.across is not None:
        limits = replace(
            limits, categories=categories_at(options.across, data.names, data.catalogue)
        )
    query = (AprioriRuleQuery if options.is_levelwise else kind)(
        limits=limits,
        support_of=options.support_of,
        by=ranking_measure(options.by, is_open, fields["top"]),
        redundant=not is_open if options.redundant is None else bool(options.redundant),
        **fields,
    )
    return Run.of(query, options, *[_limits_of_best(query)] if is_open else [])


def _limits_of_best(query: RuleQuery) -> Note:
    best = "strongest rules (by leverage)" if query.by == "leverage" else "most frequent rules"
    simpler = "" if query.redundant else " and improve on every simpler rule"
    options = "$top or $max_length" if query.redundant else "$top, $max_length or $keep"
    return Note(
        f"Looked for the {query.top:,} {best} of up to {query.max_length} items that have a lift "
        f"above 1{simpler}.",
        f"Change that with {options}, or set $min_support to get every rule.",
        keep=Call(redundant=True),
    )
