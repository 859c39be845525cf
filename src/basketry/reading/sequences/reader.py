"""`read_sequences`: any source in, sequences out."""

from dataclasses import replace
from typing import Any

from basketry.common.errors import InputError, option
from basketry.common.limits import check_rows
from basketry.common.notes import worded
from basketry.data import Transactions
from basketry.data.disk.scanned import Scanned
from basketry.data.sequences.container import Sequences
from basketry.options.declaration import takes
from basketry.options.reading import ReadOptions
from basketry.reading.assembly import whole
from basketry.reading.assembly.renaming import folded
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.job import NUMBERS, Job
from basketry.reading.layouts.events import in_order_only, unpacked
from basketry.reading.layouts.stream import Stream
from basketry.reading.reader import assembled, read
from basketry.reading.sequences.customers import by_customer
from basketry.reading.sequences.misreadings import refuse_misreadings
from basketry.reading.sources import Files, locate
from basketry.reading.streams import read_with
from basketry.reading.suspicions import case_variants

_FOR_ORDERS = ("transaction", "label", "keep", "bins", "max_basket_size", "returns", *NUMBERS)


@takes(ReadOptions)
def read_sequences(source: Any, options: ReadOptions) -> Sequences:
    """Sequences from files, from an object in memory, or from transactions.

    With `customer` and `time`, the source is read as by `read`, and each customer's transactions
    are put in order. Otherwise each row is a sequence: a line of an SPMF file, a list of events,
    or a list of items, each of which is an event. `customer` alone names the column of their ids.

    Args:
        source: Anything that `read` takes, lists of lists of items, or transactions that were read
            with a customer and a time.
    """
    given = options.chosen()
    if isinstance(source, Sequences):
        for name in given:
            raise InputError(f"{option(name)} does not apply, as these sequences are already read.")
        return source
    if options.weight is not None:
        raise InputError(f"{option('weight')} does not apply, as each sequence counts once.")
    if isinstance(source, Transactions | Scanned):
        return by_customer(read(source, **given))
    source, label = locate(source, may_be_data=options.split is not None)
    job = Job(source=label, from_file=isinstance(source, Files), for_sequences=True, **given)
    check_roles(job)
    return read_with(_assembled, source, job)


def check_roles(options: ReadOptions) -> None:
    if options.time is not None and options.customer is None:
        raise InputError(
            f"{option('time')} needs {option('customer')}, to say whose events they are."
        )


def _assembled(stream: Stream, job: Job) -> Sequences:
    if not job.keeps_order:
        return by_customer(assembled(stream, job))
    chunks = (in_order_only(chunk, job) for chunk in stream.chunks)
    rows = whole.joined(replace(stream, chunks=chunks), job)
    job.forbid(*_FOR_ORDERS, because=f"a row is a sequence unless {option('time')} is named")
    judge(Outcome.of(rows), stream, job)
    if job.from_file and not len(rows):
        raise InputError(
            " ".join([f"There are no sequences in {job.source}.", *map(worded, job.notes)])
        )
    data = unpacked(rows)
    check_rows(len(data.events))
    refuse_misreadings(data, stream, job)
    events = folded(data.events, job)
    return replace(data, events=events, notes=(*job.notes, *case_variants(events.names)))
