"""Meeting other sequences: a result's patterns found in them, under the gaps of its mining."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.threads import spans
from basketry.data.index.set_index import distinct
from basketry.data.rows import lengths_of, slice_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.gaps import Gaps
from basketry.data.sequences.index import SequenceIndex
from basketry.data.sequences.tokens import last_preceded_by
from basketry.data.vocabulary import recode
from basketry.judging.evaluation import not_mined_from, recounted
from basketry.judging.recount import check_shared_items
from basketry.kernels.arrays import Counts, RowIds, Rows
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.patterns.origin import Origin
from basketry.patterns.sequences import SequenceRuleTable
from basketry.reading.sequences.reader import read_sequences

_ENDS_AT_ONCE = 1 << 23


def related_sequences(data: Any, origin: Origin) -> Sequences:
    check_shared_items(origin, other := read_sequences(data))
    return other


def index_of(data: Sequences, origin: Origin) -> SequenceIndex:
    """In the result's codes."""
    code_of = recode(data.names, origin.names)
    return SequenceIndex(data, code_of, len(origin.names), Gaps.of(origin.settings))


def counts_in(index: SequenceIndex, patterns: Rows, threads: int | None = None) -> Counts:
    return index.count(patterns, threads) if len(patterns.items) else np.empty(0, np.int64)


def ends_in(
    index: SequenceIndex, patterns: Rows, threads: int | None = None
) -> Iterator[tuple[RowIds, RowIds]]:
    """Pairs of a pattern and an event at which it ends, in order and in batches of bounded size."""
    if not len(patterns.items):
        return
    most = int(np.bincount(index.data.events.rows.items).max(initial=1))
    for start, stop in spans(len(patterns.offsets) - 1, _ENDS_AT_ONCE // most + 1):
        ends = index.ends(slice_rows(patterns, start, stop), threads)
        yield np.arange(start, stop).repeat(lengths_of(ends)), ends.items.astype(np.int64)


def sequence_of(data: Sequences) -> RowIds:
    """For each event."""
    return np.arange(len(data)).repeat(np.diff(data.offsets))


def holding(data: Sequences, names: pa.Array) -> Counts:
    """How many sequences hold each of these items."""
    return np.append(data.counts, 0)[recode(names, data.names)]


def events_of(patterns: Rows) -> tuple[Rows, Rows]:
    """The distinct events of the patterns, and each pattern as a row of positions among those."""
    starts = np.append(np.flatnonzero(patterns.items & STARTS_EVENT), len(patterns.items))
    events, positions = distinct(Rows(starts, patterns.items))
    return events, Rows(np.searchsorted(starts, patterns.offsets), positions.astype(np.int32))


def evaluate(rules: SequenceRuleTable, data: Any, threads: int | None) -> SequenceRuleTable:
    other, items = related_sequences(data, rules.origin), rules.consequents.items
    index = index_of(other, rules.origin)
    patterns = rules.wholes, rules.antecedents, last_preceded_by(rules.antecedents, items)
    whole, antecedent, reverse = (counts_in(index, rows, threads) for rows in patterns)
    tallies = [whole, antecedent, holding(other, rules.origin.names)[items]]
    return recounted(rules, other, tallies, reverse_count=reverse)


def mined_sequences(rules: SequenceRuleTable, data: Any) -> Sequences | None:
    """The sequences that the rules were counted in, if they are given or still at hand."""
    if data is None:
        return source if isinstance(source := rules.origin.source, Sequences) else None
    given = read_sequences(data)
    counts = counts_in(index_of(given, rules.origin), rules.wholes)
    if given.total != rules.origin.transactions or not np.array_equal(counts, rules.counts):
        raise not_mined_from(rules)
    return given
