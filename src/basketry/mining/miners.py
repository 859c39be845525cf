"""The public miners. Each checks its options, and puts the query that they make."""

from collections.abc import Callable
from typing import Any

from basketry.common.checks import number, whole_number
from basketry.common.errors import InputError, option, series, spell
from basketry.common.limits import NEVER
from basketry.data.vocabulary import Items
from basketry.measures import lookup
from basketry.mining import options
from basketry.mining.eclat.plan import ItemStatistics
from basketry.mining.eclat.search import at_hand
from basketry.mining.framework.query import Call
from basketry.mining.framework.resources import Resources
from basketry.mining.itemsets.hyperedges import HyperedgeQuery
from basketry.mining.itemsets.query import KINDS, ItemsetQuery
from basketry.mining.options import DEFAULT_TOP
from basketry.mining.rules.query import RuleQuery
from basketry.results import Itemsets, Rules

ALGORITHMS = ("auto", "apriori")
BEST_RULE_LENGTH = 4


def ask_itemsets(
    data: Any,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    top: int | None = None,
    kind: str = "frequent",
    min_length: int | None = None,
    max_length: int | None = None,
    include: Items | None = None,
    exclude: Items | None = None,
    algorithm: str = "auto",
    trace: Callable[[str], None] | None = None,
    threads: int | None = None,
    max_memory: float | str | None = None,
    progress: bool = True,
) -> Call[Itemsets]:
    """Find the sets of items that occur together.

    With a support threshold, every such set is returned. With none, the `top` most frequent are.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.
        min_support: The least share of transactions that hold a set, inclusive and exact.
        min_count: The same as a number of transactions.
        top: Return only this many, best first. It is 1,000 when there is no threshold.
        kind: "frequent"; "closed" (no superset is as frequent); "maximal" (no superset is
            frequent); or "generators" (every subset is more frequent).
        min_length: The fewest items in a set.
        max_length: The most items in a set.
        include: Items that every set must hold.
        exclude: Items to ignore. The name of a table's column stands for all its values.
        algorithm: "auto", or "apriori" for the classic level-wise search. The rows are the same.
        trace: With "apriori", called with a line of text for each step.
        threads: How many cores to use. By default, all.
        max_memory: The most that the result may take, in bytes or as text such as "2GB". By
            default, half of what is available.
        progress: Whether long work shows a bar on a terminal or in a notebook.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    resources = options.resources(threads, max_memory, progress)
    shared, settings = _shared(
        data, resources, min_support, min_count, top, include, exclude, algorithm
    )
    shortest, longest = options.lengths(min_length, max_length, 1)
    if trace and algorithm != "apriori":
        raise InputError(f"{option('trace')} needs {spell(algorithm='apriori')}.")
    kind = options.choice("kind", kind, KINDS)
    query = ItemsetQuery(min_length=shortest, max_length=longest, kind=kind, trace=trace, **shared)
    settings |= {"kind": kind, **_length_settings(shortest, longest)}
    notes: tuple[str, ...] = ()
    if query.min_count is None and top is None:
        notes = (
            f"Looked for the {DEFAULT_TOP:,} most frequent sets. Set {option('top')} for "
            f"another number, or {option('min_support')} for all above a threshold.",
        )
    return Call(query, resources, settings, notes)


def ask_rules(
    data: Any,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    top: int | None = None,
    by: str | None = None,
    redundant: bool | None = None,
    min_confidence: float | None = None,
    min_lift: float | None = None,
    support_of: str = "rule",
    min_length: int | None = None,
    max_length: int | None = None,
    max_consequent: int | None = 1,
    antecedent: Items | None = None,
    consequent: Items | None = None,
    include: Items | None = None,
    exclude: Items | None = None,
    algorithm: str = "auto",
    threads: int | None = None,
    max_memory: float | str | None = None,
    progress: bool = True,
) -> Call[Rules]:
    """Find association rules: baskets that hold the antecedent tend to hold the consequent.

    With a support threshold, every rule that meets the thresholds is returned. With none, the 1,000
    of highest leverage are, among those that have a lift above 1, have at most four items, and are
    more confident than every simpler rule for their consequent.

    Args:
        data: What `read` or `scan` gave, or anything that `read` takes without options.
        min_support: The least share of transactions that hold both sides, inclusive and exact.
        min_count: The same as a number of transactions.
        top: Return only this many, best first. It is 1,000 when there is no threshold.
        by: The measure that ranks rules: "leverage" by default, "support", or with a support
            threshold any other.
        redundant: Whether to keep rules that a simpler one matches in confidence. By default they
            are kept only with a support threshold.
        min_confidence: The least share of the antecedent's transactions that hold the consequent.
        min_lift: The least ratio of confidence to the consequent's own support.
        support_of: "rule", or "antecedent" to apply the support threshold to that side alone.
        min_length: The fewest items on both sides together: 2, or 1 for empty antecedents too.
        max_length: The most items on both sides together.
        max_consequent: The most items in a consequent. None lifts the limit.
        antecedent: The items, or columns of a table, allowed in an antecedent.
        consequent: The same for a consequent.
        include: Items that every rule must hold, on either side.
        exclude: Items to ignore. The name of a table's column stands for all its values.
        algorithm: "auto", or "apriori" for the classic level-wise search. The rows are the same.
        threads: How many cores to use. By default, all.
        max_memory: The most that the result may take, in bytes or as text such as "2GB". By
            default, half of what is available.
        progress: Whether long work shows a bar on a terminal or in a notebook.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    resources = options.resources(threads, max_memory, progress)
    shared, settings = _shared(
        data, resources, min_support, min_count, top, include, exclude, algorithm
    )
    data, is_open = shared["data"], shared["min_count"] is None
    shortest, longest = options.lengths(min_length, max_length, 2)
    if is_open and max_length is None:
        longest = max(BEST_RULE_LENGTH, shortest)
    query = RuleQuery(
        min_length=shortest,
        max_length=longest,
        antecedent=options.any_of(data, antecedent, True),
        consequent=options.any_of(data, consequent, True),
        min_confidence=options.confidence(min_confidence),
        min_lift=0.0 if min_lift is None else number("min_lift", min_lift),
        support_of=options.choice("support_of", support_of, ("rule", "antecedent")),
        max_consequent=NEVER
        if max_consequent is None
        else whole_number("max_consequent", max_consequent),
        by=_ranking(by, is_open, shared["top"]),
        redundant=not is_open if redundant is None else bool(redundant),
        **shared,
    )
    settings |= {
        "by": query.by if query.top else None,
        "redundant": query.redundant,
        "min_confidence": query.min_confidence,
        "min_lift": None if min_lift is None else query.min_lift,
        "support_of": support_of,
        **_length_settings(shortest, longest),
        "max_consequent": None if max_consequent is None else query.max_consequent,
        "antecedent": None if antecedent is None else options.names_of(data, query.antecedent),
        "consequent": None if consequent is None else options.names_of(data, query.consequent),
    }
    notes = (_limits_of_best(query),) if is_open else ()
    return Call(query, resources, settings, notes)


def ask_hyperedges(
    data: Any,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    exclude: Items | None = None,
    threads: int | None = None,
    max_memory: float | str | None = None,
    progress: bool = True,
) -> Call[Itemsets]:
    """Find frequent sets whose items predict each other.

    A set's `confidence` is the mean over its rules, with each item in turn as the consequent. Sets
    have two items or more unless `min_length` is 1. A support threshold is needed. The other
    options are those of `mine_itemsets`.
    """
    if min_support is None and min_count is None:
        raise InputError(
            f"Hyperedges need {option('min_support')} or {option('min_count')}, "
            "as rare coincidences are fully confident. A survey shows what each threshold yields."
        )
    resources = options.resources(threads, max_memory, progress)
    shared, settings = _shared(data, resources, min_support, min_count, None, None, exclude, "auto")
    shortest, longest = options.lengths(min_length, max_length, 2)
    least = options.confidence(min_confidence)
    query = HyperedgeQuery(min_length=shortest, max_length=longest, min_confidence=least, **shared)
    settings |= {
        "kind": "hyperedges",
        "min_confidence": least,
        **_length_settings(shortest, longest),
    }
    return Call(query, resources, settings, ())


def _shared(
    data: Any,
    resources: Resources,
    min_support: float | None,
    min_count: int | None,
    top: int | None,
    include: Items | None,
    exclude: Items | None,
    algorithm: str,
) -> tuple[dict[str, Any], dict[str, object]]:
    """The fields that all questions have, and the settings that describe them."""
    data = data if isinstance(data, ItemStatistics) else at_hand(data, resources)
    count = options.threshold(min_support, min_count, data.total)
    if top is not None or count is None:
        top = DEFAULT_TOP if top is None else whole_number("top", top)
    if options.choice("algorithm", algorithm, ALGORITHMS) == "apriori" and count is None:
        raise InputError(f"Apriori needs {option('min_support')} or {option('min_count')}.")
    included, usable = options.included_and_usable(data, include, exclude)
    given = {"min_count": count, "top": top, "algorithm": algorithm}
    settings: dict[str, object] = {
        "min_support": None if min_support is None else float(min_support),
        **given,
        "include": options.names_of(data, included) or None,
        "exclude": options.names_of(data, ~usable) or None,
    }
    return {"data": data, "included": included, "usable": usable, **given}, settings


def _length_settings(shortest: int, longest: int) -> dict[str, object]:
    return {"min_length": shortest, "max_length": None if longest == NEVER else longest}


def _ranking(by: str | None, is_open: bool, top: int | None) -> str:
    name = "leverage" if by is None else lookup(by).name
    if is_open and name not in ("leverage", "support"):
        raise InputError(
            f"Ranking by {name} needs {option('min_support')} or {option('min_count')}: "
            "with no support threshold, rare coincidences would win."
        )
    if by is not None and top is None:
        raise InputError(
            f"{option('by')} ranks the best rules, so say how many, as in {spell(top=100)}."
        )
    return name


def _limits_of_best(query: RuleQuery) -> str:
    best = "strongest rules (by leverage)" if query.by == "leverage" else "most frequent rules"
    limits, lifts = "have a lift above 1", [option("top"), option("max_length")]
    if not query.redundant:
        limits += " and improve on every simpler rule"
        lifts.append(spell(redundant=True))
    return (
        f"Looked for the {query.top:,} {best} of up to {query.max_length} items that "
        f"{limits}. Change that with {series(lifts, 'or')}, "
        f"or set {option('min_support')} to get every rule."
    )
