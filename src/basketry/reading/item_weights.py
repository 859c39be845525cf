"""A file that gives each item a value."""

from pathlib import Path

import numpy as np

from basketry.common.errors import InputError
from basketry.data.vocabulary import clean
from basketry.reading.encoding.columns import text_of, to_column
from basketry.reading.encoding.numbers import numbers_of
from basketry.reading.item_tables import job_for, small_table


def read_item_weights(path: Path, decimal: str | None, encoding: str | None) -> dict[str, float]:
    """The items in a table's first column, as text, with the numbers in its second."""
    job = job_for(path, decimal=decimal, encoding=encoding)
    table, usual_decimal = small_table(path, job)
    if table.width != 2:
        raise InputError(f"{path} needs two columns: an item and its value.")
    name = table.header[1] if table.header else "1"
    values = numbers_of(to_column([row[1] for row in table.rows], name), name, job, usual_decimal)
    weights: dict[str, float] = {}
    for (cell, _), value in zip(table.rows, values.tolist(), strict=True):
        item = clean(text_of(cell))
        if not np.isnan(value) and weights.setdefault(item, value) != value:
            raise InputError(f"{path} gives {item!r} two different values.")
    return weights
