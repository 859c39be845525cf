"""Files and frames that say something of each item."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from basketry.common.errors import InputError
from basketry.data.lookups import Lookup, Row, lookup_of
from basketry.reading.formats import open_file
from basketry.reading.formats.memory import open_object
from basketry.reading.inference.plain import Company, as_table
from basketry.reading.job import Job
from basketry.reading.streams import arrow_errors
from basketry.reading.tables import Grid, Text


def job_for(source: object, **options: Any) -> Job:
    is_file = isinstance(source, str | PathLike)
    label = str(source) if is_file else "the table"
    return Job(label=label, from_file=is_file, layout="table", **options)


def small_table(source: Any, job: Job) -> tuple[Lookup, str | None]:
    """All its rows, and the decimal mark that its format makes likely."""
    header: Row | None = None
    rows: list[Row] = []
    with arrow_errors(job):
        is_file = job.from_file
        opened = open_file(Path(source).expanduser(), job) if is_file else open_object(source, job)
        if (table := as_table(opened, job, Company())) is None:
            return Lookup(job.label, None, []), None
        for batch in table.batches:
            if row := batch.overflow():
                raise InputError(f"{job.label} has a row with more cells than the others: {row}.")
            order = [at for at in range(len(batch.names)) if at not in table.index]
            # What filtering leaves of a frame's default index labels nothing.
            order[:0] = [at for at in table.index if _holds_items(batch.names[at], len(order))]
            header = tuple(batch.names[at] for at in order) if table.headed else None
            rows += zip(*(batch.column(at).to_pylist() for at in order), strict=True)
    width = max(map(len, rows), default=0)
    rows = [row + (None,) * (width - len(row)) for row in rows]
    return Lookup(job.label, header, rows, isinstance(opened, Text | Grid)), table.decimal


def _holds_items(index: object, other_columns: int) -> bool:
    return other_columns == 1 or index != "index 0"


@lookup_of.register
def _(table: object) -> Lookup:
    if getattr(table, "ndim", None) == 1 and hasattr(table, "iloc"):  # A Series, by its index.
        name = getattr(table, "name", None)
        pairs: Iterable[Row] = table.items()  # type: ignore[attr-defined]
        return Lookup("the Series", ("item", name) if isinstance(name, str) else None, list(pairs))
    if not (isinstance(table, str | PathLike | Iterable) or hasattr(table, "__arrow_c_stream__")):
        raise InputError(
            f"An object of type {type(table).__name__} is no table of items. "
            "Give a file, a frame or a mapping."
        )
    return small_table(table, job_for(table))[0]
