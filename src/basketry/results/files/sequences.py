"""Saved sequential patterns and rules, rebuilt and checked."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import InputError
from basketry.data.rows import lengths_of, offsets_of
from basketry.data.sequences.gaps import Gaps
from basketry.kernels.arrays import Rows
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.patterns.sequences import SequenceRuleTable
from basketry.results.files.loading import Loaded, assembled, best_sellers_in, check_counts
from basketry.results.files.opening import ITEM_TYPES, insist, numbers_of, origin_of, sets_of


def rebuilt_sequences(
    kind: type[Loaded], description: Mapping[str, Any], table: pa.Table
) -> Loaded:
    of_sets = pa.list_(ITEM_TYPES[description["item_type"]])
    first, *others = kind.side_names
    patterns = table[first].cast(pa.list_(of_sets))
    sets = [pc.list_flatten(patterns), *(table[name].cast(of_sets) for name in others)]
    origin = origin_of(description, list(map(pc.list_flatten, sets)))
    events, *consequents = (sets_of(column, origin.names) for column in sets)
    result = assembled(kind, origin, [_tokens_of(patterns, events), *consequents], table)
    check_counts(result, table, may_overlap=True)
    try:
        Gaps.of(origin.settings)
    except InputError as error:
        raise ValueError("its gaps cannot be read") from error
    if not isinstance(result, SequenceRuleTable):
        insist(result.counts.all(), "a pattern is void")
        return result
    insist((lengths_of(result.consequents) == 1).all(), "a consequent is not one item")
    reverses = result.extra["reverse_count"]
    insist(((reverses >= 0) & (reverses <= origin.transactions)).all(), "impossible counts")
    kept_values = description.get("kept_values", {})
    insist(isinstance(kept_values, dict), "its kept_values cannot be read")
    return result.described(
        best_sellers=best_sellers_in(description, origin), kept_values=kept_values
    )


def _tokens_of(patterns: pa.ChunkedArray, events: Rows) -> Rows:
    lengths = numbers_of(pc.list_value_length(patterns))
    insist(lengths.all() and lengths_of(events).all(), "a pattern or an event is empty")
    tokens = 2 * events.items
    tokens[events.offsets[:-1]] += STARTS_EVENT
    return Rows(events.offsets[offsets_of(lengths)], tokens)
