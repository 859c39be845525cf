"""Pointing out the fees and placeholders in a result."""

import numpy as np

from basketry.common.notes import Call, Note, Quote
from basketry.common.threads import spans
from basketry.data.arrow import from_numpy
from basketry.data.rows import flagged_in, slice_rows
from basketry.kernels.arrays import Flags
from basketry.patterns.origin import Origin
from basketry.patterns.tables import PatternTable

FEES = "What looks like $what is in $where: $names$more."

_NAMED = 3
_ROWS_AT_A_TIME = 1 << 18


def holding_fees(patterns: PatternTable) -> Flags:
    fees = patterns.origin.suspects().fees
    return np.greater(sum(flagged_in(side, fees) for side in patterns.sides), 0)


class FeeTally:
    """How many rows of a result hold each fee or placeholder, added up over its batches."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._suspects = origin.suspects()
        self._flags = self._suspects.fees | self._suspects.placeholders
        self._uses = np.zeros(len(origin.names), np.int64)
        if isinstance(asked_for := origin.settings.get("include"), list):
            for code in np.flatnonzero(self._flags).tolist():
                self._flags[code] = origin.names[code].as_py() not in asked_for

    def __bool__(self) -> bool:
        return bool(self._uses.any())

    def add(self, batch: PatternTable) -> int:
        """Take in a batch, and tell how many of its rows hold any."""
        holding = 0
        for start, stop in spans(len(batch), _ROWS_AT_A_TIME) if self._flags.any() else ():
            sides = [slice_rows(side, start, stop) for side in batch.sides]
            for _, items in sides:
                self._uses += np.bincount(items[self._flags[items]], minlength=len(self._uses))
            holding += int(np.count_nonzero(sum(flagged_in(side, self._flags) for side in sides)))
        return holding

    def note(self, where: str) -> Note:
        found = np.flatnonzero(self._uses)
        commonest = found[np.argsort(-self._uses[found], kind="stable")[:_NAMED]]
        names = self._origin.names.take(from_numpy(commonest)).to_pylist()
        kinds = zip(("a fee", "a placeholder"), self._suspects, strict=True)
        more = f" and {len(found) - _NAMED:,} more" * (len(found) > _NAMED)
        them = "those named" if more else "them" if names[1:] else "it"
        return Note(
            FEES,
            f"Mining with $way_out leaves {them} out.",
            what=" or ".join(kind for kind, flags in kinds if flags[found].any()),
            where=where,
            names=Quote(names),
            more=more,
            way_out=Call(exclude=names),
        )
