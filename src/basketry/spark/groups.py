"""Mining each group of a frame separately, with the local miner."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from basketry.common.errors import InputError
from basketry.mining.questions import Call
from basketry.reading.joining import join
from basketry.spark.baskets import Baskets
from basketry.spark.tables import batches_of

_CONSTRAINTS = ("include", "exclude", "antecedent", "consequent")


def per_group(
    baskets: Baskets, ask: Callable[..., Call[Any]], options: dict[str, Any], schema: list[str]
) -> DataFrame:
    """The groups' keys, and then the columns of `schema`."""
    settings, reader = ask(baskets.outline(), **options).settings, baskets.reader
    # These are checked against all the data, as a group may well lack an item.
    named: Any = {name: settings[name] for name in _CONSTRAINTS if settings.get(name) is not None}
    keys, columns = baskets.frame.columns[:-1], [column.split()[0] for column in schema]
    for field in baskets.per:
        if field.name.lower() in columns:
            raise InputError(f"The result has a column {field.name!r} of its own. Rename yours.")

    def mine(
        key: tuple[pa.Scalar, ...], batches: Iterator[pa.RecordBatch]
    ) -> Iterator[pa.RecordBatch]:
        data = join(reader.chunks(batches), by_key=False)
        known = set(data.names.to_pylist())
        if known and known.issuperset(named.get("include", ())):
            own = {name: known.intersection(items) for name, items in named.items()}
            call = ask(data, **options | own)
            for batch in batches_of(call.question.batches(call.means)):
                repeated = [pa.repeat(value, len(batch)) for value in key]
                yield pa.record_batch([*repeated, *batch.columns], [*keys, *columns])

    declared = [f"{one.name} {one.dataType.simpleString()}" for one in baskets.frame.schema][:-1]
    found = baskets.frame.groupBy(*keys).applyInArrow(mine, ", ".join([*declared, *schema]))
    return found.toDF(*(field.name for field in baskets.per), *columns)
