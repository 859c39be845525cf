"""Results as Spark's rows."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from basketry.patterns.frames import decoded
from basketry.results.patterns import Patterns
from basketry.results.sequences.patterns import SequencePatterns


def schema_of(result: type[Patterns], kind: str) -> list[str]:
    """The columns as Spark declares them, for items of this type."""
    kind = f"array<{kind}>" if result is SequencePatterns else kind
    return [
        *(f"{name} array<{kind}>" for name in result.side_names),
        *(f"{name} bigint" for name in result.tally_names),
        *(f"{name} double" for name in result.usual_measures),
    ]


def batches_of(results: Iterable[Patterns]) -> Iterator[pa.RecordBatch]:
    for result in filter(len, results):
        yield from decoded(result.to_arrow()).to_batches()
