"""Limits on how far apart a pattern's events may be."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from basketry.common.errors import InputError, option, spell
from basketry.common.limits import NEVER
from basketry.data.sequences.container import Sequences
from basketry.kernels.arrays import RowIds
from basketry.kernels.prefixspan.database import find_events_beyond
from basketry.options.sequences import GapOptions, microseconds


class Gaps(NamedTuple):
    """An integer counts steps, and text is a time."""

    min_gap: int | str | None = None
    max_gap: int | str | None = None
    window: int | str | None = None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """From options, or from the settings of a result."""
        gaps = cls(**vars(GapOptions(**{name: settings.get(name) for name in cls._fields})))
        least = gaps.min_gap
        for name in ("max_gap", "window") if least is not None else ():
            most = getattr(gaps, name)
            if type(most) is type(least) and _size(most) < _size(least):
                raise InputError(
                    f"No event can follow another, as {spell(min_gap=least)} is more than "
                    f"{spell(**{name: most})}."
                )
        return gaps

    @property
    def are_free(self) -> bool:
        return self.min_gap in (None, 1) and self.max_gap is None and self.window is None

    def check(self, data: Sequences) -> None:
        for name, span in self._asdict().items():
            if isinstance(span, str) and data.times is None:
                raise InputError(
                    f"{spell(**{name: span})} is a time, but these sequences have no dates. Count "
                    f"steps, as in {spell(**{name: 3})}, or read order lines with "
                    f"{option('customer')} and a column of dates as {option('time')}."
                )

    def events_reached(self, data: Sequences) -> tuple[RowIds, RowIds, RowIds]:
        """From each event: the first that may come next, the first that no longer may, and the
        first that is outside a window which opens there."""
        self.check(data)
        steps = np.arange(len(data.events))

        def beyond(span: int | str | None, less: int = 0) -> RowIds:
            clock = data.times if isinstance(span, str) and data.times is not None else steps
            found = np.empty(len(steps), np.int64)
            find_events_beyond(data.offsets, clock, max(_size(span) - less, 0), found)
            return found

        return beyond(self.min_gap or 1, less=1), beyond(self.max_gap), beyond(self.window)


def _size(span: int | str | None) -> int:
    size = microseconds(span) if isinstance(span, str) else span
    return NEVER if size is None else min(size, NEVER)
