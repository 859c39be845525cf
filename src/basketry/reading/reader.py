"""The front door: any source in, transactions out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.limits import MOST_WEIGHT, check_rows
from basketry.kernels.arrays import Flags
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.encoding.objects import as_list
from basketry.reading.job import Bins, Column, Job, several, spellings_of
from basketry.reading.layouts.chunks import whole_weights
from basketry.reading.stream import open_stream
from basketry.reading.suspicions import case_variants
from basketry.reading.text.files import label_of
from basketry.transactions import Transactions
from basketry.transactions.rows import lengths_of
from basketry.transactions.scanned import Scanned

_SHAPING = ("layout", "transaction", "item", "split", "columns", "weight", "quantity", "price")


def read(
    source: Any,
    *,
    layout: str | None = None,
    transaction: Column | Sequence[Column] | None = None,
    item: Column | None = None,
    split: str | None = None,
    columns: Sequence[Column] | None = None,
    bins: Bins | None = None,
    missing: str | int | Iterable[str | int] | None = None,
    fold_case: bool = False,
    max_basket_size: int | None = None,
    weight: Column | Iterable[int] | None = None,
    quantity: Column | None = None,
    price: Column | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: Column | None = None,
    encoding: str | None = None,
) -> Transactions:
    """Transactions from a file or an object in memory.

    What is safe to infer is inferred, and told in `notes`. Anything else is refused with the call
    that would probably read it. A column is given by name, in any case, or by position from 0.

    Args:
        source: A path (`-` is standard input), baskets, a frame, an Arrow object or a matrix.
        layout: `basket` (a row lists its items), `lines` (a row holds a key and an item),
            `onehot` (a column is an item) or `table` (a cell becomes `column=value`).
        transaction: The column or columns whose values make rows one transaction.
        item: The column that holds an item, a list of items, or text to `split`.
        split: What separates the items within a cell.
        columns: The columns to take items from.
        bins: For a table, how many equally full ranges to cut each numeric column into; or a
            mapping from column to such a number, or to a list of edges.
        missing: Spellings that are not items, such as `NA`.
        fold_case: Put names in lower case, which merges those that differ only by case.
        max_basket_size: Drop transactions with more items than this.
        weight: How many times each transaction counts: a column, or a whole number for each.
        quantity: The column of units bought. Lines where it is not positive are dropped.
        price: The column of unit prices, for utility mining.
        separator: What separates the cells of a text file.
        decimal: `.` or `,`, for numbers such as 1,234 that could be read either way.
        header: Whether the file has a row of column names.
        sheet: The sheet of a workbook, by name or position.
        encoding: The encoding of a text file, if it is not UTF-8.
    """
    source, label = locate(source)
    source = source.load() if isinstance(source, Scanned) else source
    job = job_of(
        label,
        from_file=isinstance(source, Path),
        layout=layout,
        transaction=transaction,
        item=item,
        split=split,
        columns=columns,
        bins=bins,
        missing=missing,
        fold_case=fold_case,
        max_basket_size=max_basket_size,
        weight=None if is_listed(weight) else weight,
        quantity=quantity,
        price=price,
        separator=separator,
        decimal=decimal,
        header=header,
        sheet=sheet,
        encoding=encoding,
    )
    if isinstance(source, Transactions):
        job.forbid(*_SHAPING, because="these transactions are already read")
        source.check()
        absent = job.missing or ()
        data = source.map_items(lambda item: None if item in absent else item) if absent else source
    else:
        with arrow_errors(job):
            data = open_stream(source, job).collect()
    if is_listed(weight):
        data = _weighed(data, weight, job)
    data = within_size(folded(data, job), job)
    check_rows(len(data))
    check_total(data)
    return data if data is source else with_notes(data, job)


def job_of(
    label: str, *, transaction: Any = None, columns: Any = None, missing: Any = None, **others: Any
) -> Job:
    """The job for options as `read` takes them."""
    others |= {"transaction": several(transaction), "columns": several(columns)}
    return Job(label, missing=spellings_of(missing), **others)


def is_listed(weight: object) -> bool:
    return isinstance(weight, Iterable) and not isinstance(weight, str)


def folded(data: Transactions, job: Job) -> Transactions:
    return (
        data.map_items(str.casefold) if job.fold_case and data.names.type == pa.string() else data
    )


def within_size(data: Transactions, job: Job) -> Transactions:
    if (most := job.max_basket_size) is None:
        return data
    return _without(data, lengths_of(data.rows) > most, f"of over {most:,} items", job)


def check_total(data: Transactions, before: int = 0) -> None:
    if data.weights is not None and before + data.weights.sum(dtype=float) > MOST_WEIGHT:
        raise InputError(f"The weights add up to too much to count. Scale {option('weight')} down.")


def locate(source: Any) -> tuple[Any, str]:
    """The source, as a `Path` if it names a file, and what messages call it."""
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser()
        return path, label_of(path)
    return source, "the data"


@contextmanager
def arrow_errors(job: Job) -> Iterator[None]:
    """Arrow refuses damaged files, and columns of types that cannot hold items."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"Cannot read {job.label}: {error}") from error


def with_notes(data: Transactions, job: Job) -> Transactions:
    notes = all_notes(data, job)
    return replace(data, notes=notes).with_counts(data.counts) if notes else data.vouched_for()


def all_notes(data: Transactions | Scanned, job: Job) -> tuple[str, ...]:
    if job.from_file and not len(data):
        raise InputError(" ".join([f"There are no transactions in {job.label}.", *job.notes]))
    return tuple(dict.fromkeys([*data.notes, *job.notes, *case_variants(data.names)]))


def _weighed(data: Transactions, weights: Any, job: Job) -> Transactions:
    numbers = numbers_of(to_column(as_list(weights), "weight"), "weight", job, ".")
    if len(numbers) != len(data):
        raise InputError(f"There are {len(numbers):,} weights for {len(data):,} transactions.")
    return _without(replace(data, weights=whole_weights(numbers)), numbers == 0, "of weight 0", job)


def _without(data: Transactions, unwanted: Flags, reason: str, job: Job) -> Transactions:
    job.notes.dropped(int(unwanted.sum()), "transaction", reason)
    return data.take(np.flatnonzero(~unwanted)) if unwanted.any() else data
