"""Rules with longer consequents: split each frequent set in two, and join the parts' counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.rows import rows_of_matrix
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, Flags, ItemCodes
from basketry.kernels.eclat.targets import FREQUENT
from basketry.mining.eclat.plan import Plan
from basketry.mining.itemsets.query import itemsets_of
from basketry.mining.rules.query import RuleQuery
from basketry.results import Itemsets, Rules
from basketry.results.frames import coded_lists, decoded
from basketry.spark.baskets import Batches
from basketry.spark.sharding import Cluster
from basketry.spark.tables import schema_of


def joined_rules(query: RuleQuery, cluster: Cluster) -> DataFrame:
    scope, kind, total = query.scope(), cluster.baskets.reader.kind, query.data.total
    plan = Plan(scope, FREQUENT, query.min_count or 1, max_length=query.max_length)
    sets = cluster.search([plan], itemsets_of, ", ".join(schema_of(Itemsets, kind)))
    splitter = _Splitter(
        scope.names,
        query.antecedent[scope.codes],
        query.consequent[scope.codes],
        query.included[scope.codes],
        query.min_length,
        query.max_consequent,
    )
    rules = sets.mapInArrow(splitter.split, ", ".join(schema_of(Rules, kind)[:3]))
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
    return rules.where((rules.confidence >= query.min_confidence) & (rules.lift >= query.min_lift))


@dataclass(frozen=True)
class _Splitter:
    names: pa.Array
    antecedent: Flags
    consequent: Flags
    included: Flags
    min_length: int
    max_consequent: int

    def split(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            lists, counts = batch["items"], to_numpy(batch["count"])
            items, lengths = lists.flatten().dictionary_encode(), to_numpy(lists.value_lengths())
            codes = recode(items.dictionary.cast(self.names.type), self.names)[
                to_numpy(items.indices)
            ]
            for length in np.unique(lengths[lengths >= self.min_length]).tolist():
                sets = codes[(lengths == length).repeat(lengths)].reshape(-1, length)
                holds_all = self.included[sets].sum(axis=1) == self.included.sum()
                yield from self._rules(sets[holds_all], counts[lengths == length][holds_all])

    def _rules(self, sets: ItemCodes, counts: Counts) -> Iterator[pa.RecordBatch]:
        length = sets.shape[1]
        for size in range(1, min(self.max_consequent, length - (self.min_length > 1)) + 1):
            for heads in map(list, combinations(range(length), size)):
                left, right = np.delete(sets, heads, axis=1), sets[:, heads]
                kept = self.antecedent[left].all(axis=1) & self.consequent[right].all(axis=1)
                sides = [
                    coded_lists(rows_of_matrix(side[kept]), self.names) for side in (left, right)
                ]
                table = pa.table([*sides, from_numpy(counts[kept])], [*Rules.side_names, "count"])
                yield from decoded(table).to_batches()
