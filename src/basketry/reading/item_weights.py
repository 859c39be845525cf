"""A file that gives each item a value."""

from pathlib import Path

import numpy as np

from basketry.common.errors import InputError
from basketry.data.vocabulary import clean
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.formats import open_file
from basketry.reading.inference.plain import Company, as_table
from basketry.reading.job import Job
from basketry.reading.streams import arrow_errors


def read_item_weights(path: Path, decimal: str | None, encoding: str | None) -> dict[str, float]:
    """The items in a table's first column, as text, with the numbers in its second."""
    job = Job(label=str(path), from_file=True, layout="table", decimal=decimal, encoding=encoding)
    weights: dict[str, float] = {}
    with arrow_errors(job):
        table = as_table(open_file(path, job), job, Company())
        if table is None:
            return weights
        for batch in table.batches:
            if len(batch.names) != 2:
                raise InputError(f"{path} needs two columns: an item and its value.")
            values = numbers_of(batch.column(1), batch.names[1], job, table.decimal)
            for cell, value in zip(batch.column(0).to_pylist(), values.tolist(), strict=True):
                item = clean(text_of(cell))
                if not np.isnan(value) and weights.setdefault(item, value) != value:
                    raise InputError(f"{path} gives {item!r} two different values.")
    return weights
