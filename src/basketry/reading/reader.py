"""The front door: any source in, transactions out."""

from dataclasses import replace
from functools import partial
from typing import Any

from basketry.common.errors import InputError
from basketry.common.limits import check_rows
from basketry.common.notes import worded
from basketry.data import Transactions
from basketry.data.disk.scanned import Scanned
from basketry.options.declaration import takes
from basketry.options.reading import ReadOptions, is_listed
from basketry.reading.assembly import whole
from basketry.reading.assembly.labelling import labelled
from basketry.reading.assembly.renaming import catalogue_of, folded
from basketry.reading.encoding.columns import to_column
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.encoding.objects import as_list
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.job import Job
from basketry.reading.layouts.amounts import whole_weights
from basketry.reading.layouts.stream import Stream
from basketry.reading.sources import Files, locate
from basketry.reading.streams import read_with
from basketry.reading.suspicions import case_variants

_FOR_ANY_TRANSACTIONS = ("missing", "fold_case", "max_basket_size")


@takes(ReadOptions)
def read(source: Any, options: ReadOptions) -> Transactions:
    """Transactions from files or from an object in memory.

    What is safe to infer is inferred, and told in `notes`. Anything else is refused, and the
    error's `suggestion` holds options that were tried on a sample and read it. A column is given
    by name, in any case, or by position from 0.

    Args:
        source: A file (`-` is standard input), a folder, a pattern or a list of those; or baskets,
            a frame, an Arrow object or a matrix.
    """
    given = options.chosen()
    source, label = locate(source, may_be_data=options.split is not None)
    weights = given.pop("weight") if is_listed(options.weight) else None
    job = Job(source=label, from_file=isinstance(source, Files), **given)

    if not isinstance(source, Transactions | Scanned):
        return read_with(partial(assembled, weights=weights), source, job)
    others = given.keys() - _FOR_ANY_TRANSACTIONS
    job.forbid(*sorted(others), because="these transactions are already read")
    data = source.load() if isinstance(source, Scanned) else source
    data.check()
    if absent := job.missing:
        left = data.map_items(lambda item: None if item in absent else item)
        data = left.with_columns(catalogue=data.catalogue)
    is_as_given = weights is None and not any(given.values())
    return data if is_as_given else _final(folded(data, job), weights, job)


def assembled(stream: Stream, job: Job, weights: Any = None) -> Transactions:
    judge(Outcome.of(data := whole.joined(stream, job)), stream, job)
    data = whole.finished(data, stream, job)
    names, catalogue = labelled(data, catalogue_of(stream, job), job)
    return _final(data.with_columns(names=names, catalogue=catalogue), weights, job)


def _final(data: Transactions, weights: Any, job: Job) -> Transactions:
    data = whole.within_size(data if weights is None else _weighed(data, weights, job), job)
    check_rows(len(data))
    whole.check_total(data)
    return with_notes(data, job)


def with_notes(data: Transactions, job: Job) -> Transactions:
    notes = all_notes(data, job)
    return (data if notes == data.notes else data.with_columns(notes=notes)).vouched_for()


def all_notes(data: Transactions | Scanned, job: Job) -> tuple[str, ...]:
    if job.from_file and not len(data):
        raise InputError(
            " ".join([f"There are no transactions in {job.source}.", *map(worded, job.notes)])
        )
    return tuple(dict.fromkeys([*data.notes, *job.notes, *case_variants(data.names)]))


def _weighed(data: Transactions, weights: Any, job: Job) -> Transactions:
    numbers = numbers_of(to_column(as_list(weights), "weight"), "weight", job, ".")
    if len(numbers) != len(data):
        raise InputError(f"There are {len(numbers):,} weights for {len(data):,} transactions.")
    weighed = replace(data, weights=whole_weights(numbers))
    return whole.without(weighed, numbers == 0, "of weight 0", job)
