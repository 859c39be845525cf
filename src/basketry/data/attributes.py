"""What is known of a transaction beside its items: who, when, where, and how large."""

from collections.abc import Callable, Mapping

import pyarrow as pa

from basketry.common.errors import InputError, option, unknown
from basketry.data.arrow import from_items, from_numpy
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Rows

UNCUT = "uncut"
"""The row column that lists a table's items as they were before `bins` made ranges of them."""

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


def attribute(name: str, rows: Rows, columns: Mapping[str, pa.Array]) -> pa.Array:
    """A value, or null, for each transaction. A kept column goes before a derived one."""
    kept = {one.casefold(): one for one in columns if one != UNCUT}
    if (folded := str(name).casefold()) in kept:
        return columns[name if name in columns else kept[folded]]
    if folded == "size":
        return from_numpy(lengths_of(rows))
    if folded not in (*CALENDAR, "customer", "time"):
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
