"""A frame's sequences: gathered by Spark, and read on the executors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql

from basketry.common.checks import several
from basketry.common.errors import InputError
from basketry.data import ItemStatistics, Transactions
from basketry.data.arrow import to_numpy
from basketry.data.rows import lengths_of, offsets_of
from basketry.data.selection import without_empty
from basketry.data.sequences.container import Sequences
from basketry.kernels.arrays import Counts, Rows
from basketry.options.reading import Column
from basketry.spark.baskets import Baskets, Batches, Columns, Reader, field_of

_BYTES_PER_CHUNK = 1 << 24
_DATES = (types.DateType, types.TimestampType, types.TimestampNTZType)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SequenceStatistics(Sequences):
    """Sequences that are somewhere else. Their counts are enough to make a query."""

    statistics: ItemStatistics

    @classmethod
    def of(cls, statistics: ItemStatistics, has_dates: bool) -> Self:
        offsets = np.zeros(1, np.int64)
        events = Transactions(Rows(offsets, np.empty(0, np.int32)), statistics.names)
        return cls(events, offsets, offsets[:0] if has_dates else None, statistics=statistics)

    @property
    def total(self) -> int:  # type: ignore[override]
        return self.statistics.total

    @property
    def counts(self) -> Counts:  # type: ignore[override]
        return self.statistics.counts


@dataclass(frozen=True)
class SequenceReader:
    """What an executor needs to turn batches of `Histories.frame` into sequences."""

    events: Reader
    has_dates: bool
    is_nested: bool
    """Only then does an event with no items take a step."""

    @property
    def kind(self) -> str:
        return self.events.kind

    def chunks(self, batches: Batches) -> Iterator[Sequences]:
        """Each has a vocabulary of its own."""
        lot, size = [], 0
        for batch in batches:
            lot.append(batch)
            if (size := size + batch.nbytes) >= _BYTES_PER_CHUNK:
                yield self.whole(lot)
                lot, size = [], 0
        if lot:
            yield self.whole(lot)

    def whole(self, batches: Batches) -> Sequences:
        table = pa.Table.from_batches(batches)
        lists = pc.list_flatten(table["events"]).chunks
        reader = replace(self.events, keeps_empty=True)
        events = reader.whole(pa.record_batch([one], ["basket"]) for one in lists)
        offsets = offsets_of(pc.list_value_length(table["events"]).fill_null(0).to_numpy())
        times = None
        if self.has_dates:
            moments = pc.list_flatten(table["times"]).combine_chunks()
            times = to_numpy(moments.cast(pa.timestamp("us")).cast(pa.int64()))
        if self.is_nested:
            return Sequences(events, offsets, times)
        is_kept = lengths_of(events.rows) > 0
        offsets = offsets_of(is_kept.view(np.int8))[offsets]
        offsets = offsets if self.events.keeps_empty else np.unique(offsets)
        return Sequences(without_empty(events), offsets, None if times is None else times[is_kept])


@dataclass(frozen=True)
class Histories:
    frame: DataFrame
    """The columns to mine `per`, then any `times`, and last the `events`."""
    per: list[str]
    item_type: types.DataType
    reader: SequenceReader
    items: Baskets
    """Each sequence's items as one basket, for counting."""

    @classmethod
    def of(
        cls, frame: Any, item: Column, customer: Columns, time: Column | None, per: Columns
    ) -> Self:
        listed, customers = field_of(frame, item), several(customer)
        is_list = isinstance(listed.dataType, types.ArrayType)
        if bool(customers) != (time is not None) or not (is_list or customers):
            raise InputError(
                f"Name both customer and time to make sequences of the rows of {listed.name!r}, "
                "or name neither, and a column of arrays as item."
            )
        is_nested = time is None and isinstance(listed.dataType.elementType, types.ArrayType)
        if time is None:
            baskets, has_dates = Baskets.of(frame, item, None, per, is_nested), False
            as_event = (lambda one: sql.coalesce(one, sql.array())) if is_nested else _alone
            events = sql.transform("basket", as_event).alias("events")
            frame = baskets.frame.select(*baskets.frame.columns[:-1], events)
        else:
            has_dates = _has_dates(field_of(frame, time))
            baskets = Baskets.of(frame, item, [*customers, time], per)
            frame = _by_customer(baskets, has_dates)
        items = replace(baskets, frame=frame.select(sql.flatten("events").alias("basket")))
        reader = SequenceReader(baskets.reader, has_dates, is_nested)
        return cls(frame, baskets.per, baskets.item_type, reader, items)

    def statistics(self) -> SequenceStatistics:
        return SequenceStatistics.of(self.items.statistics(), self.reader.has_dates)


def _alone(item: Any) -> Any:
    return sql.array(item)


def _has_dates(time: types.StructField) -> bool:
    # What text means is settled by its whole column, which no task sees.
    if not isinstance(time.dataType, (*_DATES, types.NumericType)):
        raise InputError(
            f"A time is a date, a timestamp or a number, but {time.name!r} holds "
            f"{time.dataType.simpleString()}. Convert it, as with to_timestamp."
        )
    return isinstance(time.dataType, _DATES)


def _by_customer(baskets: Baskets, has_dates: bool) -> DataFrame:
    *keys, time, _ = baskets.keyed.columns
    history = sql.sort_array(sql.collect_list(sql.struct(time, "basket"))).alias("history")
    frame = baskets.keyed.groupBy(*keys).agg(history)
    times = [frame["history"][time].alias("times")] if has_dates else []
    events = frame["history"]["basket"].alias("events")
    return frame.select(*keys[: len(baskets.per)], *times, events)
