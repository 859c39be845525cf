"""Which sequences each pattern or rule applies to."""

from typing import Any

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_numpy
from basketry.data.sequences.index import SequenceIndex
from basketry.judging.sequences.recount import (
    counts_in,
    ends_in,
    index_of,
    related_sequences,
    sequence_of,
)
from basketry.kernels.arrays import RowIds, Rows
from basketry.patterns.sequences import SequenceRuleTable
from basketry.patterns.tables import PatternTable
from basketry.results.listings import Matches
from basketry.results.matches import Room


def matches(patterns: PatternTable, data: Any, max_memory: int | str | None) -> Matches:
    """Pairs of a `row` and a `sequence`. `has_consequent` says whether the whole rule is held."""
    room, other = Room(patterns, max_memory), related_sequences(data, patterns.origin)
    index, ids, sought = index_of(other, patterns.origin), other.id_column(), patterns.stored_sides
    room.take(int(counts_in(index, sought[0]).sum()), ids, working_bytes=24)
    pairs = _pairs(index, sought[0])
    columns = {
        "row": from_numpy(pairs // len(other)),
        "sequence": ids.take(from_numpy(pairs % len(other))),
    }
    if isinstance(patterns, SequenceRuleTable):
        is_whole = np.zeros(len(pairs), bool)
        is_whole[np.searchsorted(pairs, _pairs(index, patterns.wholes))] = True
        columns["has_consequent"] = from_numpy(is_whole)
    return Matches(patterns.origin.applied_to(other), pa.table(columns))


def _pairs(index: SequenceIndex, patterns: Rows) -> RowIds:
    """Each pattern with each sequence that holds it, as one ascending number."""
    owners, parts = sequence_of(index.data), [np.empty(0, np.int64)]
    for rows, events in ends_in(index, patterns):
        pairs = rows * len(index.data) + owners[events]
        parts.append(pairs[np.diff(pairs, prepend=-1) > 0])
    return np.concatenate(parts)
