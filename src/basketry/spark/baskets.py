"""A frame's transactions: gathered by Spark, and read on the executors as `read` would."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql

from basketry.common.checks import several
from basketry.common.errors import InputError
from basketry.data import ItemStatistics, Transactions
from basketry.data.arrow import from_items, from_numpy
from basketry.data.catalogue import Catalogue
from basketry.data.categories import categorised
from basketry.data.disk.chunk_store import in_lots
from basketry.data.levels.hierarchy import Hierarchy
from basketry.data.levels.rolling import hierarchy_of, rolled_up
from basketry.data.selection import holding, without_empty
from basketry.data.vocabulary import TRIMMED, recode
from basketry.options.reading import Column
from basketry.reading import read
from basketry.reading.assembly.joining import join
from basketry.reading.encoding.items import cleaned
from basketry.reading.encoding.keys import NO_VALUE, PERHAPS_NULL, WHOLE_FLOAT, are_null_words
from basketry.reading.tables import find_column

Batches = Iterable[pa.RecordBatch]
Columns = Column | Sequence[Column] | None

_CELLS_PER_CHUNK = 1 << 22
_ROWS_TO_SEE = 300
_KINDS = {types.StringType: "string", types.IntegralType: "bigint", types.BinaryType: "binary"}
ARROW_TYPES = {"string": pa.string(), "bigint": pa.int64(), "binary": pa.binary()}


@dataclass(frozen=True)
class Reader:
    """What an executor needs to turn batches, whose last column lists items, into transactions."""

    kind: str
    """Spark's name for the type of the items."""
    keeps_empty: bool
    catalogue: Catalogue
    """With a `Hierarchy`, the transactions come at its level."""

    def chunks(self, batches: Batches) -> Iterator[Transactions]:
        """Each has a vocabulary of its own."""
        return map(self._categorised, self._plain(batches))

    def whole(self, batches: Batches) -> Transactions:
        return self._categorised(join(self._plain(batches), by_key=False))

    def count(self, required: pa.Array | None, batches: Batches) -> Iterator[pa.RecordBatch]:
        """Items with their counts, and a null with the number of transactions."""
        for chunk in self.chunks(batches):
            if required is not None:
                if (codes := recode(required, chunk.names)).min() < 0:
                    continue
                chunk = holding(chunk, codes, every=True)
            names = chunk.names.cast(ARROW_TYPES[self.kind])
            items = pa.concat_arrays([names, pa.nulls(1, names.type)])
            counts = from_numpy(np.append(chunk.counts, chunk.total))
            yield pa.record_batch([items, counts], ["item", "count"])

    def _plain(self, batches: Batches) -> Iterator[Transactions]:
        parts = (self._read(batch.columns[-1]) for batch in batches)
        return (join(lot, by_key=False) for lot in in_lots(parts, _CELLS_PER_CHUNK))

    def _categorised(self, data: Transactions) -> Transactions:
        if isinstance(self.catalogue, Hierarchy):
            return rolled_up(data, self.catalogue)
        return data.with_columns(catalogue=self.catalogue)

    def _read(self, lists: pa.Array) -> Transactions:
        data = read(lists, missing=())
        return data if self.keeps_empty else without_empty(data)


@dataclass(frozen=True)
class Baskets:
    frame: DataFrame
    """The columns to mine `per`, and last a list of items."""
    per: list[str]
    """The names that the user gave those columns."""
    item_type: types.DataType
    reader: Reader
    keyed: DataFrame
    """The same, with the columns of `transaction` before the last."""

    @classmethod
    def of(
        cls, frame: Any, item: Column, transaction: Columns, per: Columns, nested: bool = False
    ) -> Self:
        """If `nested`, the column holds arrays of arrays, and the baskets stay in those."""
        # Spark would parse a name's dots and ignore its case, so columns go by their positions.
        names = _checked(frame).columns
        frame = frame.toDF(*map(str, range(len(names))))

        def fields(columns: Columns) -> list[types.StructField]:
            return [frame.schema[find_column(names, one)] for one in several(columns)]

        (listed,), keys, groups = fields([item]), fields(transaction), fields(per)
        name, per_names = names[int(listed.name)], [names[int(field.name)] for field in groups]
        is_list = isinstance(listed.dataType, types.ArrayType)
        item_type = listed.dataType.elementType if is_list else listed.dataType
        item_type = item_type.elementType if nested else item_type
        kind = next((kind for one, kind in _KINDS.items() if isinstance(item_type, one)), None)
        if kind is None:
            raise InputError(
                f"An item is text or an integer, but {name!r} holds "
                f"{listed.dataType.simpleString()}. Cast it."
            )
        if not (is_list or keys):
            raise InputError(
                f"{name!r} holds one item a row, so name the column whose values make rows "
                "one basket, as transaction."
            )
        depth = is_list + nested
        items = sql.col(listed.name).cast(f"{'array<' * depth}{kind}{'>' * depth}")
        own_keys = [f"key{place}" for place in range(len(keys))]
        own = [f"per{place}" for place in range(len(groups))]
        for label, field in zip(own, groups, strict=True):
            frame = frame.withColumn(label, _clean(frame, field))
        if keys:
            for label, key in zip(own_keys, keys, strict=True):
                # Lines with no key would all fall into one basket.
                keyed = frame.where(~_is_null_word(frame, key))
                frame = keyed.withColumn(label, _as_key(frame, key))
            if kind == "string" and not is_list:
                items = sql.when(~_is_null_word(frame, listed), items)
            items = sql.flatten(sql.collect_list(items)) if is_list else sql.collect_list(items)
            frame = frame.groupBy(*own, *own_keys).agg(items.alias("basket"))
            items = sql.col("basket")
        frame = frame.select(*own, *own_keys, items.alias("basket"))
        reader = Reader(kind, keeps_empty=not keys, catalogue=Catalogue())
        return cls(frame.drop(*own_keys), per_names, item_type, reader, frame)

    def with_categories(self, table: Any, level: str | None) -> Self:
        """The same with the table's categories, and read at a level. This takes a pass."""
        names, catalogue = pa.nulls(0), Catalogue()
        if table is not None:
            names = self.statistics().names
            table = table.toArrow() if isinstance(table, DataFrame) else table
            catalogue, notes = categorised(table, names, catalogue, ())
            for note in notes:  # A frame has no place for them.
                warnings.warn(note, stacklevel=4)
        if level is None:
            return replace(self, reader=replace(self.reader, catalogue=catalogue))
        reader = replace(
            self.reader, kind="string", catalogue=hierarchy_of(catalogue, names, level)
        )
        frame = self.frame.withColumn("basket", sql.col("basket").cast("array<string>"))
        return replace(self, frame=frame, item_type=types.StringType(), reader=reader)

    def statistics(self, required: pa.Array | None = None) -> ItemStatistics:
        """Count the items: in all transactions, or in those that hold the `required` ones."""
        schema = f"item {self.reader.kind}, count bigint"
        counted = self.frame.select("basket").mapInArrow(
            partial(self.reader.count, required), schema
        )
        table = counted.groupBy("item").sum("count").toArrow().sort_by("item")
        names = table["item"].drop_null().combine_chunks().cast(ARROW_TYPES[self.reader.kind])
        counts = table.columns[1].to_numpy()
        statistics = ItemStatistics(names, counts[: len(names)], int(counts[len(names) :].sum()))
        statistics.catalogue = self.reader.catalogue
        return statistics


def field_of(frame: Any, column: Column) -> types.StructField:
    return _checked(frame).schema[find_column(frame.columns, column)]


def _checked(frame: Any) -> DataFrame:
    if not isinstance(frame, DataFrame):
        raise InputError(
            f"This takes a Spark DataFrame, not a {type(frame).__name__}. "
            "For other data, use the function of the same name in basketry."
        )
    return frame


def _is_null_word(frame: DataFrame, field: types.StructField) -> Any:
    """Whether a word such as NA is a value depends on its company, so `read` judges a sample."""
    text, words = _as_text(field), sorted(NO_VALUE | PERHAPS_NULL)
    if isinstance(field.dataType, types.StringType):
        rows = frame.select(sql.make_valid_utf8(text)).dropna().take(_ROWS_TO_SEE)
        some = [*dict.fromkeys(row[0] for row in rows), *words]
        words = list(compress(words, are_null_words(from_items(some, pa.string()))[-len(words) :]))
    return text.isin("", *words)


def _as_key(frame: DataFrame, field: types.StructField) -> Any:
    cleaned_key = _clean(frame, field)
    is_text = isinstance(field.dataType, types.StringType)
    return sql.regexp_replace(cleaned_key, WHOLE_FLOAT, "$1") if is_text else cleaned_key


def _clean(frame: DataFrame, field: types.StructField) -> Any:
    """A column of keys or labels, as `read` would take a key."""
    raw = sql.col(field.name)
    is_text = isinstance(field.dataType, types.StringType)
    return _composed(_as_text(field), frame, raw) if is_text else raw


def _composed(text: Any, frame: DataFrame, raw: Any) -> Any:
    """The text in NFC. That takes a trip to Python, which a look at the column spares ASCII."""
    may_change = (sql.octet_length(raw) > sql.length(raw)) & sql.is_valid_utf8(raw)
    if frame.where(may_change).isEmpty():
        return text
    compose = sql.arrow_udf(lambda texts: cleaned(texts), "string")
    return sql.when(may_change, compose(sql.when(may_change, text).otherwise(""))).otherwise(text)


def _as_text(field: types.StructField) -> Any:
    """Spark's own idea of trimming takes only plain spaces."""
    trimmed = sql.btrim(sql.col(field.name).cast("string"), sql.lit(TRIMMED))
    return sql.replace(trimmed, sql.lit("\xa0"), sql.lit(" "))
