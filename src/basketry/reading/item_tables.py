"""Files and frames that say something of each item."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from basketry.common.errors import InputError, quoted
from basketry.data.lookups import Lookup, Row, lookup_of
from basketry.reading.formats import open_file
from basketry.reading.formats.memory import open_object
from basketry.reading.inference.plain import Company, as_table
from basketry.reading.inference.roles import UNNAMED
from basketry.reading.job import Job
from basketry.reading.streams import arrow_errors
from basketry.reading.tables import Grid, Text, folded


def job_for(source: object, **options: Any) -> Job:
    is_file = isinstance(source, str | PathLike)
    label = str(source) if is_file else "the table"
    return Job(source=label, from_file=is_file, layout="table", **options)


def small_table(source: Any, job: Job) -> tuple[Lookup, str | None]:
    """All its rows, and the decimal mark that its format makes likely."""
    header: Row | None = None
    rows: list[Row] = []
    with arrow_errors(job):
        is_file = job.from_file
        opened = open_file(Path(source).expanduser(), job) if is_file else open_object(source, job)
        if (table := as_table(opened, job, Company())) is None:
            return Lookup(job.source, None, []), None
        for batch in table.batches:
            if row := batch.overflow():
                raise InputError(
                    f"{job.source} has a row with more cells than the others: {quoted(row, 12)}."
                )
            order = [*table.index, *(at for at in range(len(batch.names)) if at not in table.index)]
            header = tuple(batch.names[at] for at in order) if table.headed else None
            rows += zip(*(batch.column(at).to_pylist() for at in order), strict=True)
    width = max(map(len, rows), default=0)
    rows = [row + (None,) * (width - len(row)) for row in rows]
    if header and _numbers_rows(header, rows):
        header, rows = header[1:], [row[1:] for row in rows]
    return Lookup(job.source, header, rows, isinstance(opened, Text | Grid)), table.decimal


def _numbers_rows(header: Row, rows: list[Row]) -> bool:
    """Whether the first column is a frame's own index, or what filtering has left of that."""
    is_unnamed = folded(header[0]) in (*UNNAMED, "index 0", "__index_level_0__")
    return is_unnamed and len(header) > 2 and all(str(row[0]).isdecimal() for row in rows)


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
