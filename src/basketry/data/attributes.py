"""What is known of a transaction beside its items: who, when, where, and how large."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, option, unknown
from basketry.data.arrow import from_items, from_numpy, to_numpy
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import ItemCodes, Rows

# A kept column's name is trimmed, so none can be one of these.
UNCUT = " uncut"
"""The row column that lists a table's items as they were before `bins` made ranges of them."""
POSITION = " position"
"""The row column that tells, until returns are cancelled, where a row stood in the source."""
ROLES = ("customer", "time")
"""The row columns that have an option of their own."""

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# Periods name their year, so that they sort and two Decembers stay apart.
_OF_A_DAY: dict[str, Callable[..., str | int]] = {
    "year": lambda day: int(day.year),
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "month": lambda day: f"{day:%Y-%m}",
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "weekday": lambda day: _WEEKDAYS[day.weekday()],
}
CALENDAR = (*_OF_A_DAY, "hour")


def stored(columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
    """The row columns that are attributes."""
    return {name: each for name, each in columns.items() if name not in (UNCUT, POSITION)}


def ordered_values(column: pa.Array) -> tuple[list[Any], ItemCodes]:
    """The distinct values in their natural order, and each cell's position there, or -1."""
    if column.null_count == len(column):
        return [], np.full(len(column), -1, np.int32)
    coded = column.dictionary_encode()
    values = coded.dictionary.to_pylist()
    ranks = values
    if set(values) <= set(_WEEKDAYS):
        ranks = list(map(_WEEKDAYS.index, values))
    elif all(isinstance(one, str) and one.isdecimal() for one in values):
        ranks = [(len(one.lstrip("0")), one.lstrip("0")) for one in values]
    order = sorted(range(len(values)), key=ranks.__getitem__)
    places = np.append(np.argsort(order), -1).astype(np.int32)
    return [values[at] for at in order], places[to_numpy(coded.indices, null=-1)]


def attribute(name: str, rows: Rows, columns: Mapping[str, pa.Array]) -> pa.Array:
    """A value, or null, for each transaction. A kept column goes before a derived one."""
    kept = {one.casefold(): one for one in stored(columns)}
    if (folded := str(name).casefold()) in kept:
        return columns[name if name in columns else kept[folded]]
    if folded == "size":
        return from_numpy(lengths_of(rows))
    if folded not in (*CALENDAR, *ROLES):
        error = unknown("attribute", name, [*kept.values(), "size", *CALENDAR * ("time" in kept)])
        raise InputError(f"{error} Reading with {option('keep')} makes a column one.")
    if folded == "customer" or "time" not in kept:
        needed = option("customer" if folded == "customer" else "time")
        raise InputError(f"The attribute {name!r} needs data that was read with {needed}.")
    return _of_times(folded, columns["time"])


def _of_times(unit: str, times: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    if not pa.types.is_timestamp(times.type):
        raise InputError(f"These times are plain numbers, such as {times[0]}, and have no {unit}.")
    if unit == "hour":
        return pc.hour(times)
    days = times.cast(pa.date32(), safe=False).dictionary_encode()
    values = [_OF_A_DAY[unit](day) for day in days.dictionary.to_pylist()]
    return from_items(values, pa.int64() if unit == "year" else pa.string()).take(days.indices)
