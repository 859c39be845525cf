"""The public miners of itemsets."""

from typing import Any

from basketry.common.errors import InputError, option, spell
from basketry.common.notes import Note
from basketry.mining.framework.query import Run
from basketry.mining.framework.resources import at_hand
from basketry.mining.framework.thresholds import limits_of, searched
from basketry.mining.itemsets.hyperedges import HyperedgeQuery
from basketry.mining.itemsets.query import AprioriItemsetQuery, ItemsetQuery
from basketry.options.declaration import takes
from basketry.options.mining import DEFAULT_TOP, HyperedgeOptions, ItemsetOptions
from basketry.results import Itemsets


@takes(ItemsetOptions)
def mine_itemsets(data: Any, options: ItemsetOptions) -> Itemsets:
    """Find the sets of items that occur together.

    With a support threshold, every such set is returned. With none, the `top` most frequent are.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    return itemset_run(data, options).whole()


def itemset_run(data: Any, options: ItemsetOptions) -> Run[Itemsets]:
    fields = searched(at_hand(data, options), options, shortest=1)
    if options.is_levelwise:
        return Run.of(
            AprioriItemsetQuery(kind=options.kind, trace=options.trace, **fields), options
        )
    if options.trace:
        raise InputError(f"{option('trace')} needs {spell(algorithm='apriori')}.")
    query = ItemsetQuery(kind=options.kind, **fields)
    if query.min_count or options.top:
        return Run.of(query, options)
    fact = f"Looked for the {DEFAULT_TOP:,} most frequent sets."
    how = "Set $top for another number, or $min_support for all above a threshold."
    return Run.of(query, options, Note(fact, how))


@takes(HyperedgeOptions)
def mine_hyperedges(data: Any, options: HyperedgeOptions) -> Itemsets:
    """Find frequent sets whose items predict each other.

    A set's `confidence` is the mean over its rules, with each item in turn as the consequent. Sets
    have two items or more unless `min_length` is 1. A support threshold is needed.
    """
    if options.min_support is None and options.min_count is None:
        raise InputError(
            f"Hyperedges need {option('min_support')} or {option('min_count')}, "
            "as rare coincidences are fully confident. A survey shows what each threshold yields."
        )
    fields = limits_of(at_hand(data, options), options, shortest=2)
    query = HyperedgeQuery(min_confidence=options.min_confidence or 0.0, **fields)
    return Run.of(query, options).whole()
