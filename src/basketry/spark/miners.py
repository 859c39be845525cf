"""The public miners for Spark. They check their options through the local ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, types

from basketry.common.checks import whole_number
from basketry.common.errors import InputError, spell
from basketry.mining.framework.query import Run
from basketry.mining.itemsets.miner import itemset_run
from basketry.mining.rules.miner import rule_run
from basketry.mining.rules.query import RuleQuery, rules_of
from basketry.mining.sequences.miner import sequence_run
from basketry.options.mining import ItemsetOptions, RuleOptions, SearchOptions
from basketry.options.reading import Column
from basketry.options.sequences import SequenceOptions
from basketry.results import Itemsets, Rules
from basketry.results.patterns import Patterns
from basketry.results.sequences.patterns import SequencePatterns
from basketry.spark.baskets import Baskets, Columns
from basketry.spark.groups import per_group
from basketry.spark.histories import Histories
from basketry.spark.joining import joined_rules
from basketry.spark.prefixes import search_sequences
from basketry.spark.sharding import Cluster
from basketry.spark.tables import schema_of

_FOR_A_TASK: dict[str, Any] = {"threads": 1, "max_memory": "1GB", "progress": False}


def mine_itemsets(
    frame: DataFrame,
    *,
    item: Column,
    transaction: Columns = None,
    per: Columns = None,
    shards: int | None = None,
    categories: Any = None,
    **options: Any,
) -> DataFrame:
    """Find the sets of items that occur together, as a frame of `items`, `count` and `support`.

    The items are counted at once. The search runs whenever the result is used.

    Args:
        frame: The transactions. It is read twice or more, and must give the same rows each time.
        item: The column that holds an array of items, or with `transaction` an item.
        transaction: The column or columns whose values make rows one transaction.
        per: Mine the rows with each value of this column, or of these, separately.
        shards: The most tasks to search in. By default it follows the size of the data.
        categories: What `with_categories` takes, or a Spark DataFrame, for `level` and `across`.
        **options: Those of `basketry.mine_itemsets`. `threads` and `max_memory` are for each task,
            and are 1 and "1GB" by default.
    """
    baskets = Baskets.of(frame, item, transaction, per)
    checked = ItemsetOptions(**_FOR_A_TASK | options)
    return _mine(Itemsets, itemset_run, baskets, shards, categories, checked)


def mine_rules(
    frame: DataFrame,
    *,
    item: Column,
    transaction: Columns = None,
    per: Columns = None,
    shards: int | None = None,
    categories: Any = None,
    **options: Any,
) -> DataFrame:
    """Find association rules, as a frame with the columns of `basketry.Rules`.

    The options are those of `basketry.spark.mine_itemsets` and `basketry.mine_rules`.
    """
    baskets = Baskets.of(frame, item, transaction, per)
    checked = RuleOptions(**_FOR_A_TASK | options)
    return _mine(Rules, rule_run, baskets, shards, categories, checked)


def mine_sequences(
    frame: DataFrame,
    *,
    item: Column = "sequence",
    customer: Columns = None,
    time: Column | None = None,
    per: Columns = None,
    shards: int | None = None,
    **options: Any,
) -> DataFrame:
    """Find what happens in a certain order, as a frame of `sequence`, `count` and `support`.

    The items are counted at once. The search runs whenever the result is used.

    Args:
        frame: The sequences. It is read twice or more, and must give the same rows each time.
        item: The column that holds an array of events, each an item or an array of items. With
            `customer` and `time`, it holds an item or an array of them.
        customer: The column or columns whose values make rows one sequence.
        time: The column of dates, timestamps or numbers that orders a customer's rows.
        per: Mine the rows with each value of this column, or of these, separately.
        shards: The most tasks to search in. By default it follows the size of the data.
        **options: Those of `basketry.mine_sequences`. `threads` and `max_memory` are for each
            task, and are 1 and "1GB" by default.
    """
    histories = Histories.of(frame, item, customer, time, per)
    checked = SequenceOptions(**_FOR_A_TASK | options)
    shards = _checked_shards(shards, histories.per, vars(checked))
    if histories.per:
        schema = schema_of(SequencePatterns, histories.reader.kind)
        found = per_group(histories, sequence_run, checked, schema)
    else:
        found = search_sequences(histories, sequence_run(histories.statistics(), checked), shards)
    patterns = types.ArrayType(types.ArrayType(histories.item_type))
    return found.withColumn("sequence", found["sequence"].cast(patterns))


def _mine(
    result: type[Patterns],
    ask: Callable[[Any, Any], Run[Any]],
    baskets: Baskets,
    shards: int | None,
    categories: Any,
    options: SearchOptions,
) -> DataFrame:
    shards = _checked_shards(shards, baskets.per, vars(options))
    baskets = baskets.with_categories(categories, options.level)
    schema = schema_of(result, baskets.reader.kind)
    if baskets.per:
        found = per_group(baskets, ask, options, schema)
    else:
        run = ask(baskets.statistics(), options)
        cluster = Cluster(baskets, shards, run.resources.threads, run.resources.budget.limit)
        found = _search(run.query, cluster, ", ".join(schema))
    sets = types.ArrayType(baskets.item_type)
    return found.withColumns({side: found[side].cast(sets) for side in result.side_names})


def _search(query: Any, cluster: Cluster, schema: str) -> DataFrame:
    if not isinstance(query, RuleQuery):
        return cluster.search([query.plan()], query.results_of, schema)
    if query.limits.max_consequent > 1:
        return joined_rules(query, cluster)
    make = partial(rules_of, floors=query.limits.floors)
    return cluster.search(query.plans(query.scope()), make, schema)


def _checked_shards(shards: int | None, per: list[str], options: dict[str, Any]) -> int | None:
    if not per:
        _refuse_what_needs_one_machine(options)
    return None if shards is None else whole_number("shards", shards)


def _refuse_what_needs_one_machine(options: dict[str, Any]) -> None:
    if options.get("min_support") is None and options.get("min_count") is None:
        raise InputError("On Spark, give min_support or min_count, or mine per group.")
    given = options.get
    ways = "or mine per group" if "window" in options else "mine per group, or use scan"
    for name, is_given, instead in [
        ("top", given("top") is not None, "Sort the result and take its limit"),
        ("kind", given("kind") == "generators", "Use closed sets"),
        ("algorithm", given("algorithm") in ("apriori", "gsp"), "Leave it out for the same rows"),
        ("redundant", given("redundant") not in (None, True), "Leave it out"),
        (
            "support_of",
            given("support_of") == "antecedent" and given("max_consequent", 1) != 1,
            f"Use {spell(max_consequent=1)}",
        ),
    ]:
        if is_given:
            raise InputError(
                f"{spell(**{name: options[name]})} does not work across a cluster. "
                f"{instead}, {ways}."
            )
