"""The front door: any source in, transactions out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from basketry.common.errors import InputError
from basketry.common.limits import check_rows
from basketry.reading.assembly import whole
from basketry.reading.assembly.renaming import folded
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.encoding.objects import as_list
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.job import Bins, Column, Job
from basketry.reading.layouts.amounts import whole_weights
from basketry.reading.layouts.stream import Stream
from basketry.reading.sources import Files, locate
from basketry.reading.streams import read_with
from basketry.reading.suspicions import case_variants
from basketry.transactions import Transactions
from basketry.transactions.scanned import Scanned

_FOR_ANY_TRANSACTIONS = ("missing", "fold_case", "max_basket_size")


def read(
    source: Any,
    *,
    layout: str | None = None,
    transaction: Column | Sequence[Column] | None = None,
    item: Column | None = None,
    split: str | None = None,
    columns: Sequence[Column] | None = None,
    skip_columns: Column | Sequence[Column] | None = None,
    bins: Bins | None = None,
    missing: str | int | Iterable[str | int] | None = None,
    fold_case: bool = False,
    max_basket_size: int | None = None,
    weight: Column | Iterable[int] | None = None,
    quantity: Column | None = None,
    price: Column | None = None,
    amount: Column | None = None,
    customer: Column | None = None,
    time: Column | None = None,
    time_format: str | None = None,
    returns: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: Column | None = None,
    encoding: str | None = None,
) -> Transactions:
    """Transactions from files or from an object in memory.

    What is safe to infer is inferred, and told in `notes`. Anything else is refused, and the
    error's `suggestion` holds options that were tried on a sample and read it. A column is given
    by name, in any case, or by position from 0.

    Args:
        source: A file (`-` is standard input), a folder, a pattern or a list of those; or baskets,
            a frame, an Arrow object or a matrix.
        layout: `basket` (a row lists its items), `lines` (a row holds a key and an item),
            `onehot` (a column is an item) or `table` (a cell becomes `column=value`).
        transaction: The column or columns whose values make rows one transaction.
        item: The column that holds an item, a list of items, or text to `split`.
        split: What separates the items within a cell.
        columns: The columns to take items from.
        skip_columns: The columns to ignore.
        bins: For a table, how many equally full ranges to cut each numeric column into; or a
            mapping from column to such a number, or to a list of edges.
        missing: Spellings that are not items, such as `NA`.
        fold_case: Put names in lower case, which merges those that differ only by case.
        max_basket_size: Drop transactions with more items than this.
        weight: How many times each transaction counts: a column, or a whole number for each.
        quantity: The column of units bought. A line where it is negative is a return.
        price: The column of unit prices, for utility mining.
        amount: The column of each line's total, in place of `price`. A negative one is a return.
        customer: The column that says who bought. A return cancels that customer's earlier sale.
        time: The column that says when. With `customer` and no `transaction`, one customer's
            lines at one time are a transaction.
        time_format: A `strptime` format, for dates whose day and month cannot be told apart.
        returns: `cancel`, by which a return also cancels its sale, or `drop`, which leaves that.
        separator: What separates the cells of a text file.
        decimal: `.` or `,`, for numbers such as 1,234 that could be read either way.
        header: Whether the file has a row of column names.
        sheet: The sheet of a workbook, by name or position.
        encoding: The encoding of a text file, if it is not UTF-8.
    """
    options = {name: value for name, value in locals().items() if value is not None}
    source, label = locate(options.pop("source", None), may_be_data=split is not None)
    weights = options.pop("weight") if is_listed(weight) else None
    job = Job.of(label, isinstance(source, Files), options)

    def assemble(stream: Stream, job: Job) -> Transactions:
        judge(Outcome.of(data := whole.joined(stream, job)), stream, job)
        return _final(whole.finished(data, stream, job), weights, job)

    if not isinstance(source, Transactions | Scanned):
        return read_with(assemble, source, job)
    others = options.keys() - _FOR_ANY_TRANSACTIONS
    job.forbid(*sorted(others), because="these transactions are already read")
    data = source.load() if isinstance(source, Scanned) else source
    data.check()
    if absent := job.missing:
        data = data.map_items(lambda item: None if item in absent else item)
    is_as_given = weights is None and not any(options.values())
    return data if is_as_given else _final(folded(data, job), weights, job)


def _final(data: Transactions, weights: Any, job: Job) -> Transactions:
    data = whole.within_size(data if weights is None else _weighed(data, weights, job), job)
    check_rows(len(data))
    whole.check_total(data)
    return with_notes(data, job)


def is_listed(weight: object) -> bool:
    return isinstance(weight, Iterable) and not isinstance(weight, str)


def with_notes(data: Transactions, job: Job) -> Transactions:
    notes = all_notes(data, job)
    return (data if notes == data.notes else data.with_columns(notes=notes)).vouched_for()


def all_notes(data: Transactions | Scanned, job: Job) -> tuple[str, ...]:
    if job.from_file and not len(data):
        raise InputError(" ".join([f"There are no transactions in {job.label}.", *job.notes]))
    return tuple(dict.fromkeys([*data.notes, *job.notes, *case_variants(data.names)]))


def _weighed(data: Transactions, weights: Any, job: Job) -> Transactions:
    numbers = numbers_of(to_column(as_list(weights), "weight"), "weight", job, ".")
    if len(numbers) != len(data):
        raise InputError(f"There are {len(numbers):,} weights for {len(data):,} transactions.")
    weighed = replace(data, weights=whole_weights(numbers))
    return whole.without(weighed, numbers == 0, "of weight 0", job)
