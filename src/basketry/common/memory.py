"""The memory budget: a result is whole or refused."""

import re
import threading
from functools import cached_property
from numbers import Real

from basketry.common.cgroups import memory_left
from basketry.common.errors import InputError, TooManyResults, option

_UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*([kmgt]?)(i?)b?\s*", re.IGNORECASE)
_ALWAYS_FITS = 1 << 22


class Budget:
    """Adds up the bytes of a result as it is found, from any thread."""

    def __init__(self, max_memory: float | str | None = None) -> None:
        self._given = None if max_memory is None else parse_size(max_memory)
        self._spent = 0.0
        self._lock = threading.Lock()

    @cached_property
    def limit(self) -> int:
        """`max_memory`, or half of what is available."""
        return available_memory() // 2 if self._given is None else self._given

    def afresh(self) -> "Budget":
        """The same limit with nothing spent, for a step whose memory is freed again."""
        return Budget(self._given)

    def spend(self, size: float) -> None:
        """Count `size` more bytes, and refuse if the sum passes the limit."""
        with self._lock:
            self._spent += size
        self.check(self._spent)

    def check(self, size: float) -> None:
        """Refuse if `size` bytes alone pass the limit."""
        if (self._given is not None or size > _ALWAYS_FITS) and not size <= self.limit:
            raise TooManyResults(
                f"The result would take more than {describe_size(self.limit)} "
                f"({option('max_memory')})."
            )


def parse_size(size: float | str) -> int:
    """Bytes, from a number or from text such as "2GB" or "512 MiB"."""
    value = 0.0
    if isinstance(size, str) and (match := _SIZE.fullmatch(size)):
        value = float(match[1]) * (1024 if match[3] else 1000) ** _UNITS[match[2].lower()]
    elif isinstance(size, Real) and not isinstance(size, bool):
        value = float(size)
    if not value >= 1:
        raise InputError(
            f"{option('max_memory')} is a number of bytes or a size such as '2GB', not {size!r}."
        )
    return int(min(value, 2**62))


def describe_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"


def available_memory() -> int:
    """The bytes that this process could still take, within the limits of its control groups."""
    import psutil

    return min([int(psutil.virtual_memory().available), *memory_left()])
