"""Mining each group of a frame separately, with the local miner."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, types

from basketry.common.errors import InputError
from basketry.mining.framework.query import Run
from basketry.options.mining import SearchOptions
from basketry.options.sequences import SequenceOptions
from basketry.spark.baskets import Baskets
from basketry.spark.histories import Histories
from basketry.spark.tables import batches_of

_CONSTRAINTS = ("include", "exclude", "antecedent", "consequent")


def per_group(
    baskets: Baskets | Histories,
    ask: Callable[[Any, Any], Run[Any]],
    options: SearchOptions | SequenceOptions,
    schema: list[str],
) -> DataFrame:
    """The groups' keys, and then the columns of `schema`."""
    settings, reader = ask(baskets.statistics(), options).settings, baskets.reader
    # These are checked against all the data, as a group may well lack an item.
    named: Any = {name: settings[name] for name in _CONSTRAINTS if settings.get(name) is not None}
    labels = baskets.frame.schema[: len(baskets.per)]
    keys, columns = labels.names, [column.split()[0] for column in schema]
    for name in baskets.per:
        if name.lower() in columns:
            raise InputError(f"The result has a column {name!r} of its own. Rename yours.")

    def mine(
        key: tuple[pa.Scalar, ...], batches: Iterator[pa.RecordBatch]
    ) -> Iterator[pa.RecordBatch]:
        first = next(batches)
        # Spark's settings decide how wide the offsets of text are, in and out alike.
        sets = _nullable(first.columns[-1].type)
        data = reader.whole(chain([first], batches))
        known = set(data.names.to_pylist())
        if known and known.issuperset(named.get("include", ())):
            own: Any = {name: known.intersection(items) for name, items in named.items()}
            run = ask(data, replace(options, **own))
            for batch in batches_of(run.query.batches(run.resources)):
                repeated = [pa.repeat(one, len(batch)).cast(_in_utc(one.type)) for one in key]
                found = [
                    one.cast(sets) if pa.types.is_list(one.type) else one for one in batch.columns
                ]
                yield pa.record_batch([*repeated, *found], [*keys, *columns])

    session = baskets.frame.sparkSession
    declared = [*labels, *session.createDataFrame([], ", ".join(schema)).schema]
    found = baskets.frame.groupBy(*keys).applyInArrow(mine, types.StructType(declared))
    return found.toDF(*baskets.per, *columns)


def _nullable(kind: pa.DataType) -> pa.DataType:
    return pa.list_(_nullable(kind.value_type)) if pa.types.is_list(kind) else kind


def _in_utc(kind: pa.DataType) -> pa.DataType:
    """Spark gives times in the session's zone, but takes them back only in UTC."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_in_utc(field.type)) for field in kind])
    return pa.timestamp(kind.unit, "UTC") if pa.types.is_timestamp(kind) and kind.tz else kind
