"""Rules with longer consequents: split each frequent set in two, and join the parts' counts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from basketry.data.arrow import to_numpy
from basketry.judging.deriving import RuleLimits, splits_of
from basketry.kernels.arrays import Rows
from basketry.kernels.eclat.targets import FREQUENT
from basketry.mining.eclat.plan import Plan
from basketry.mining.itemsets.query import itemsets_of
from basketry.mining.rules.query import RuleQuery
from basketry.patterns.frames import decoded
from basketry.patterns.selection import holds_all
from basketry.reading.encoding.items import unpack
from basketry.results import Itemsets, Origin, Rules
from basketry.spark.baskets import Batches
from basketry.spark.sharding import Cluster
from basketry.spark.tables import schema_of


def joined_rules(query: RuleQuery, cluster: Cluster) -> DataFrame:
    scope, kind, total = query.scope(), cluster.baskets.reader.kind, query.data.total
    plan = Plan(scope, FREQUENT, query.min_count or 1, max_length=query.max_length)
    sets = cluster.search([plan], itemsets_of, ", ".join(schema_of(Itemsets, kind)))
    limits = replace(query.limits.among(scope.codes), min_length=query.min_length)
    origin = Origin(scope.names, total, len(scope.names))
    split = partial(_split, origin, limits, scope.positions(query.included))
    rules = sets.mapInArrow(split, ", ".join(schema_of(Rules, kind)[:3]))
    for side in Rules.side_names:
        counts = sets.select(sql.col("items").alias(side), sql.col("count").alias(f"{side}_count"))
        # Only an empty antecedent has no match.
        rules = rules.join(counts, side, "left").fillna(total, [f"{side}_count"])
    count, body, head = (sql.col(name).cast("double") for name in Rules.tally_names)
    measures = {
        "support": count / total,
        "confidence": count / body,
        "lift": count * total / (body * head),
    }
    rules = rules.select(*Rules.side_names, *Rules.tally_names).withColumns(measures)
    for name, least in limits.floors.items():
        rules = rules.where(rules[name] >= least)
    return rules


def _split(
    origin: Origin, limits: RuleLimits, included: tuple[int, ...], batches: Batches
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        offsets, items = unpack(batch["items"])
        codes = to_numpy(pc.index_in(items.cast(origin.names.type), origin.names))
        sets = Itemsets(origin, Rows(offsets, codes), to_numpy(batch["count"]))
        for rules in splits_of(sets.where(holds_all(sets, [sets.sets], included)), limits):
            table = Rules.of(rules).to_arrow().select([*Rules.side_names, "count"])
            yield from decoded(table).to_batches()
